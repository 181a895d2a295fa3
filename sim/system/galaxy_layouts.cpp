#include "sim/system/galaxy_layouts.h"

#include "sim/base/parallel.h"
#include "sim/base/random.h"
#include "sim/base/value.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

namespace nanscope {

namespace {

constexpr double full_turn = 2 * std::numbers::pi;
constexpr double disc_reach = 5;

Vec3 direction_from(double u, double v) {
    const double height = 2 * u - 1, ring = std::sqrt(1 - height * height);
    return {ring * std::cos(full_turn * v), height, ring * std::sin(full_turn * v)};
}

/// A unit vector in the disc's plane.
Vec3 outward(const Galaxy& galaxy, double turns) {
    const Vec3 first =
        glm::normalize(glm::cross(galaxy.axis, std::abs(galaxy.axis.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(0, 0, 1)));
    return first * std::cos(full_turn * turns) + glm::cross(galaxy.axis, first) * std::sin(full_turn * turns);
}

/// `offset` turns a source of random triples into a place relative to the centre, or declines.
template <class Offset>
bool scatter(Particles& particles, const Box& box, const Galaxy& galaxy, Offset offset) {
    for (std::size_t i = galaxy.placement.first; i < galaxy.placement.first + galaxy.placement.count; ++i) {
        bool fits = false;
        for (std::uint32_t draws = 0; !fits;) {
            if (draws > 20000)
                return false;
            const std::optional<Vec3> drawn =
                offset([&] { return uniform_vector(galaxy.seed, RandomStream::Position, i, draws++); });
            const Vec3& position = particles.positions[i] = box.wrapped(galaxy.centre + drawn.value_or(Vec3(0)));
            fits = drawn.has_value();
            for (int axis = 0; axis < 3; ++axis)
                fits &=
                    !box.is(axis, Boundary::Wall) || (position[axis] > box.lo[axis] && position[axis] < box.hi[axis]);
        }
    }
    return true;
}

} // namespace

bool place_as_plummer(Particles& particles, const Box& box, const Galaxy& galaxy) {
    const auto offset = [&](const auto& draw) -> std::optional<Vec3> {
        const Vec3 u = draw();
        const double radius = 1 / std::sqrt(std::pow(u.x, -2.0 / 3) - 1);
        return radius < 20 ? std::optional(galaxy.scale * radius * direction_from(u.y, u.z)) : std::nullopt;
    };
    if (!scatter(particles, box, galaxy, offset))
        return false;
    const std::size_t first = galaxy.placement.first, end = first + galaxy.placement.count;
    const double mass = std::accumulate(&particles.masses[first], particles.masses.data() + end, 0.0);
    Vectors velocities;
    Vec3 momentum(0);
    for (std::size_t i = first; i < end; ++i) {
        // The share q of the escape speed has the density q² (1 - q²)^3.5, which stays below 0.1.
        Vec3 u;
        std::uint32_t draws = 1;
        do
            u = uniform_vector(galaxy.seed, RandomStream::Velocity, i, ++draws);
        while (0.1 * u.y > u.x * u.x * std::pow(1 - u.x * u.x, 3.5));
        const Vec3 angles = uniform_vector(galaxy.seed, RandomStream::Velocity, i, 1);
        const double escape = std::sqrt(2 * galaxy.g * mass /
                                        std::hypot(glm::distance(particles.positions[i], galaxy.centre), galaxy.scale));
        momentum += particles.masses[i] * velocities.emplace_back(u.x * escape * direction_from(angles.x, angles.y));
    }
    for (std::size_t i = first; i < end && std::isnormal(mass); ++i)
        particles.velocities[i] += velocities[i - first] - momentum / mass;
    return true;
}

bool place_as_disc(Particles& particles, const Box& box, const Galaxy& galaxy) {
    return scatter(particles, box, galaxy, [&](const auto& draw) -> std::optional<Vec3> {
        const Vec3 u = draw();
        const double radius = -std::log(u.x * u.y);
        const double height = box.flat ? 0 : 0.1 * std::atanh(2 * draw().x - 1);
        return radius < disc_reach
                   ? std::optional(galaxy.scale * (radius * outward(galaxy, u.z) + height * galaxy.axis))
                   : std::nullopt;
    });
}

void set_disc_turning(Particles& particles, const Box& box, const Galaxy& galaxy) {
    // The inward pull is averaged around rings. The extra softening keeps a single close particle from ruling one.
    constexpr std::size_t rings = 40;
    constexpr int spokes = 16;
    const double ring_width = disc_reach * galaxy.scale / rings;
    const double softening = std::max(galaxy.softening, ring_width / 4);
    std::array<double, rings + 2> squared_speeds{};
    for_each_in_parallel(rings + 1, [&](std::size_t inner_ring) {
        const std::size_t ring = inner_ring + 1;
        double squared_speed = 0;
        for (int spoke = 0; spoke < spokes; ++spoke) {
            const Vec3 arm = static_cast<double>(ring) * ring_width * outward(galaxy, (spoke + 0.5) / spokes);
            for (std::size_t j = 0; j < particles.size(); ++j) {
                const Vec3 apart = galaxy.centre + arm - particles.positions[j];
                const double squared = glm::dot(apart, apart) + softening * softening;
                if (const double term = particles.masses[j] * glm::dot(apart, arm) / (squared * std::sqrt(squared));
                    std::isfinite(term))
                    squared_speed += galaxy.g * term / spokes;
            }
        }
        squared_speeds[ring] = squared_speed;
    });
    for (std::size_t i = galaxy.placement.first; i < galaxy.placement.first + galaxy.placement.count; ++i) {
        const Vec3 along = glm::cross(galaxy.axis, box.nearest_image(particles.positions[i] - galaxy.centre));
        const double place = std::min(glm::length(along) / ring_width, double{rings});
        const auto ring = static_cast<std::size_t>(place);
        const double speed = std::sqrt(
            std::fmax(0, std::lerp(squared_speeds[ring], squared_speeds[ring + 1], place - std::floor(place))));
        const Vec3 unrest = gaussian_vector(galaxy.seed, RandomStream::Orbit, i) * Vec3(1, 1, box.flat ? 0 : 1);
        particles.velocities[i] += speed * (glm::normalize(along) + galaxy.dispersion * unrest);
    }
}

} // namespace nanscope
