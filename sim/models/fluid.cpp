#include "sim/models/force.h"
#include "sim/models/reference/reference_state.h"
#include "sim/models/shared_keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace nanscope {

namespace keys::fluid {
inline constexpr Key<double> sound_speed{"fluid.sound_speed"};
inline constexpr Key<double> viscosity{"fluid.viscosity"};
inline constexpr Key<double> smoothing{"fluid.smoothing"};
} // namespace keys::fluid

namespace {

/// Wendland's C2 kernel, from 1 at the centre to 0 at q = 1.
long double wendland(long double q) {
    return q < 1 ? std::pow(1 - q, 4) * (1 + 4 * q) : 0;
}

struct Water {
    double support, peak, rest_density, tait_pressure, viscosity;

    explicit Water(const Scene& scene)
        : support(2 * scene.get(keys::fluid::smoothing) * scene.get(keys::fluid::spacing)),
          rest_density(scene.get(keys::fluid::density)),
          tait_pressure(rest_density * std::pow(scene.get(keys::fluid::sound_speed), 2) / 7),
          viscosity(2 * (scene.number(keys::dimensions) + 2) * scene.get(keys::fluid::viscosity)) {
        // Scaled so that a grid at the fluid's spacing has exactly its density; the plain integral is 1% off, which is
        // as much as the weight of the water compresses it.
        const double cells = 2 * scene.get(keys::fluid::smoothing);
        const auto most = static_cast<int>(cells);
        const int deepest = scene.is_flat() ? 0 : most;
        long double sum = 0;
        for (int z = -deepest; z <= deepest; ++z)
            for (int y = -most; y <= most; ++y)
                for (int x = -most; x <= most; ++x)
                    sum += wendland(std::sqrt(x * x + y * y + z * z) / cells);
        peak = static_cast<double>(1 / sum) / std::pow(scene.get(keys::fluid::spacing), scene.number(keys::dimensions));
    }
};

/// A neighbour, or its image beyond one or more walls, as one particle sees it.
struct Encounter {
    std::size_t i, j;
    Wide apart, velocity;
};

std::vector<Encounter> encounters_in(const ReferenceState& state, double support) {
    std::vector<Encounter> found;
    const Box& box = state.matter.box;
    const auto meet = [&](std::size_t i, std::size_t j, const Wide& direct) {
        const Wide above = state.positions[i] - Wide(box.lo), below = state.upper_corner() - state.positions[i];
        for (int mirrors = 0; mirrors < 8; ++mirrors) {
            Wide apart = direct, other = state.velocity(j);
            bool exists = true;
            for (int axis = 0; axis < 3; ++axis)
                if (mirrors >> axis & 1) {
                    const bool is_low = above[axis] < below[axis];
                    exists &= box.is(axis, Boundary::Wall);
                    apart[axis] = (is_low ? 2 * above[axis] : -2 * below[axis]) - direct[axis];
                    other[axis] = (axis == 1 && !is_low ? 2 * state.lid_speed : 0) - other[axis];
                }
            if (exists && norm(apart) < support)
                found.push_back({i, j, apart, state.velocity(i) - other});
        }
    };
    for (std::size_t i = 0; i < state.positions.size(); ++i)
        meet(i, i, Wide(0));
    state.for_each_pair(support, [&](std::size_t i, std::size_t j, const Wide& apart) {
        meet(i, j, apart);
        meet(j, i, -apart);
    });
    return found;
}

void add_fluid_forces(ReferenceState& state) {
    const Water water(state.scene);
    const Numbers& masses = state.fixed.masses;
    const std::vector<Encounter> encounters = encounters_in(state, water.support);
    std::vector<long double> densities(masses.size()), pressures(masses.size());
    for (const Encounter& met : encounters)
        densities[met.i] += masses[met.j] * (water.peak * wendland(norm(met.apart) / water.support));
    for (std::size_t i = 0; i < masses.size(); ++i) {
        const long double x = std::max(densities[i] / water.rest_density, 1.0L);
        pressures[i] = water.tait_pressure * (std::pow(x, 7) - 1);
        state.energy += masses[i] * water.tait_pressure / water.rest_density * (std::pow(x, 6) / 6 + 1 / x - 7.0L / 6);
    }
    for (const auto& [i, j, apart, velocity] : encounters) {
        const long double support = water.support;
        const Wide gradient = -20 * water.peak * std::pow(1 - norm(apart) / support, 3) / (support * support) * apart;
        const long double pressure =
            pressures[i] / (densities[i] * densities[i]) + pressures[j] / (densities[j] * densities[j]);
        const long double friction = water.viscosity / ((densities[i] + densities[j]) / 2) * inner(velocity, apart) /
                                     (inner(apart, apart) + support * support / 400);
        state.forces[i] += (friction - pressure) * masses[i] * masses[j] * gradient;
    }
}

/// Just enough to damp the noise of the particles: Monaghan's alpha of 0.05.
Value default_viscosity(const Scene& scene, const std::string&) {
    return 0.05 * scene.get(keys::fluid::smoothing) * scene.get(keys::fluid::spacing) *
           scene.get(keys::fluid::sound_speed) / (2 * scene.number(keys::dimensions) + 4);
}

Section fluid_section() {
    return {.key = "fluid",
            .title = "Fluid",
            .optional = true,
            .parameters = {
                {.key = keys::fluid::spacing,
                 .fallback = 0.1,
                 .range = positive,
                 .unit = "length",
                 .help = "The distance between particles at rest. It sets their default mass, radius and lattice."},
                {.key = keys::fluid::density,
                 .fallback = 1000.0,
                 .range = positive,
                 .unit = "mass/length³",
                 .help = "The density at rest."},
                {.key = keys::fluid::sound_speed,
                 .fallback = 50.0,
                 .range = positive,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Sound speed",
                 .slider = SliderRange{0.3, 1.3, false, true},
                 .unit = "length/time",
                 .help = "How stiff the fluid is. Ten times the fastest flow keeps the density within 1%."},
                {.key = keys::fluid::viscosity,
                 .derived_fallback = default_viscosity,
                 .range = not_negative,
                 .watched = true,
                 .effect = Effect::Live,
                 .label = "Viscosity",
                 .slider = SliderRange{0.2, 30, true, true},
                 .unit = "length²/time",
                 .help = "The kinematic viscosity; by default just enough to keep the particles calm."},
                {.key = keys::fluid::smoothing,
                 .fallback = 1.3,
                 .range = {1, 4},
                 .unit = "spacings",
                 .help = "The smoothing length h. Particles interact within 2h."},
            }};
}

void check_fluid(const Scene& scene, const Matter& matter) {
    if (scene.has_table("granular"))
        throw InputError("[fluid] and [granular] cannot act together: every particle would be both water and a grain",
                         scene.origin("fluid"));
    for (int axis = 0; axis < 3; ++axis)
        if (const double support = Water(scene).support;
            matter.box.is(axis, Boundary::Wall) && matter.box.size()[axis] < 2 * support)
            throw InputError(
                fmt::format("the walls along {} are {:.4g} apart, but with this fluid.spacing a fluid needs {:.4g}",
                            "xyz"[axis], matter.box.size()[axis], 2 * support),
                scene.origin(keys::fluid::spacing));
}

bool has_one_mass(const Setup& setup) {
    const Numbers& masses = setup.particles.masses;
    return std::ranges::adjacent_find(masses, std::not_equal_to()) == masses.end();
}

/// Every density must be known before any force, so the densities take a pass of their own.
ForceKernels fluid_kernels() {
    return {.header = "fluid.h",
            .fields = {{.name = "fluid", .is_saved = true}, {.name = "places"}, {.name = "flows"}},
            .passes = [](const Setup& setup) -> std::vector<ForcePass> {
                const ForcePass densities{.kernel = "find_densities", .reads_tiles = true};
                if (has_one_mass(setup))
                    return {densities};
                return {{.kernel = "weigh_places"}, densities};
            },
            .macros =
                [](const Setup& setup) {
                    return Macros{{"NS_ONE_MASS", has_one_mass(setup)}};
                },
            .tile_fields = 2};
}

} // namespace

Force fluid_force() {
    return {
        .section = fluid_section(),
        .constants =
            [](const Scene& scene, const Matter&) {
                const Water water(scene);
                return Numbers{water.support, water.peak, water.rest_density, water.tait_pressure, water.viscosity};
            },
        .check = check_fluid,
        .reach = [](const Scene& scene, const Matter&) { return Water(scene).support; },
        .stable_step =
            [](const Scene& scene, const Matter&) {
                const double h = Water(scene).support / 2;
                return std::fmin(0.8 * h / scene.get(keys::fluid::sound_speed),
                                 0.125 * h * h / scene.get(keys::fluid::viscosity));
            },
        .add_forces = add_fluid_forces,
        .memory = [](const Scene&) { return 4.0; },
        .kernels = fluid_kernels(),
        .reads_velocities = true,
        .flows = true,
        .colors = {"density", "pressure"},
        .describe = [](const Scene& scene, ModelTraits& traits) { traits.spacing = scene.get(keys::fluid::spacing); }};
}

} // namespace nanscope
