#include "sim/diagnose/text/bound_uses.h"

#include "sim/user/binding/names.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace nanscope {

KernelUses uses_of_kernels(Investigation& investigation) {
    KernelUses uses;
    const KernelInfo* info = investigation.run().engine().kernel_info();
    if (!info)
        return uses;
    for (const BindingRow& row : info->bindings) {
        uses.launched.insert(row.kernels.begin(), row.kernels.end());
        const std::string name = row.argument.substr(row.argument.rfind('.') + 1);
        // Either buffer of a pair that is swapped after each step.
        const auto is_bound_to = [&](const std::string& field) {
            return row.gets.starts_with(field) || row.gets.starts_with("the next " + field);
        };
        if (row.gets == meaning_of(ValueSource::Dt))
            uses.time_steps.insert(name);
        else if (is_bound_to("position"))
            uses.places.insert(name);
        else if (is_bound_to("velocity"))
            uses.velocities.insert(name);
        else if (row.gets == meaning_of(ValueSource::Wall))
            uses.walls.insert(name);
        else if (row.gets == meaning_of(ValueSource::Time))
            uses.clocks.insert(name);
        using enum ValueSource;
        for (const ValueSource size : {Count, Dt, Wall, Box, Mass, Radius})
            if (row.gets == meaning_of(size))
                uses.positive.insert(name);
    }
    for (const FreeScalar& scalar : info->free_scalars) {
        const std::optional<Value> given = investigation.scene.find(scalar.key),
                                   value = given ? given : scalar.hosts_value;
        const std::optional<double> number = value ? as_number(*value) : std::nullopt;
        const std::string name = scalar.key.substr(scalar.key.rfind('.') + 1);
        if (number)
            (*number < 0 ? uses.negative : uses.positive).insert(name);
        if (number && scalar.whole_numbers && scalar.key == argument_key(name))
            uses.switches[name] = std::lround(*number);
    }
    const auto named_in = [&](const Key<Texts>& key) {
        return investigation.scene.find(key) ? investigation.scene.get(key) : Texts();
    };
    const Texts step = named_in(keys::kernel::run);
    for (const std::string& kernel : named_in(keys::kernel::init))
        if (std::ranges::count(step, kernel) == 0)
            uses.starters.insert(kernel);
    // Only its host knows how often a program launches a kernel.
    for (const std::string& kernel : uses.launched)
        if (std::ranges::count(step, kernel) > 1 || investigation.setup().program)
            uses.repeated.insert(kernel);
    const Box& box = investigation.setup().box;
    const auto faces = std::span(box.boundary).first(static_cast<std::size_t>(box.dimensions()));
    uses.dimensions = box.dimensions();
    uses.has_alike_faces = std::ranges::count(faces, faces[0]) == std::ssize(faces);
    uses.is_periodic = uses.has_alike_faces && faces[0] == Boundary::Periodic;
    return uses;
}

} // namespace nanscope
