#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/wording.h"
#include "sim/diagnose/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace nanscope {

namespace {

/// Every step's particles come to the host.
constexpr double flip_scan_work = 1e9, work_per_scanned_step = 2e5, work_per_scanned_particle = 200;
/// So many reversals in a row are no bounce.
constexpr int telling_flips = 6;
/// A particle is at a face if it is within so many of its radii and of its steps.
constexpr double reach_of_a_wall = 2;

constexpr std::int64_t readings_of_flips = 50;

struct Flip {
    std::int64_t step = 0;
    std::size_t index = 0;
    int axis = 0;
    double before = 0, after = 0;
};

/// The first time that a particle which is leaving a wall is turned back into it, within a run of reversals.
std::optional<Flip> first_caught(Investigation& investigation, const StepRange& steps,
                                 std::vector<PlotPoint>& longest_runs) {
    const Box& box = investigation.setup().box;
    const double dt = investigation.scene.get(keys::dt);
    Particles before = investigation.particles_at(steps.first);
    std::vector<std::array<int, 3>> flips(before.size());
    for (std::int64_t step = steps.first + 1; step <= steps.last; ++step) {
        Particles after = investigation.particles_at(step);
        if (longest_runs.empty() || step >= longest_runs.back().step + (steps.last - steps.first) / readings_of_flips)
            longest_runs.push_back({step, 0});
        for (std::size_t i = 0; i < flips.size(); ++i)
            for (int axis = 0; axis < 3; ++axis) {
                const double old = before.velocities[i][axis], now = after.velocities[i][axis],
                             offset = after.positions[i][axis] - box.centre()[axis];
                // A periodic face turns nothing round, though noise may.
                const bool is_at_face =
                    !box.is(axis, Boundary::Periodic) &&
                    box.size()[axis] / 2 - std::abs(offset) < reach_of_a_wall * (after.radii[i] + std::abs(old) * dt);
                int& count = flips[i].at(static_cast<std::size_t>(axis));
                count = is_at_face && old * now < 0 ? count + 1 : 0;
                longest_runs.back().value = std::max<double>(longest_runs.back().value, count);
                if (count >= telling_flips && now * offset > 0)
                    return Flip{step, i, axis, old, now};
            }
        before = std::move(after);
    }
    return std::nullopt;
}

Cause describe_flip(Investigation& investigation, const Flip& flip) {
    Cause cause{.kind = CauseClass::Boundary, .step = flip.step, .particles = investigation.ids_of({flip.index})};
    std::vector<TraceRecord> sources;
    if (TracedReplay* replay = investigation.replay(); replay && flip.step > replay->earliest())
        sources = replay->run_step(flip.step, {.focus = flip.index, .tapes = true}).tape;
    std::erase_if(sources, [&](const TraceRecord& seen) { return std::ranges::count(seen.result, flip.after) == 0; });
    sources.resize(std::min<std::size_t>(1, sources.size()));
    blame_first(investigation, sources, cause);
    cause.summary =
        fmt::format("Particle {} is caught in a wall: its velocity along {} is reversed in step after step. In step {} "
                    "it is leaving at {:.4g}, and {} turns it back at {:.4g}.",
                    cause.particles[0], "xyz"[flip.axis], with_commas(flip.step), flip.before,
                    sources.empty() ? "the wall" : operation_text(investigation, sources[0].site), flip.after);
    cause.advice = "Reverse only a velocity that points into the wall, or put the particle back inside.";
    return cause;
}

Detection look_for_caught_particle(Investigation& investigation) {
    const double per_step = investigation.workload().plain + work_per_scanned_step +
                            work_per_scanned_particle * static_cast<double>(investigation.setup().particles.size());
    const std::int64_t first = investigation.run().first_step();
    const StepRange steps{first, std::min(investigation.given.step, first + steps_within(flip_scan_work, per_step))};
    std::vector<PlotPoint> readings;
    const std::optional<Flip> flip = first_caught(investigation, steps, readings);
    const std::string detail =
        fmt::format("No particle was turned round at a face in step after step, in {}.", steps_text(steps));
    Detection detection = flip ? Detection::finding(describe_flip(investigation, *flip))
                          : steps.last == investigation.given.step
                              ? Detection::clear(detail)
                              : Detection::partial(detail + " The work allowed for the search ends there.");
    detection.steps = steps;
    detection.readings = std::move(readings);
    return detection;
}

} // namespace

Detector caught_in_wall_detector() {
    return {.name = "caught_in_wall",
            .title = "A particle that is caught in a wall",
            .needs = {.symptoms = {Symptom::NoFault}, .kernels = true, .particles = true},
            .law = Law{"A wall turns a particle round once", "reversals in a row"},
            .look = look_for_caught_particle};
}

} // namespace nanscope
