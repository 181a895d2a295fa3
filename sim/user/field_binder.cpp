#include "sim/user/field_binder.h"

#include "sim/core/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace nanscope {
namespace {

/// An argument that holds fields.
struct Holder {
    Launch* launch = nullptr;
    std::size_t number = 0;
    std::string identity; ///< "position", "velocity.x"; for a struct, all that it holds
    Side side = Side::Plain;
    std::vector<FieldSlot> fields;
    std::size_t stride = 0;

    const Argument& argument() const { return launch->kernel.arguments[number]; }
};

/// Spreads a field over the first of these scalars; nothing where they do not suit it.
std::vector<FieldSlot> slots_for(const FieldName& field, const std::vector<Member>& scalars, std::size_t stride) {
    std::vector<FieldSlot> slots;
    if (field.is_vector() ? scalars.size() < 2 : scalars.size() != 1)
        return slots;
    for (int i = 0; i < std::min<int>(3, static_cast<int>(scalars.size())); ++i) {
        const Member& member = scalars[static_cast<std::size_t>(i)];
        const std::size_t size = member.scalar.size;
        if (!member.scalar.is_floating() || size < 4 || member.offset % size != 0 || stride % size != 0)
            return {};
        slots.push_back(
            {field.quantity, field.is_vector() ? i : std::max(0, field.component), member.offset, member.scalar});
    }
    return slots;
}

Holder field_holder(FieldName field, const ValueType& type) {
    std::vector<Member> scalars = type.scalars();
    std::size_t stride = type.size;
    if (field.is_vector() && scalars.size() == 1) {
        scalars = ValueType{.members = {{.scalar = scalars[0].scalar, .count = 3}}}.scalars();
        stride *= 3;
    }
    return {
        .identity = field.text(), .side = field.side, .fields = slots_for(field, scalars, stride), .stride = stride};
}

Holder struct_holder(const Argument& argument) {
    Holder holder{.side = side_named(argument.name), .stride = argument.type.size};
    Texts held;
    for (const Member& member : argument.type.members) {
        const std::optional<FieldName> field = field_named(member.name);
        if (!field || field->side != Side::Plain)
            continue;
        const std::vector<FieldSlot> slots = slots_for(*field, ValueType{.members = {member}}.scalars(), holder.stride);
        holder.fields.insert(holder.fields.end(), slots.begin(), slots.end());
        if (const std::string name = FieldName{field->quantity}.text();
            !slots.empty() && std::ranges::count(held, name) == 0)
            held.push_back(name);
    }
    holder.identity = join(held, ", ");
    return holder;
}

bool holds_position(const Holder& holder) {
    return std::ranges::count(holder.fields, Quantity::Position, &FieldSlot::quantity) > 0;
}

class FieldBinder {
public:
    FieldBinder(const Scene& scene, Plan& plan) : scene_(scene), plan_(plan) {}

    std::map<std::string, std::string> bind() {
        collect([this](const Argument& argument) { return named_holder(argument); });
        if (std::ranges::any_of(holders_, [](const Holder& h) {
                return h.identity == "position" && field_named(h.argument().name).value_or(FieldName()).component == 0;
            }))
            collect([this](const Argument& argument) { return initial_holder(argument); });
        if (std::ranges::none_of(holders_, holds_position))
            collect([this](const Argument& argument) {
                Holder holder = is_left_open(argument) ? struct_holder(argument) : Holder();
                return holds_position(holder) ? holder : Holder();
            });
        std::map<std::string, std::string> descriptions;
        for (const Holder& holder : holders_) {
            const std::string description = place(holder);
            descriptions.emplace(holder.argument().name, description);
        }
        return descriptions;
    }

private:
    static std::string key_of(const Argument& argument) { return argument_key(argument.name); }
    bool is_left_open(const Argument& argument) const {
        return !scene_.has(key_of(argument)) && !scene_.has_table(key_of(argument));
    }

    template <class Recognise>
    void collect(Recognise recognise) {
        for (Launch& launch : plan_.launches)
            for (std::size_t number = 0; number < launch.kernel.arguments.size(); ++number) {
                const Argument& argument = launch.kernel.arguments[number];
                Holder holder = argument.space == Space::Global || argument.space == Space::Constant
                                    ? recognise(argument)
                                    : Holder();
                holder.launch = &launch;
                holder.number = number;
                if (!holder.fields.empty())
                    holders_.push_back(std::move(holder));
            }
    }

    Holder named_holder(const Argument& argument) const {
        if (is_left_open(argument)) {
            std::optional<FieldName> field = field_named(argument.name);
            // A float4 named x is the whole position.
            if (field && field->quantity == Quantity::Position && field->component == 0 &&
                argument.type.scalars().size() > 1)
                field->component = -1;
            return field ? field_holder(*field, argument.type) : Holder();
        }
        const Value given = scene_.find(key_of(argument)).value_or(false);
        const auto* binding = std::get_if<std::string>(&given);
        const std::optional<FieldName> field = binding ? field_named(*binding) : std::nullopt;
        if (!field)
            return {};
        Holder holder = field_holder(*field, argument.type);
        if (holder.fields.empty())
            throw InputError(fmt::format("{} points to {}, which cannot hold {}: that takes {}", argument.name,
                                         argument.type.name, field->text(),
                                         field->is_vector() ? "a vector of floats or doubles, or packed triples"
                                                            : "a float or a double"),
                             scene_.origin(key_of(argument)));
        return holder;
    }

    /// Beside such an x, vectors named v and f are what they look like.
    Holder initial_holder(const Argument& argument) const {
        const bool is_initial = is_left_open(argument) && (argument.name == "v" || argument.name == "f") &&
                                argument.type.scalars().size() > 1;
        return is_initial ? field_holder({argument.name == "v" ? Quantity::Velocity : Quantity::Force}, argument.type)
                          : Holder();
    }

    template <class Test>
    bool any_like(const Holder& holder, Test test) const {
        return std::ranges::any_of(
            holders_, [&](const Holder& other) { return other.identity == holder.identity && test(other); });
    }

    std::size_t storage_for(const Holder& holder, const std::string& role) {
        const Argument& argument = holder.argument();
        const auto [entry, is_new] = storages_.emplace(holder.identity + role, plan_.storages.size());
        if (is_new)
            plan_.storages.push_back({.type = argument.type,
                                      .length = plan_.count * holder.stride / argument.type.size,
                                      .fields = holder.fields,
                                      .stride = holder.stride,
                                      .is_copy = !role.empty()});
        for (const Storage& other : plan_.storages) {
            const auto same_number = [](const FieldSlot& a, const FieldSlot& b) {
                return a.quantity == b.quantity && a.component == b.component;
            };
            const bool is_own = &other == &plan_.storages[entry->second];
            const bool overlaps =
                std::ranges::find_first_of(other.fields, holder.fields, same_number) != other.fields.end();
            if (is_own ? other.fields != holder.fields || other.stride != holder.stride
                       : role.empty() && other.holds_state() && overlaps)
                throw InputError(
                    fmt::format(
                        "{0} of {1} holds {2} in another form than an earlier argument does: give both one type, "
                        "or write {0} = \"buffer\" in [kernel.args]",
                        argument.name, holder.launch->kernel.name, holder.identity),
                    argument.declared_at);
        }
        return entry->second;
    }

    std::string place(const Holder& holder) {
        const auto is_side = [](Side side) { return [side](const Holder& other) { return other.side == side; }; };
        const auto in_this_kernel = [&](Side side) {
            return any_like(holder,
                            [&](const Holder& other) { return other.side == side && other.launch == holder.launch; });
        };
        const Side source = any_like(holder, is_side(Side::In)) ? Side::In : Side::Plain;
        const Side target = any_like(holder, is_side(Side::Out)) ? Side::Out : Side::Plain;
        // With `pos` and `old_pos`, or `pos` and `new_pos`, a kernel that writes the earlier one does its own swapping.
        const Launch* first_step = plan_.launches.data() + plan_.init_launches;
        const bool swaps_itself =
            (source == Side::Plain) != (target == Side::Plain) && any_like(holder, is_side(Side::Plain)) &&
            any_like(holder, [&](const Holder& other) {
                return other.side == source && other.argument().written && other.launch >= first_step;
            });
        if (holder.side == Side::Plain && in_this_kernel(Side::In) && in_this_kernel(Side::Out))
            throw InputError(fmt::format("{} takes {} three times, and only two buffers are swapped: write {} = "
                                         "\"buffer\" in [kernel.args], or drop one",
                                         holder.launch->kernel.name, holder.identity, holder.argument().name),
                             holder.argument().declared_at);

        std::optional<std::size_t>& storage = holder.launch->bindings[holder.number].storage;
        if (swaps_itself && holder.side != Side::Plain) {
            storage = storage_for(holder, " kept");
            return "a buffer of its own that starts as " + holder.identity;
        }
        const std::size_t current = storage_for(holder, "");
        if (swaps_itself || source == target || holder.side != target || !in_this_kernel(source)) {
            storage = current;
            return holder.identity;
        }
        storage = storage_for(holder, " next");
        holder.launch->swaps.emplace_back(current, *storage);
        plan_.storages[current].written = true;
        return "the next " + holder.identity + ", swapped in afterwards";
    }

    const Scene& scene_;
    Plan& plan_;
    std::vector<Holder> holders_;
    std::map<std::string, std::size_t> storages_;
};

} // namespace

std::map<std::string, std::string> bind_fields(const Scene& scene, Plan& plan) {
    return FieldBinder(scene, plan).bind();
}

} // namespace nanscope
