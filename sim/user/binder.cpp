#include "sim/user/binder.h"

#include "sim/core/text.h"
#include "sim/user/buffer_content.h"
#include "sim/user/field_binder.h"

#include <fmt/core.h>

#include <algorithm>

namespace nanscope {
namespace {

std::string declared_type(const Argument& argument) {
    const char* space = argument.space == Space::Global     ? "global "
                        : argument.space == Space::Constant ? "constant "
                        : argument.space == Space::Local    ? "local "
                                                            : "";
    return space + argument.type.name + (argument.is_pointer() ? "*" : "");
}

class Binder {
public:
    Binder(const Setup& setup, const Device& device, Plan& plan)
        : setup_(setup), scene_(setup.scene), device_(device), plan_(plan) {}

    void bind() {
        for (Launch& launch : plan_.launches)
            launch.bindings.resize(launch.kernel.arguments.size());
        const auto fields =
            setup_.particles.ids.empty() ? std::map<std::string, std::string>() : bind_fields(scene_, plan_);
        for (Launch& launch : plan_.launches) {
            launch_ = &launch;
            for (std::size_t number = 0; number < launch.bindings.size(); ++number) {
                const Argument& argument = launch.kernel.arguments[number];
                Binding& binding = launch.bindings[number];
                if (binding.storage)
                    add_row(argument.name, declared_type(argument), fields.at(argument.name));
                else
                    binding = bind_argument(argument);
                if (binding.storage)
                    share(plan_.storages[*binding.storage], argument);
            }
        }
        if (!missing_.empty() && !setup_.may_guess)
            throw InputError(fmt::format("nothing says what {} should be: write {} in [kernel.args], or pass --set {}",
                                         missing_.size() == 1 ? "this argument" : "these arguments",
                                         join(missing_, ", "), missing_example_),
                             missing_at_);
        if (!missing_.empty())
            plan_.info.warnings.push_back(
                fmt::format("nothing says what these arguments should be, so they start as {}", join(missing_, ", ")));
    }

private:
    InputError error(const Argument& argument, const std::string& complaint) const {
        const std::string key = argument_key(argument.name);
        return InputError(fmt::format("{} of {} {}", argument.name, launch_->kernel.name, complaint),
                          scene_.has(key) || scene_.has_table(key) ? scene_.origin(key) : argument.declared_at);
    }

    void add_row(const std::string& name, const std::string& type, const std::string& gets) {
        std::vector<BindingRow>& rows = plan_.info.bindings;
        auto row =
            std::ranges::find_if(rows, [&](const BindingRow& r) { return r.argument == name && r.gets == gets; });
        if (row == rows.end())
            row = rows.insert(row, {name, type, gets});
        if (std::ranges::count(row->kernels, launch_->kernel.name) == 0)
            row->kernels.push_back(launch_->kernel.name);
    }

    void guess(const Argument& argument, const std::string& key, const Value& value, const std::string& text) {
        if (std::ranges::count(plan_.guesses, key, &Setting::key) > 0)
            return;
        plan_.guesses.push_back({key, value});
        missing_.push_back(fmt::format("{} = {}", key.substr(argument_prefix.size()), text));
        if (missing_.size() == 1) {
            missing_example_ = fmt::format("{}={}", key, text);
            missing_at_ = argument.declared_at;
        }
    }

    void share(Storage& storage, const Argument& argument) const {
        if (std::ranges::count(storage.names, argument.name) == 0)
            storage.names.push_back(argument.name);
        storage.read |= argument.read;
        storage.written |= argument.written;
        if (argument.space == Space::Constant && storage.bytes() > device_.constant_memory)
            throw error(argument,
                        fmt::format("takes {}, but {} allows {} of __constant memory: declare it __global const",
                                    byte_size(static_cast<double>(storage.bytes())), device_.name,
                                    byte_size(static_cast<double>(device_.constant_memory))));
    }

    Binding bind_argument(const Argument& argument) {
        if (argument.space == Space::Opaque)
            throw error(argument,
                        fmt::format("has the type {}, and images and samplers cannot be bound: pass a buffer instead",
                                    argument.type.name));
        if (argument.space == Space::Local)
            return {.bytes = local_bytes(argument)};
        if (argument.space == Space::Private && !setup_.argument_files.contains(argument.name))
            return {.values = value_slots(argument), .bytes = argument.type.size};

        Storage storage = buffer_for(argument);
        if (argument.space == Space::Private && storage.length != 1)
            throw error(argument, fmt::format("is one {}, but its file holds {}", argument.type.name, storage.length));
        const auto [entry, is_new] = buffers_.emplace(argument.name, plan_.storages.size());
        if (is_new)
            plan_.storages.push_back(std::move(storage));
        else if (storage.bytes() > plan_.storages[entry->second].bytes())
            throw error(argument, "has a larger type than an earlier argument of that name, whose buffer it would "
                                  "share: give both one type, or rename one");
        return {.storage = entry->second};
    }

    std::size_t local_bytes(const Argument& argument) {
        const std::string key = argument_key(argument.name) + ".length";
        const std::array<std::size_t, 3>& group = launch_->size.local;
        auto length = static_cast<std::int64_t>(group[0] == 0 ? 64 : group[0] * group[1] * group[2]);
        if (scene_.has(key))
            length = scene_.integer(key);
        else if (scene_.has(argument_key(argument.name)))
            throw error(argument, fmt::format("is __local memory: write {} = {{ length = {} }} in [kernel.args]",
                                              argument.name, length));
        else
            guess(argument, key, length, std::to_string(length));
        const double bytes = static_cast<double>(length) * static_cast<double>(argument.type.size);
        if (bytes > static_cast<double>(device_.local_memory))
            throw error(argument, fmt::format("takes {} of __local memory, but {} has {}", byte_size(bytes),
                                              device_.name, byte_size(static_cast<double>(device_.local_memory))));
        add_row(argument.name, declared_type(argument), counted(length, "element") + " per work-group");
        return static_cast<std::size_t>(bytes);
    }

    /// Whether a pointer is just another way to pass a value.
    bool carries_values(const Argument& argument) const {
        const std::string key = argument_key(argument.name);
        if (const std::optional<Value> given = scene_.find(key)) {
            const auto* list = std::get_if<Numbers>(&*given);
            return *given != Value(std::string("buffer")) &&
                   (!list || (!argument.type.is_struct() && list->size() <= argument.type.scalars().size()));
        }
        if (scene_.has_table(key))
            return !scene_.has(key + ".length") && !scene_.has(key + ".file");
        const std::optional<Supply> supply = supply_named(argument.name, false);
        return !argument.written && !argument.beyond_first && (argument.type.is_struct() || supply);
    }

    Storage buffer_for(const Argument& argument) {
        const std::string key = argument_key(argument.name);
        Storage storage{.type = argument.type, .length = plan_.count};
        if (carries_values(argument)) {
            storage.length = 1;
            storage.values = value_slots(argument);
            return storage;
        }
        const Value given = scene_.find(key).value_or(false);
        std::string source = "zeros at first";
        if (const auto file = setup_.argument_files.find(argument.name); file != setup_.argument_files.end()) {
            const bool has_floats =
                std::ranges::any_of(argument.type.members, [](const Member& m) { return m.scalar.is_floating(); });
            if (file->second.type.members.empty() && has_floats && scene_.precision() == Precision::Double)
                plan_.info.warnings.push_back(fmt::format(
                    "in double precision the bytes of {} are read as doubles; a .npy of plain numbers is converted",
                    file->second.name));
            storage.initial = elements_from(file->second, argument.type, scene_.origin(key + ".file"));
            source = "from " + scene_.text(key + ".file");
        } else if (const auto* list = std::get_if<Numbers>(&given)) {
            storage.initial = elements_from(*list, argument.type, key, scene_.origin(key));
            source = "from the list";
        }
        const std::size_t filled = storage.initial.size() / argument.type.size;
        storage.length = scene_.has(key + ".length") ? static_cast<std::size_t>(scene_.integer(key + ".length"))
                         : filled > 0                ? filled
                                                     : plan_.count;
        if (filled > storage.length)
            throw error(argument, fmt::format("has a length of {}, but its file holds {}", storage.length, filled));
        if (static_cast<double>(storage.length) * static_cast<double>(argument.type.size) >
            static_cast<double>(device_.largest_buffer))
            throw error(argument, fmt::format("needs more memory than the {} that {} allows for one buffer",
                                              byte_size(static_cast<double>(device_.largest_buffer)), device_.name));
        add_row(argument.name, declared_type(argument),
                fmt::format("a buffer of {}, {}", with_commas(static_cast<std::int64_t>(storage.length)), source));
        return storage;
    }

    std::vector<ValueSlot> value_slots(const Argument& argument) {
        const std::string key = argument_key(argument.name);
        if (argument.type.members.empty())
            throw error(
                argument,
                fmt::format(
                    "is a {}, whose members are unknown: write {} = {{ file = \"bytes.bin\" }} in [kernel.args]",
                    argument.type.name, argument.name));
        if (argument.type.is_struct() && scene_.has(key))
            throw error(argument, fmt::format("is a struct: write {} = {{ {} = 1, ... }} in [kernel.args]",
                                              argument.name, argument.type.members[0].name));
        if (!argument.type.is_struct() && scene_.has_table(key))
            throw error(argument,
                        fmt::format("is one {}: write {} = 1 in [kernel.args]", argument.type.name, argument.name));
        std::vector<ValueSlot> slots;
        slots.reserve(argument.type.members.size());
        for (const Member& member : argument.type.members)
            slots.push_back(value_slot(argument, member));
        return slots;
    }

    ValueSlot value_slot(const Argument& argument, const Member& member) {
        const std::string name = member.name.empty() ? argument.name : argument.name + '.' + member.name;
        ValueSlot slot{.key = argument_key(name), .member = member, .declared_at = argument.declared_at};
        const std::optional<Value> given = scene_.find(slot.key);
        const auto* binding = given ? std::get_if<std::string>(&*given) : nullptr;
        if (binding || !given) {
            const std::optional<Supply> supply = supply_named(binding               ? *binding
                                                              : member.name.empty() ? argument.name
                                                                                    : member.name,
                                                              binding != nullptr);
            const bool is_vector = supply == Supply::Wall || supply == Supply::Box || supply == Supply::Gravity;
            const bool about_particles = supply == Supply::Mass || supply == Supply::Radius;
            if (supply && (member.count == 1 ? supply != Supply::Gravity : is_vector) &&
                !(about_particles && setup_.particles.ids.empty()))
                slot.supply = *supply;
            else if (binding)
                throw error(argument, fmt::format("cannot be bound to {}. A buffer takes position, velocity or force, "
                                                  "a component such as position.x, mass, "
                                                  "radius or buffer; a value takes a number, count, dt, step, time, "
                                                  "seed, wall, box, or as a vector gravity",
                                                  in_quotes(*binding)));
            else if (member.count > 1)
                guess(argument, slot.key, Numbers(member.count, 1), "[" + join(Texts(member.count, "1"), ",") + "]");
            else
                guess(argument, slot.key, member.scalar.is_floating() ? Value(1.0) : Value(std::int64_t{1}), "1");
        }
        if (slot.supply == Supply::Given &&
            std::ranges::count(plan_.info.free_scalars, slot.key, &FreeScalar::key) == 0)
            plan_.info.free_scalars.push_back({slot.key, !member.scalar.is_floating(), member.count});
        add_row(name, declared_type(argument), std::string(meaning_of(slot.supply)));
        return slot;
    }

    const Setup& setup_;
    const Scene& scene_;
    const Device& device_;
    Plan& plan_;
    const Launch* launch_ = nullptr;
    std::map<std::string, std::size_t> buffers_;
    Texts missing_;
    std::string missing_example_;
    Location missing_at_;
};

} // namespace

void bind_arguments(const Setup& setup, const Device& device, Plan& plan) {
    Binder(setup, device, plan).bind();
}

} // namespace nanscope
