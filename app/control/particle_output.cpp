#include "app/control/particle_output.h"

#include <set>
#include <string>

namespace nanscope {

ParticleFile file_of(Particles particles, const Setup& setup) {
    const Units& units = Units::of(setup.scene);
    ParticleFile file{.particles = std::move(particles),
                      .cell = setup.footage && setup.footage->skewed_cell ? setup.footage->skewed_cell
                                                                          : UnitCell::of(setup.box),
                      .units = std::string(units.name == "lj" ? "" : units.name)};
    for (double& mass : file.particles.masses)
        mass /= units.mass;
    setup.ties.for_each_bond(setup.particles.positions, [&](const Bond& bond) {
        file.bonds.push_back({file.id_of(bond.a), file.id_of(bond.b)});
    });
    return file;
}

void ParticleOutput::write(const Timeline& timeline) {
    const Engine& engine = timeline.engine();
    auto write_later = [this, fetch = engine.particles_for_later(), setup = timeline.setup(), sample = engine.sample(),
                        precision = engine.precision()] {
        ParticleFile file = file_of(fetch(), *setup);
        file.step = setup->footage ? setup->footage->step : sample.step;
        file.time = sample.time;
        file.is_single = precision == Precision::Single;
        writer_->write(std::move(file));
    };
    if (writing_.valid())
        writing_.get();
    writing_ = std::async(std::launch::async, std::move(write_later));
}

std::set<std::string> ParticleOutput::finish() {
    if (writing_.valid())
        writing_.get();
    writer_->finish();
    return writer_->notes;
}

} // namespace nanscope
