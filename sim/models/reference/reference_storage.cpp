#include "sim/models/reference/reference_run.h"
#include "sim/models/stored_types.h"

#include <algorithm>
#include <span>
#include <vector>

namespace nanscope {

namespace {

/// As Contact in kernels/neighbours/contacts.h, in double.
struct StoredContact {
    Vec3 shear{0};
    std::uint32_t partner = 0;
    std::uint32_t padding = 0;
};

template <class T>
Array array_of(const std::string& name, const ValueType& type, const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {name, type, {bytes.begin(), bytes.end()}};
}

template <class T>
std::vector<T> values_in(const Array& array, const ValueType& type) {
    const std::vector<std::byte> bytes = array.converted(type).value().bytes;
    std::vector<T> values(bytes.size() / sizeof(T));
    std::ranges::copy(bytes, reinterpret_cast<std::byte*>(values.data()));
    return values;
}

Array field_of(const std::string& name, const std::vector<Wide>& vectors, const Numbers& fourth = {}) {
    Numbers numbers;
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        const Vec3 vector(vectors[i]);
        numbers.insert(numbers.end(), {vector.x, vector.y, vector.z, fourth.empty() ? 0 : fourth[i]});
    }
    return array_of(name, field_type(Precision::Double), numbers);
}

Array contacts_of(const ReferenceState& state) {
    std::vector<std::vector<StoredContact>> rows(state.positions.size(), std::vector<StoredContact>(fixed_contacts));
    for (const auto& [pair, shear] : state.shears)
        if (const auto& [i, partner] = pair; partner < 0)
            rows[i][static_cast<std::size_t>(-1 - partner)] = {Vec3(shear), 1};
        else
            rows[i].push_back({Vec3(shear), static_cast<std::uint32_t>(partner + 1)});
    const std::size_t length = std::ranges::max_element(rows, {}, &std::vector<StoredContact>::size)->size();
    std::vector<StoredContact> all(rows.size() * length);
    for (std::size_t i = 0; i < rows.size(); ++i)
        std::ranges::copy(rows[i], &all[i * length]);
    return array_of("contacts", contact_type(Precision::Double), all);
}

} // namespace

StoredState ReferenceRun::store() const {
    StoredState stored{{.step = state_.step, .time = clock_.time_at(state_.step), .squeezed = squeezed_}, clock_};
    stored.arrays = {field_of("position", state_.positions, state_.fixed.radii),
                     field_of("velocity", state_.velocities, state_.fixed.masses), field_of("force", state_.forces)};
    if (!state_.spins.empty())
        stored.arrays.insert(stored.arrays.end(),
                             {field_of("spin", state_.spins), field_of("torque", state_.torques), contacts_of(state_)});
    if (state_.scene.has_table("minimize"))
        stored.arrays.push_back(array_of("descent", descent_type(Precision::Double), std::vector{descent_}));
    return stored;
}

void ReferenceRun::load(const StoredState& stored) {
    for (const auto& [name, field] : {std::pair("position", &state_.positions),
                                      {"velocity", &state_.velocities},
                                      {"force", &state_.forces},
                                      {"spin", &state_.spins},
                                      {"torque", &state_.torques}})
        if (stored.find(name) && !field->empty())
            std::ranges::transform(stored.vectors(name), field->begin(),
                                   [](const Vec3& vector) { return Wide(vector); });
    if (const Array* array = stored.find("contacts")) {
        const auto contacts = values_in<StoredContact>(*array, contact_type(Precision::Double));
        const std::size_t length = contacts.size() / state_.positions.size();
        state_.shears.clear();
        for (std::size_t at = 0; at < length * state_.positions.size(); ++at)
            if (const auto place = static_cast<std::int64_t>(at % length); contacts[at].partner > 0)
                state_.shears[{at / length, at % length < fixed_contacts ? -1 - place : contacts[at].partner - 1}] =
                    Wide(contacts[at].shear);
        // On a device, a contact with a giant is remembered by its other grain alone.
        for (const auto& [pair, shear] : state_.shears)
            if (const auto& [i, partner] = pair; partner >= 0)
                state_.shears.try_emplace({static_cast<std::size_t>(partner), static_cast<std::int64_t>(i)}, -shear);
    }
    if (const Array* array = stored.find("descent"))
        descent_ = values_in<Descent>(*array, descent_type(Precision::Double)).at(0);
    state_.step = stored.sample.step;
    squeezed_ = stored.sample.squeezed;
    clock_ = stored.clock;
    follow_ramps();
    take_up_scene();
}

} // namespace nanscope
