#include "app/cli/bench/workloads.h"

#include "app/cli/bench/force_checks.h"
#include "sim/base/text.h"
#include "sim/device/device.h"
#include "sim/io/input.h"
#include "sim/models/gravity_errors.h"
#include "sim/models/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

using Verdict = Workload::Verdict;

double energy_gain(const Engine& engine, const Sample& before) {
    return (engine.sample().total_energy - before.total_energy) /
           (before.kinetic_energy + std::abs(before.potential_energy));
}

Verdict keeps_energy(const Engine& engine, const Sample& before) {
    const double drift = std::abs(energy_gain(engine, before));
    return {drift < 0.01, fmt::format("energy changed by {:.0e} in {} steps", drift, engine.step() - before.step)};
}

Verdict gains_no_energy(const Engine& engine, const Sample& before) {
    const double gain = energy_gain(engine, before);
    return {gain < 1e-5, fmt::format("energy changed by {:+.0e} in {} steps; rms speed {:.2g}", gain,
                                     engine.step() - before.step, engine.sample().rms_speed)};
}

Verdict with_forces(const Verdict& energy, const ForceTally& tally) {
    return {energy.sound && tally.checked > 0 && tally.wrong == 0,
            fmt::format("{}; {} of {} forces match a sum on the host", energy.note,
                        with_commas(tally.checked - tally.wrong), with_commas(tally.checked))};
}

Verdict misses_no_pair(const Engine& engine, const Sample& before) {
    return with_forces(keeps_energy(engine, before), check_lennard_jones(engine));
}

/// A heat bath keeps no energy.
Verdict misses_no_pair_in_a_bath(const Engine& engine, const Sample&) {
    const double wanted = engine.ramped_scene().number("langevin.temperature"), found = engine.sample().temperature;
    return with_forces(
        {std::abs(found / wanted - 1) < 0.1, fmt::format("at {:.3g} in a bath of {:.3g}", found, wanted)},
        check_lennard_jones(engine));
}

Verdict obeys_newton(const Engine& engine, const Sample& before) {
    return with_forces(keeps_energy(engine, before), check_gravity(engine));
}

Verdict is_near_newton(const Engine& engine, const Sample& before) {
    const Verdict verdict = keeps_energy(engine, before);
    const GravityErrors errors = gravity_errors(engine.particles(), engine.scene().number("self_gravity.g"),
                                                engine.scene().number("self_gravity.softening"), 500);
    return {verdict.sound && errors.median < 1e-3 && errors.of_99_percent < 1e-2,
            fmt::format("{}; force error {:.3f}% in the median, and under {:.2f}% for 99% of a sample", verdict.note,
                        100 * errors.median, 100 * errors.of_99_percent)};
}

bool has_melted(const Sample& now) {
    return now.step >= 300;
}

bool has_started(const Sample& now) {
    return now.step > 0;
}

} // namespace

const Workload& Workload::named(std::string_view name) {
    static const std::vector<Workload> all{
        {"melt", {"melt"}, {4000, 32000, 1 << 20}, {4000, 32000}, has_melted, misses_no_pair},
        {"melt-huge", {"melt"}, {100'000'000}, {1 << 20}, has_melted, misses_no_pair},
        {"melt-double", {"melt", "precision=double"}, {1 << 20}, {32000}, has_melted, misses_no_pair},
        // At a steady temperature, so that every repeat does the same work.
        {"glass",
         {"glass", "ramp.cooling.to=2.0"},
         {1 << 20},
         {16384},
         [](const Sample& now) { return now.step >= 1000; },
         misses_no_pair_in_a_bath},
        // Points, as it takes minutes to place so many spheres apart.
        {"gas", {"gas", "particles.0.radius=0"}, {64'000'000}, {1 << 18}, has_started, keeps_energy},
        {"sand",
         {"sand", "box.shape=[8, 1, 8]", "box.density=0.6", "particles.0.region_hi=[1, 1, 1]"},
         {1'000'000},
         {4000},
         [](const Sample& now) { return now.step >= 20'000 || (now.step >= 1000 && now.rms_speed < 0.01); },
         gains_no_energy},
        {"dam-break",
         {"dam-break", "fluid.sound_speed=60", "dt=0.00023"},
         {1'000'000},
         {2600},
         [](const Sample& now) { return now.time > 0.4; },
         gains_no_energy},
        // The bulge has 200 more.
        {"gravity", {"galaxy"}, {(1 << 19) - 200}, {(1 << 13) - 200}, has_started, obeys_newton},
        {"tree",
         {"galaxy", "self_gravity.method=tree"},
         {(1 << 20) - 200},
         {(1 << 15) - 200},
         has_started,
         is_near_newton},
        {"tree-huge",
         {"galaxy", "self_gravity.method=tree"},
         {(1 << 22) - 200, (1 << 24) - 200},
         {(1 << 18) - 200, (1 << 20) - 200},
         has_started,
         is_near_newton}};
    return *std::ranges::find(all, name, &Workload::name);
}

std::vector<Scene> Workload::scenes(const Options& options, const Device& device) const {
    std::vector<Scene> found;
    for (const std::int64_t count : device.is_cpu() ? cpu_counts : gpu_counts) {
        // A small card gets a smaller gas rather than a refusal.
        const auto fitting = name == "gas" ? std::min(count, static_cast<std::int64_t>(device.memory / 1000)) : count;
        Texts assignments(scene.begin() + 1, scene.end());
        assignments.push_back(fmt::format("particles.0.count={}", fitting));
        assignments.insert(assignments.end(), options.assignments.begin(), options.assignments.end());
        Scene next = load_scene(scene_schema(), scene[0], assignments);
        if (found.empty() || found.back().get(keys::group::count.of(0)) != next.get(keys::group::count.of(0)))
            found.push_back(std::move(next));
    }
    return found;
}

} // namespace nanscope
