#include "sim/models/matter.h"

#include "sim/models/stored_types.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace nanscope {

namespace {

std::pair<double, double> finite_range(const Numbers& values, double otherwise) {
    double least = HUGE_VAL, greatest = -HUGE_VAL;
    for (const double value : values)
        if (std::isfinite(value)) {
            least = std::min(least, value);
            greatest = std::max(greatest, value);
        }
    return least <= greatest ? std::pair(least, greatest) : std::pair(otherwise, otherwise);
}

/// Gershgorin's bound, with each bond counted by its direction.
void measure_bonds(const Setup& setup, Matter& matter) {
    const Particles& particles = setup.particles;
    std::vector<glm::mat3> directions(particles.size(), glm::mat3(0));
    setup.topology.for_each_bond(particles.positions, [&](const Bond& bond) {
        const Vec3 apart = setup.box.nearest_image(particles.positions[bond.a] - particles.positions[bond.b]);
        const glm::vec3 along = glm::normalize(apart);
        const glm::mat3 share =
            glm::length(apart) > 0 && bond.rest_length > 0 ? glm::outerProduct(along, along) : glm::mat3(1);
        directions[bond.a] += share;
        directions[bond.b] += share;
        matter.longest_bond = std::fmax(matter.longest_bond, bond.rest_length);
    });
    for (std::size_t i = 0; i < particles.size(); ++i)
        for (int axis = 0; axis < 3; ++axis)
            matter.bond_load = std::fmax(matter.bond_load, 2 * glm::dot(glm::abs(directions[i][axis]), glm::vec3(1)) /
                                                               particles.masses[i]);
}

void find_giants(const Numbers& radii, Matter& matter) {
    // In a smaller system the widest cells cost next to nothing.
    constexpr std::size_t fewest_particles = 1000;
    matter.usual_radius = matter.greatest_radius;
    if (radii.size() < fewest_particles || !(matter.greatest_radius > 2 * matter.least_radius) ||
        !std::ranges::all_of(radii, [](double radius) { return std::isfinite(radius); }))
        return;
    Numbers largest(layout::MOST_GIANTS + 1);
    std::ranges::partial_sort_copy(radii, largest, std::greater());
    if (matter.greatest_radius <= 2 * largest.back())
        return;
    matter.usual_radius = *std::ranges::lower_bound(largest, 1.25 * largest.back(), std::greater());
    // The device tells a giant by its radius, so single precision must tell the two apart as well.
    for (const double radius : largest)
        if (static_cast<float>(radius) == static_cast<float>(matter.usual_radius))
            matter.usual_radius = std::max(matter.usual_radius, radius);
    for (std::uint32_t i = 0; i < radii.size(); ++i)
        if (radii[i] > matter.usual_radius)
            matter.giants.push_back(i);
}

} // namespace

Matter Matter::of(const Setup& setup) {
    const Particles& particles = setup.particles;
    Matter matter{.box = setup.box,
                  .species = particles.species_names,
                  .pinned = setup.topology.pinned.size(),
                  .meshes = setup.meshes};
    std::tie(matter.least_radius, matter.greatest_radius) = finite_range(particles.radii, 1);
    find_giants(particles.radii, matter);
    std::tie(matter.least_mass, matter.greatest_mass) = finite_range(particles.masses, 1);
    Numbers masses = particles.masses;
    std::erase_if(masses, [](double mass) { return !std::isfinite(mass); });
    std::ranges::sort(masses);
    matter.total_mass = std::accumulate(masses.begin(), masses.end(), 0.0);
    const std::size_t ranks = matter.least_mass == matter.greatest_mass ? 1 : 200;
    for (std::size_t rank = 0; rank < ranks && !masses.empty(); ++rank)
        matter.typical_masses.push_back(masses[(2 * rank + 1) * masses.size() / (2 * ranks)]);
    const auto [least_charge, greatest_charge] = finite_range(particles.charges, 1);
    matter.greatest_charge = std::max(-least_charge, greatest_charge);
    for (std::size_t i = 0; i < particles.size(); ++i)
        if (const double twice = particles.masses[i] * glm::dot(particles.velocities[i], particles.velocities[i]);
            std::isfinite(twice))
            matter.temperature += twice / (setup.box.dimensions() * static_cast<double>(particles.size()));
    if (setup.scene.has_table("springs"))
        measure_bonds(setup, matter);
    return matter;
}

} // namespace nanscope
