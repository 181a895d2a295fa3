#include "sim/io/xyz_writer.h"

#include "sim/io/files.h"

#include <fmt/format.h>

#include <cmath>

namespace nanscope {

void write_xyz_frame(OutputFile& file, const Particles& particles, const Box& box, const Sample& sample,
                     Precision precision) {
    const auto flag = [&](int axis) { return box.is(axis, Boundary::Periodic) ? 'T' : 'F'; };
    file.write(fmt::format("{}\nLattice=\"{} 0 0 0 {} 0 0 0 {}\" Origin=\"{} {} {}\" "
                           "Properties=species:S:1:pos:R:3:vel:R:3:forces:R:3:masses:R:1:radius:R:1{}{}:id:I:1 "
                           "pbc=\"{} {} {}\" nanscope_boundary=\"{} {} {}\" step={} time={}\n",
                           particles.size(), box.size().x, box.size().y, box.size().z, box.lo.x, box.lo.y, box.lo.z,
                           particles.charges.empty() ? "" : ":charge:R:1", particles.spins.empty() ? "" : ":omega:R:3",
                           flag(0), flag(1), flag(2), name_of(box.boundary[0]), name_of(box.boundary[1]),
                           name_of(box.boundary[2]), sample.step, sample.time));

    fmt::memory_buffer row;
    const auto append = [&](double value) {
        if (std::isnan(value))
            fmt::format_to(fmt::appender(row), " nan");
        else if (precision == Precision::Single)
            fmt::format_to(fmt::appender(row), " {}", static_cast<float>(value));
        else
            fmt::format_to(fmt::appender(row), " {}", value);
    };
    for (std::size_t i = 0; i < particles.size(); ++i) {
        row.clear();
        row.append(particles.species_names[particles.species[i]]);
        for (const Vec3& vector : {particles.positions[i], particles.velocities[i], particles.forces[i]})
            for (int axis = 0; axis < 3; ++axis)
                append(vector[axis]);
        append(particles.masses[i]);
        append(particles.radii[i]);
        if (!particles.charges.empty())
            append(particles.charges[i]);
        for (int axis = 0; axis < 3 && !particles.spins.empty(); ++axis)
            append(particles.spins[i][axis]);
        fmt::format_to(fmt::appender(row), " {}\n", particles.ids[i]);
        file.write({row.data(), row.size()});
    }
}

} // namespace nanscope
