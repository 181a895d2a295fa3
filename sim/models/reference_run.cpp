#include "sim/models/reference_run.h"

#include "sim/core/close_pairs.h"
#include "sim/models/models.h"

#include <cmath>

namespace nanscope {

ReferenceRun::ReferenceRun(const Setup& setup)
    : scene_(setup.scene), box_(setup.box), masses_(setup.particles.masses), radii_(setup.particles.radii) {
    set(setup.particles.positions, setup.particles.velocities, setup.particles.positions);
    find_forces();
}

void ReferenceRun::set(const Vectors& positions, const Vectors& velocities, const Vectors& forces) {
    positions_.assign(positions.begin(), positions.end());
    velocities_.assign(velocities.begin(), velocities.end());
    forces_.assign(forces.begin(), forces.end());
}

Particles ReferenceRun::particles() const {
    return {.positions = {positions_.begin(), positions_.end()},
            .velocities = {velocities_.begin(), velocities_.end()},
            .forces = {forces_.begin(), forces_.end()},
            .masses = masses_,
            .radii = radii_};
}

void ReferenceRun::find_forces() {
    const Wide gravity(scene_.vector("gravity"));
    for (std::size_t i = 0; i < forces_.size(); ++i)
        forces_[i] = gravity * static_cast<long double>(masses_[i]);
    const PairModel* model = pair_model_of(scene_);
    if (!model)
        return;
    const double cutoff = scene_.number(model->cutoff_key());
    const PairFormula formula = model->reference(scene_);
    for_each_close_pair({positions_.begin(), positions_.end()}, box_, cutoff * (1 + 1e-9),
                        [&](std::size_t i, std::size_t j, const Vec3&) {
                            Wide apart = positions_[i] - positions_[j];
                            for (int axis = 0; axis < 3; ++axis)
                                if (const long double edge = box_.size()[axis]; box_.is(axis, Boundary::Periodic))
                                    apart[axis] -= edge * std::round(apart[axis] / edge);
                            const long double distance = std::hypot(apart.x, apart.y, apart.z);
                            const Wide force = apart * (distance < cutoff ? formula(distance).force_over_distance : 0);
                            forces_[i] += force;
                            forces_[j] -= force;
                        });
}

void ReferenceRun::apply_boundaries(std::size_t index) {
    for (int axis = 0; axis < 3; ++axis) {
        long double& x = positions_[index][axis];
        long double& v = velocities_[index][axis];
        if (box_.is(axis, Boundary::Periodic) && (x < box_.lo[axis] || x > box_.hi[axis]))
            x -= box_.size()[axis] * std::floor((x - box_.lo[axis]) / box_.size()[axis]);
        const long double lo = box_.lo[axis] + radii_[index];
        const long double hi = box_.hi[axis] - radii_[index];
        for (int bounces = 0; box_.is(axis, Boundary::Wall) && bounces < 16 && ((x > hi && v > 0) || (x < lo && v < 0));
             ++bounces) {
            const long double restitution = scene_.number("box.restitution");
            const long double wall = v > 0 ? hi : lo;
            x = hi > lo ? wall - restitution * (x - wall) : wall;
            v *= -restitution;
        }
    }
}

void ReferenceRun::step() {
    const long double dt = scene_.number("dt");
    const auto kick = [&] {
        for (std::size_t i = 0; i < forces_.size(); ++i)
            velocities_[i] += forces_[i] * (dt / (2 * masses_[i]));
    };
    kick();
    for (std::size_t i = 0; i < forces_.size(); ++i) {
        positions_[i] += velocities_[i] * dt;
        apply_boundaries(i);
    }
    find_forces();
    kick();
}

} // namespace nanscope
