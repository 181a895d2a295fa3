#include "sim/scene/scene.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <optional>
#include <string_view>
#include <vector>

namespace nanscope {
namespace {

std::string parent_of(const std::string& key) {
    const std::size_t dot = key.rfind('.');
    return dot == std::string::npos ? "" : key.substr(0, dot);
}

/// The 1 of "gravity.1".
std::optional<std::int64_t> trailing_index(const std::string& key) {
    const std::size_t dot = key.rfind('.');
    return dot == std::string::npos ? std::nullopt : parse_integer(std::string_view(key).substr(dot + 1));
}

template <class List>
bool reaches(const List* list, std::int64_t index) {
    return list && index >= 0 && index < std::ssize(*list);
}

} // namespace

std::string group_key(int group, std::string_view name) {
    return fmt::format("particles.{}{}{}", group, name.empty() ? "" : ".", name);
}

bool uses_builtin_integrator(const Scene& scene) {
    return !scene.has_table("kernel") || scene.get(keys::kernel::integrate);
}

std::string sibling_key(const std::string& key, std::string_view name) {
    return fmt::format("{}.{}", parent_of(key), name);
}

Texts Scene::tables() const {
    Texts keys;
    for (const auto& [table, where] : tables_)
        keys.push_back(table);
    return keys;
}

Texts Scene::tables_in(const std::string& key) const {
    Texts names;
    for (const auto& [table, where] : tables_)
        if (parent_of(table) == key)
            names.push_back(table.substr(key.size() + 1));
    return names;
}

void Scene::set(const std::string& key, const Value& value, const Location& where) {
    const std::string parent = parent_of(key);
    const Parameter* declared = schema_->find(key);
    if (!declared) {
        if (const auto index = trailing_index(key); index && schema_->find(parent))
            return set_element(parent, *index, value, where);
        if (schema_->is_table(key))
            throw InputError(fmt::format("{} is a table, not a value: set one of the keys in it", key), where);
        throw schema_->unknown_key(key, where);
    }
    Entry entry{validated(*declared, key, value, where), where};
    if (!parent.empty())
        add_table(parent, where);
    if (where.file.empty())
        for (const std::string& sibling : declared->replaces)
            if (const auto other = given_.find(fmt::format("{}.{}", parent, sibling));
                other != given_.end() && !other->second.origin.file.empty())
                given_.erase(other);
    erase(key);
    given_.emplace(key, std::move(entry));
}

void Scene::erase(const std::string& key) {
    // The keys within a table stand together, as a slash follows the full stop.
    const auto erase_from = [&](auto& sorted) {
        sorted.erase(key);
        sorted.erase(sorted.lower_bound(key + '.'), sorted.lower_bound(key + '/'));
    };
    erase_from(given_);
    erase_from(tables_);
}

void Scene::set_element(const std::string& list_key, std::int64_t index, const Value& element, const Location& where) {
    Value list = find(list_key).value_or(Value());
    if (const auto* word = std::get_if<std::string>(&list); word && parameter(list_key).kind == Kind::TextPerAxis)
        list = Texts(3, *word);
    const auto at = static_cast<std::size_t>(index);
    const Numbers numbers = numbers_in(element);
    const auto* word = std::get_if<std::string>(&element);

    if (auto* scalars = std::get_if<Numbers>(&list); reaches(scalars, index) && numbers.size() == 1)
        (*scalars)[at] = numbers[0];
    else if (auto* vectors = std::get_if<Vectors>(&list); reaches(vectors, index) && numbers.size() == 3)
        (*vectors)[at] = {numbers[0], numbers[1], numbers[2]};
    else if (auto* words = std::get_if<Texts>(&list); reaches(words, index) && word)
        (*words)[at] = *word;
    else
        throw InputError(fmt::format("{} has no element {} that could take this value", list_key, index), where);
    set(list_key, list, where);
}

void Scene::add_table(const std::string& key, const Location& where) {
    if (!schema_->is_table(key))
        throw schema_->unknown_key(key, where);
    const std::string parent = parent_of(key);
    if (schema_->is_list(parent) && trailing_index(key).value() > count_of(parent))
        throw InputError(fmt::format("there is no {}: the scene has {}, numbered from 0", key,
                                     counted(count_of(parent), parent == "particles" ? "particle group" : parent)),
                         where);
    if (!parent.empty())
        add_table(parent, where);
    given_.erase(key);
    tables_.emplace(key, where);
}

int Scene::count_of(const std::string& list) const {
    int count = 0;
    while (has_table(fmt::format("{}.{}", list, count)))
        ++count;
    return count;
}

const Parameter& Scene::parameter(const std::string& key) const {
    const Parameter* declared = schema_->find(key);
    if (!declared && trailing_index(key))
        declared = schema_->find(parent_of(key));
    if (!declared)
        throw schema_->unknown_key(key, {});
    return *declared;
}

Location Scene::origin(const std::string& key) const {
    if (const auto entry = given_.find(key); entry != given_.end())
        return entry->second.origin;
    if (const auto table = tables_.find(key); table != tables_.end())
        return table->second;
    return key.empty() ? Location{name} : origin(parent_of(key));
}

std::optional<Value> Scene::find(const std::string& key) const {
    if (const auto entry = given_.find(key); entry != given_.end())
        return entry->second.value;
    if (const auto index = trailing_index(key)) {
        const Numbers list = numbers_in(find(parent_of(key)).value_or(Value()));
        return reaches(&list, *index) ? std::optional<Value>(list[static_cast<std::size_t>(*index)]) : std::nullopt;
    }
    const Parameter& declared = parameter(key);
    return declared.derived_fallback ? declared.derived_fallback(*this, key) : declared.fallback;
}

Vec3 Scene::vector(const std::string& key) const {
    const auto list = std::get<Numbers>(find(key).value());
    return {list.at(0), list.at(1), list.at(2)};
}

Texts Scene::keys_for(const Parameter& declared, int group) const {
    if (const std::size_t mark = declared.key.find('#'); mark != std::string::npos)
        return {std::string(declared.key).replace(mark, 1, std::to_string(group))};
    if (declared.key.find('*') == std::string::npos)
        return {declared.key};
    Texts keys;
    for (const auto& [key, entry] : given_)
        if (schema_->find(key) == &declared)
            keys.push_back(key);
    return keys;
}

std::vector<Setting> Scene::resolved() const {
    std::vector<Setting> settings;
    for (const Section& section : schema_->sections()) {
        if (section.optional && !has_table(section.key))
            continue;
        const int repeats = section.is_list() ? count_of(section.key) : 1;
        for (int group = 0; group < repeats; ++group)
            for (const Parameter& declared : section.parameters)
                for (const std::string& key : keys_for(declared, group))
                    if (std::optional<Value> value = find(key))
                        settings.push_back({key, std::move(*value)});
    }
    return settings;
}

std::vector<Setting> Scene::given_in(const std::string& table) const {
    std::vector<Setting> settings;
    const std::string prefix = table + '.';
    for (auto entry = given_.lower_bound(prefix); entry != given_.end() && entry->first.starts_with(prefix); ++entry)
        settings.push_back({entry->first, entry->second.value});
    return settings;
}

std::vector<Setting> Scene::given() const {
    std::vector<Setting> settings = resolved();
    std::erase_if(settings, [&](const Setting& setting) { return !has(setting.key); });
    return settings;
}

} // namespace nanscope
