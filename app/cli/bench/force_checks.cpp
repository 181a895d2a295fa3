#include "app/cli/bench/force_checks.h"

#include "sim/base/parallel.h"
#include "sim/base/rounding.h"
#include "sim/models/models.h"
#include "sim/models/pair_model.h"
#include "sim/system/close_pairs.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace nanscope {

namespace {

/// A force and the sizes of its terms, which set the scale of its rounding. A NaN size leaves the particle out.
struct HostSum {
    Vec3 force{0};
    double size = 0;

    void add(const Vec3& term) {
        force += term;
        size += glm::length(term);
    }
};

/// In the melt, the tolerance is about a quarter of the force of one pair at the cutoff.
void judge(const HostSum& sum, const Vec3& found, ForceTally& tally) {
    if (std::isnan(sum.size))
        return;
    ++tally.checked;
    tally.wrong += glm::distance(sum.force, found) <= 1e-4 * sum.size ? 0 : 1;
}

} // namespace

ForceTally check_lennard_jones(const Engine& engine) {
    const Particles particles = engine.particles();
    // The device's period is rounded. In a large box that alone would move the closest pairs across a face by more than
    // the tolerance allows.
    Box box = engine.box();
    if (engine.precision() == Precision::Single)
        for (int axis = 0; axis < 3; ++axis)
            box.hi[axis] = box.lo[axis] + rounded_to_float(box.size()[axis]);
    const PairTable table(engine.scene(), {.box = box, .species = particles.species_names});
    const double reach = neighbour_reach(engine.scene(), {.box = box, .species = particles.species_names});

    // The slab lies across the periodic face of x, where a wrong image would show.
    const double half_width = box.size().x / 2 * std::min(1.0, 1.1e6 / static_cast<double>(particles.size()));
    const auto depth = [&](const Vec3& p) { return std::min(p.x - box.lo.x, box.hi.x - p.x); };
    std::vector<std::size_t> members;
    Vectors positions;
    for (std::size_t i = 0; i < particles.size(); ++i)
        if (depth(particles.positions[i]) <= half_width + reach) {
            members.push_back(i);
            positions.push_back(particles.positions[i]);
        }

    std::vector<HostSum> sums(members.size());
    const auto force_at = [&](std::size_t i, std::size_t j, double distance) {
        return static_cast<double>(table.between(particles, members[i], members[j], distance).force_over_distance);
    };
    constexpr double rounding = 5e-5;
    for_each_close_pair(positions, box, reach * (1 + rounding), [&](std::size_t i, std::size_t j, const Vec3& apart) {
        const double distance = glm::length(apart);
        // Rounding decides whether a pair at its very cutoff counts.
        const bool is_certain = force_at(i, j, distance * (1 + rounding)) != 0;
        const double force = is_certain                                       ? force_at(i, j, distance)
                             : force_at(i, j, distance * (1 - rounding)) == 0 ? 0
                                                                              : NAN;
        sums[i].add(force * apart);
        sums[j].add(-force * apart);
    });
    ForceTally tally;
    for (std::size_t k = 0; k < members.size(); ++k)
        if (depth(positions[k]) <= half_width)
            judge(sums[k], particles.forces[members[k]], tally);
    return tally;
}

ForceTally check_gravity(const Engine& engine) {
    const Particles particles = engine.particles();
    const double g = engine.scene().number("self_gravity.g"),
                 softening = engine.scene().number("self_gravity.softening");
    const std::size_t stride = 1 + particles.size() / 500;
    std::vector<HostSum> sums((particles.size() + stride - 1) / stride);
    for_each_in_parallel(sums.size(), [&](std::size_t sample) {
        const std::size_t i = sample * stride;
        HostSum sum;
        for (std::size_t j = 0; j < particles.size(); ++j) {
            const Vec3 apart = particles.positions[j] - particles.positions[i];
            const double softened = glm::dot(apart, apart) + softening * softening;
            if (j != i)
                sum.add(g * particles.masses[i] * particles.masses[j] / (softened * std::sqrt(softened)) * apart);
        }
        sums[sample] = sum;
    });
    ForceTally tally;
    for (std::size_t sample = 0; sample < sums.size(); ++sample)
        judge(sums[sample], particles.forces[sample * stride], tally);
    return tally;
}

} // namespace nanscope
