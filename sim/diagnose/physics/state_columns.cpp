#include "sim/diagnose/physics/state_columns.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <numbers>
#include <regex>

namespace nanscope {

namespace {

std::size_t particles_in(const StoredState& state) {
    return state.find("position")->length();
}

/// How many bytes each particle has in an array; 0 if it is not about the particles.
std::size_t bytes_per_particle(const Array& array, std::size_t count) {
    const std::size_t each = array.length() / count;
    const bool is_plain = array.type.scalars().size() == 1 && array.type.members[0].scalar.is_floating();
    return array.length() % count == 0 && (each == 1 || (is_plain && each <= 4)) ? each * array.type.size : 0;
}

/// The column whose name differs only in having the other axis at its end, or at the start of its last part.
const StateColumn* counterpart(const std::vector<StateColumn>& columns, const StateColumn& column, int from, int to) {
    for (const std::size_t at : {column.name.size() - 1, column.name.rfind('.') + 1}) {
        std::string name = column.name;
        if (at >= name.size() || std::tolower(static_cast<unsigned char>(name[at])) != "xyz"[from])
            continue;
        name[at] = static_cast<char>(name[at] + to - from);
        if (const auto found = std::ranges::find(columns, name, &StateColumn::name); found != columns.end())
            return &*found;
    }
    return nullptr;
}

/// Its sign changes in any mirror.
bool is_a_spin(const StateColumn& column) {
    static const std::regex spin("spin|omega|angular|ang_?vel|torque", std::regex::icase);
    return column.scalar.is_floating() && std::regex_search(column.name.substr(0, 100), spin);
}

/// A lone number of this name is taken for a direction in the plane, from x towards y.
bool is_an_angle(const StateColumn& column) {
    static const std::regex angle("(theta|angle|phi|heading|orientation)\\w*$", std::regex::icase);
    return column.scalar.is_floating() && std::regex_search(column.name.substr(0, 100), angle) && !is_a_spin(column);
}

/// Each value becomes `sum` less itself.
void reflect(const StateColumn& column, double sum, StoredState& state) {
    Numbers values = column.read(state);
    for (double& value : values)
        value = sum - value;
    column.write(state, values);
}

} // namespace

Numbers StateColumn::read(const StoredState& state) const {
    const std::byte* bytes = state.find(array)->bytes.data();
    Numbers values(particles_in(state));
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = as_number(scalar.read(bytes + i * stride + offset)).value();
    return values;
}

void StateColumn::write(StoredState& state, const Numbers& values) const {
    std::byte* bytes = state.find(array)->bytes.data();
    for (std::size_t i = 0; i < values.size(); ++i)
        scalar.write(values[i], bytes + i * stride + offset);
}

std::vector<StateColumn> columns_of(const StoredState& state) {
    std::vector<StateColumn> columns;
    for (const Array& array : state.arrays) {
        const std::size_t stride = bytes_per_particle(array, particles_in(state));
        for (std::size_t lane = 0; lane * array.type.size < stride; ++lane)
            for (const Member& member : array.type.scalars()) {
                const std::string part = stride > array.type.size ? std::string(1, "xyzw"[lane]) : member.name;
                columns.push_back({array.name, array.name + (part.empty() ? "" : "." + part), member.scalar,
                                   lane * array.type.size + member.offset, stride});
            }
    }
    return columns;
}

Vectors VectorColumns::read(const StoredState& state) const {
    Vectors vectors(particles_in(state), Vec3(0));
    for (int axis = 0; const StateColumn& column : axes) {
        const Numbers values = column.read(state);
        for (std::size_t i = 0; i < values.size(); ++i)
            vectors[i][axis] = values[i];
        ++axis;
    }
    return vectors;
}

std::vector<VectorColumns> vectors_of(const StoredState& state) {
    const std::vector<StateColumn> columns = columns_of(state);
    std::vector<VectorColumns> vectors;
    for (const StateColumn& x : columns)
        if (const StateColumn* y = x.scalar.is_floating() ? counterpart(columns, x, 0, 1) : nullptr) {
            vectors.push_back({{x, *y}});
            if (const StateColumn* z = counterpart(columns, x, 0, 2))
                vectors.back().axes.push_back(*z);
        }
    return vectors;
}

Numbers masses_in(const StoredState& state) {
    const Array& velocities = *state.find("velocity");
    const Member lane = velocities.type.scalars().at(3);
    Numbers masses(velocities.length());
    for (std::size_t i = 0; i < masses.size(); ++i)
        masses[i] = std::get<double>(velocities.at(i, lane));
    return masses;
}

bool is_kernel_array(std::string_view name) {
    return name.starts_with("kernel.");
}

StoredState with_axes_exchanged(const StoredState& state, int first, int second, const Texts& axial) {
    StoredState mirrored = state;
    const std::vector<StateColumn> columns = columns_of(state);
    const int third = 3 - first - second;
    for (const StateColumn& column : columns) {
        const StateColumn* other = counterpart(columns, column, first, second);
        other = other ? other : counterpart(columns, column, second, first);
        if (other && column.scalar.is_floating())
            column.write(mirrored, other->read(state));
        const bool is_listed = std::ranges::count(axial, column.array) > 0 && column.scalar.is_floating() &&
                               (other || counterpart(columns, column, third, first));
        if (is_listed || is_a_spin(column))
            reflect(column, 0, mirrored);
        else if (third == 2 && is_an_angle(column))
            reflect(column, std::numbers::pi / 2, mirrored);
    }
    return mirrored;
}

StoredState with_axis_reversed(const StoredState& state, int axis, double centre) {
    StoredState mirrored = state;
    for (const VectorColumns& vector : vectors_of(state))
        if (axis < std::ssize(vector.axes)) {
            const StateColumn& column = vector.axes[static_cast<std::size_t>(axis)];
            reflect(column, column.array == "position" ? 2 * centre : 0, mirrored);
        }
    for (const StateColumn& column : columns_of(state))
        if (is_a_spin(column) || (axis < 2 && is_an_angle(column)))
            reflect(column, axis == 0 && is_an_angle(column) ? std::numbers::pi : 0, mirrored);
    return mirrored;
}

StoredState at_rest(const StoredState& state) {
    StoredState still = state;
    for (std::size_t i = 0; i < particles_in(state); ++i)
        still.set_vector("velocity", i, Vec3(0));
    for (const StateColumn& column : columns_of(state))
        if (is_a_spin(column))
            column.write(still, Numbers(particles_in(state)));
    return still;
}

StoredState reordered(const StoredState& state, const std::vector<std::size_t>& order) {
    StoredState result = state;
    for (Array& array : result.arrays) {
        const std::size_t each = bytes_per_particle(array, order.size());
        const std::byte* before = state.find(array.name)->bytes.data();
        for (std::size_t i = 0; each > 0 && i < order.size(); ++i)
            std::memcpy(&array.bytes[i * each], before + order[i] * each, each);
    }
    return result;
}

StoredState nudged(StoredState state, std::string_view field, const Vectors& amounts) {
    const Vectors values = state.vectors(field);
    for (std::size_t i = 0; i < values.size(); ++i)
        state.set_vector(field, i, values[i] + amounts[i]);
    return state;
}

} // namespace nanscope
