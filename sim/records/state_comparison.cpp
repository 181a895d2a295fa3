#include "sim/records/state_comparison.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// A long double holds every 64-bit integer exactly, so no bit of a counter or a random state is lost.
long double exact_number(const Array& array, std::size_t element, const Member& lane) {
    const std::byte* from = &array.bytes[element * array.type.size + lane.offset];
    if (lane.scalar == Scalar{'u', 8}) {
        std::uint64_t whole = 0;
        std::memcpy(&whole, from, sizeof whole);
        return static_cast<long double>(whole);
    }
    const Value value = lane.scalar.read(from);
    const auto* whole = std::get_if<std::int64_t>(&value);
    return whole ? static_cast<long double>(*whole) : std::get<double>(value);
}

double ulps_between(double a, double b, const Scalar& scalar) {
    if (!std::isfinite(a) || !std::isfinite(b))
        return HUGE_VAL;
    const auto rank = [in_single = scalar.size < 8](double x) {
        const auto size =
            static_cast<long double>(in_single ? std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(x)))
                                               : std::bit_cast<std::uint64_t>(std::abs(x)));
        return x < 0 ? -size : size;
    };
    return static_cast<double>(std::abs(rank(a) - rank(b)));
}

/// Where nothing is known of a type but its size, its bytes stand for its numbers.
std::vector<Member> members_of(const ValueType& type) {
    return type.members.empty() ? std::vector{Member{"", {'u', 1}, 0, type.size}} : type.members;
}

std::vector<Member> lanes_of(const ValueType& type) {
    return ValueType{type.name, type.size, members_of(type)}.scalars();
}

bool have_one_shape(const Array& a, const Array& b) {
    return a.length() == b.length() &&
           std::ranges::equal(lanes_of(a.type), lanes_of(b.type), {}, &Member::name, &Member::name);
}

constexpr int contact_key_shift = 33;

/// Each grain has a row of contacts, whose length and order depend on the neighbour list. So a contact is known by its
/// grain and partner instead. The first places of a row are for walls, which all count as partner 1.
std::map<std::uint64_t, Vec3> shears_by_contact(const Array& contacts, std::size_t grains) {
    constexpr std::size_t places_for_walls = 4; // FIXED_CONTACTS in kernels/contacts.h
    const std::vector<Member> lanes = contacts.type.scalars();
    const std::size_t row_length = grains == 0 ? 0 : contacts.length() / grains;
    std::map<std::uint64_t, Vec3> shears;
    for (std::size_t at = 0; at < row_length * grains; ++at) {
        const auto partner = static_cast<std::uint64_t>(std::get<std::int64_t>(contacts.at(at, lanes[3])));
        if (partner == 0)
            continue;
        const std::size_t place = at % row_length;
        Vec3& shear = shears[(at / row_length) << contact_key_shift |
                             (place < places_for_walls ? place : places_for_walls + partner)];
        for (std::size_t axis = 0; axis < 3; ++axis)
            shear[static_cast<int>(axis)] = std::get<double>(contacts.at(at, lanes[axis]));
    }
    // A device keeps a contact with a giant in the other grain's row alone.
    for (const auto& [key, shear] : shears)
        if (const std::uint64_t place = key % (std::uint64_t{1} << contact_key_shift); place > places_for_walls)
            shears.try_emplace((place - places_for_walls - 1) << contact_key_shift |
                                   (places_for_walls + 1 + (key >> contact_key_shift)),
                               -shear);
    return shears;
}

} // namespace

bool is_state(const Array& array) {
    // In turn: where neighbours were last listed; the positions before a fault; where displacements are counted from;
    // a fluid's densities, which each step finds anew; and a copy of the forces that a user's kernels found.
    constexpr std::array<std::string_view, 5> derived{"anchor", "previous", "origin", "fluid", "found_force"};
    return std::ranges::count(derived, array.name) == 0;
}

bool agree_in_every_bit(const StoredState& a, const StoredState& b, const Texts& ignored) {
    const auto counts = [&](const Array& array) {
        return is_state(array) && std::ranges::count(ignored, array.name) == 0;
    };
    const auto has_twin_in_b = [&](const Array& mine) {
        const Array* other = b.find(mine.name);
        if (!other || mine.bytes == other->bytes || mine.name != "contacts")
            return other && mine.bytes == other->bytes;
        const std::size_t grains = a.find("position")->length();
        return shears_by_contact(mine, grains) == shears_by_contact(*other, grains);
    };
    return std::ranges::count_if(a.arrays, counts) == std::ranges::count_if(b.arrays, counts) &&
           std::ranges::all_of(a.arrays, [&](const Array& mine) { return !counts(mine) || has_twin_in_b(mine); });
}

bool agree_in_outcome(const StoredState& a, const StoredState& b, Texts ignored) {
    const bool has_particles = !a.find("position")->bytes.empty();
    for (const StoredState* state : {&a, &b})
        for (const Array& array : state->arrays)
            // An edit of the kernels between the two may have added or dropped a buffer.
            if (has_particles ? array.name != "position" && array.name != "velocity"
                              : !a.find(array.name) || !b.find(array.name))
                ignored.push_back(array.name);
    return agree_in_every_bit(a, b, ignored);
}

/// Numbers of one meaning, such as the x, y and z of all positions, within an array of either state.
struct StateComparison::Field {
    enum class Kind {
        Motion, ///< positions and velocities
        Vector, ///< the other vectors of the built-in models
        Amount, ///< one number for each particle
        Buffer  ///< whatever a user's kernels keep
    };

    std::string name;
    Kind kind = Kind::Buffer;
    std::array<const Array*, 2> arrays{};
    std::array<std::vector<Member>, 2> lanes;
    std::string label;               ///< what a lane's name is added to
    std::vector<std::uint64_t> keys; ///< of contacts, ascending

    std::size_t length() const { return arrays[0]->length(); }
    long double number(std::size_t side, std::size_t element, std::size_t lane) const {
        return exact_number(*arrays[side], element, lanes[side][lane]);
    }

    Scalar coarser(std::size_t lane) const {
        const Scalar &a = lanes[0][lane].scalar, &b = lanes[1][lane].scalar;
        return a.is_floating() != b.is_floating() ? (a.is_floating() ? a : b) : a.size <= b.size ? a : b;
    }

    std::optional<std::size_t> place_of(std::uint64_t element) const {
        if (name != "contacts")
            return element < length() ? std::optional(element) : std::nullopt;
        const auto found = std::ranges::lower_bound(keys, element);
        return found != keys.end() && *found == element ? std::optional<std::size_t>(found - keys.begin())
                                                        : std::nullopt;
    }

    double root_mean_square() const {
        long double squares = 0;
        for (std::size_t i = 0; i < length(); ++i)
            for (std::size_t lane = 0; lane < lanes[0].size(); ++lane)
                if (const long double x = number(0, i, lane); std::isfinite(x))
                    squares += x * x;
        return static_cast<double>(std::sqrt(squares / static_cast<long double>(length())));
    }

    /// The median of the different magnitudes in a sample. Unlike a mean, it is not swayed by a sentinel such as
    /// FLT_MAX, however many elements hold that.
    double usual_magnitude() const {
        Numbers sizes;
        for (std::size_t i = 0; i < length(); i += 1 + length() / 509)
            for (std::size_t lane = 0; lane < lanes[0].size(); ++lane)
                if (const auto size = static_cast<double>(std::abs(number(0, i, lane)));
                    size > 0 && std::isfinite(size))
                    sizes.push_back(size);
        std::ranges::sort(sizes);
        sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
        return sizes.empty() ? 0 : sizes[(sizes.size() - 1) / 2];
    }
};

StateComparison::StateComparison(const StoredState& a, const StoredState& b, const Setup& setup)
    : setup_(setup), step_(std::max(a.sample.step, b.sample.step)) {
    for (const Array& mine : a.arrays) {
        if (!is_state(mine))
            continue;
        const Array* other = b.find(mine.name);
        if (other && mine.name == "contacts")
            pair_up_contacts(mine, *other);
        else if (other && have_one_shape(mine, *other))
            pair_up(mine, *other);
        else
            unmatched_.push_back(mine.name);
    }
    for (const Array& other : b.arrays)
        if (is_state(other) && !a.find(other.name))
            unmatched_.push_back(other.name);
    std::stable_partition(fields_.begin(), fields_.end(),
                          [](const Field& field) { return field.kind == Field::Kind::Motion; });
}

StateComparison::~StateComparison() = default;

void StateComparison::pair_up(const Array& a, const Array& b) {
    if (a.bytes.empty())
        return;
    compared_.push_back(a.name);
    const bool is_motion = a.name == "position" || a.name == "velocity";
    if (!is_motion && a.name != "force" && a.name != "spin" && a.name != "torque")
        return pair_up_members(a, b);
    const std::vector<Member> mine = a.type.scalars(), other = b.type.scalars();
    fields_.push_back({a.name,
                       is_motion ? Field::Kind::Motion : Field::Kind::Vector,
                       {&a, &b},
                       {{{mine.begin(), mine.begin() + 3}, {other.begin(), other.begin() + 3}}},
                       a.name});
    // A force's fourth number is the potential energy, which no step reads and the CPU reference does not keep.
    if (!is_motion)
        return;
    const std::string fourth = a.name == "position" ? "radius" : "mass";
    const auto nameless = [](const Member& lane) { return std::vector{Member{"", lane.scalar, lane.offset}}; };
    fields_.push_back({fourth, Field::Kind::Amount, {&a, &b}, {nameless(mine[3]), nameless(other[3])}, fourth});
    compared_.push_back(fourth);
}

/// A struct's members mean different things, and so does the w of a vector, so each is a field with a size of its own.
void StateComparison::pair_up_members(const Array& a, const Array& b) {
    const std::vector<Member> mine = lanes_of(a.type), other = lanes_of(b.type);
    const auto kind = a.name.starts_with("column.") ? Field::Kind::Amount : Field::Kind::Buffer;
    std::ptrdiff_t first = 0;
    const auto add = [&](std::size_t count) {
        const std::ptrdiff_t end = first + static_cast<std::ptrdiff_t>(count);
        fields_.push_back({a.name + ' ' + std::to_string(first),
                           kind,
                           {&a, &b},
                           {{{mine.begin() + first, mine.begin() + end}, {other.begin() + first, other.begin() + end}}},
                           a.name});
        first = end;
    };
    for (const Member& member : members_of(a.type)) {
        add(member.count == 4 ? 3 : member.count);
        if (member.count == 4)
            add(1);
    }
}

/// A contact that one state lacks has no shear there.
void StateComparison::pair_up_contacts(const Array& a, const Array& b) {
    std::array shears{shears_by_contact(a, setup_.particles.size()), shears_by_contact(b, setup_.particles.size())};
    for (std::size_t side = 0; side < 2; ++side)
        for (const auto& [key, shear] : shears[side])
            shears[1 - side].emplace(key, Vec3(0));
    Field field{.name = "contacts", .kind = Field::Kind::Vector, .label = "contacts"};
    for (std::size_t side = 0; side < 2; ++side) {
        const Scalar real = (side == 0 ? a : b).type.members[0].scalar;
        Array& array = shears_[side] = {"contacts", {"shear", 3 * real.size, {{.scalar = real, .count = 3}}}};
        array.bytes.resize(shears[side].size() * array.type.size);
        for (std::size_t at = 0; const auto& [key, shear] : shears[side])
            for (int axis = 0; axis < 3; ++axis)
                real.write(shear[axis], &array.bytes[real.size * at++]);
        field.arrays[side] = &array;
        field.lanes[side] = array.type.scalars();
    }
    field.keys.reserve(shears[0].size());
    for (const auto& [key, shear] : shears[0])
        field.keys.push_back(key);
    fields_.push_back(std::move(field));
    compared_.emplace_back("contacts");
}

double StateComparison::distance(const Field& field, std::size_t element, std::size_t lane) const {
    const long double x = field.number(0, element, lane), y = field.number(1, element, lane);
    const Scalar scalar = field.coarser(lane);
    if (x == y || (std::isnan(x) && std::isnan(y)) ||
        (scalar.is_floating() && scalar.size < 8 && static_cast<float>(x) == static_cast<float>(y)))
        return 0;
    const double gap = std::isnan(x - y) ? HUGE_VAL : static_cast<double>(std::abs(x - y));
    const auto axis = static_cast<int>(lane);
    if (field.kind != Field::Kind::Motion || field.name != "position" || !setup_.box.is(axis, Boundary::Periodic) ||
        !std::isfinite(gap))
        return gap;
    // Two images of one place are still not the same bits.
    return std::max(std::abs(std::remainder(gap, setup_.box.size()[axis])), std::numeric_limits<double>::min());
}

void StateComparison::for_each_gap(const std::function<void(const Gap&)>& visit) const {
    for (const Field& field : fields_) {
        if (field.arrays[0]->type == field.arrays[1]->type && field.arrays[0]->bytes == field.arrays[1]->bytes)
            continue;
        const bool is_vector = field.kind == Field::Kind::Motion || field.kind == Field::Kind::Vector;
        std::optional<double> mean;
        double usual = 0;
        for (std::size_t i = 0; i < field.length(); ++i)
            for (std::size_t lane = 0; lane < field.lanes[0].size(); ++lane) {
                const double size = distance(field, i, lane);
                if (size == 0)
                    continue;
                if (!mean) {
                    mean = field.root_mean_square();
                    usual = is_vector ? 0 : field.usual_magnitude();
                }
                // A buffer may hold numbers of all sizes, and a large one must not hide a change in a small one.
                // Integers are not rounded, so there the unit is 1.
                const Scalar scalar = field.coarser(lane);
                const double scale =
                    is_vector ? *mean
                    : !scalar.is_floating()
                        ? 1
                        : std::min(*mean, std::fmax(usual, static_cast<double>(std::abs(field.number(0, i, lane)))));
                visit({field.name, field.keys.empty() ? i : field.keys[i], lane, size, scale, scalar,
                       field.kind == Field::Kind::Motion});
            }
    }
}

const StateComparison::Field* StateComparison::field_named(std::string_view name) const {
    const auto found = std::ranges::find(fields_, name, &Field::name);
    return found == fields_.end() ? nullptr : &*found;
}

double StateComparison::gap_at(const Gap& place) const {
    const Field* field = field_named(place.field);
    const std::optional<std::size_t> element = field ? field->place_of(place.element) : std::nullopt;
    return element ? distance(*field, *element, place.lane) : 0;
}

Difference StateComparison::describe(const Gap& gap) const {
    const Field& field = *field_named(gap.field);
    const std::size_t element = field.place_of(gap.element).value();
    const std::size_t index = field.keys.empty() ? element : gap.element >> contact_key_shift;
    const bool is_of_particle = field.kind != Field::Kind::Buffer;
    const std::string& lane = field.lanes[0][gap.lane].name;
    const auto a = static_cast<double>(field.number(0, element, gap.lane));
    const auto b = static_cast<double>(field.number(1, element, gap.lane));
    return {step_,
            is_of_particle ? setup_.particles.ids[index] : static_cast<std::int64_t>(index),
            field.label + (lane.empty() ? "" : '.' + lane),
            a,
            b,
            gap.scalar.is_floating() ? ulps_between(a, b, gap.scalar) : gap.size,
            gap.relative(),
            is_of_particle};
}

} // namespace nanscope
