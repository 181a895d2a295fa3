#include "app/cli/benchmarks.h"
#include "app/cli/terminal.h"
#include "app/control/rate_meter.h"
#include "app/control/start_run.h"
#include "sim/device/context.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace nanscope {
namespace {

/// Long enough for the crystal of `melt` to have melted.
constexpr std::int64_t warm_up_steps = 300;

std::vector<std::int64_t> usual_counts(const std::string& scene_name, const Device& device) {
    if (scene_name == "melt")
        return device.is_cpu() ? std::vector<std::int64_t>{4000, 32000}
                               : std::vector<std::int64_t>{4000, 32000, 1048576};
    return {device.is_cpu() ? 262144 : 4194304};
}

Measurement measure(const std::string& name, Engine& engine, std::optional<std::int64_t> wanted_steps) {
    double step_seconds = 0;
    for (std::int64_t done = 0; done < warm_up_steps && !was_interrupted(); done += 50)
        step_seconds = timed_steps(engine, 50) / 50;
    const std::int64_t steps =
        std::max<std::int64_t>(1, wanted_steps.value_or(std::llround(std::clamp(0.5 / step_seconds, 40.0, 20000.0))));

    const Sample before = engine.sample();
    Measurement result{.name = name, .particles = engine.count(), .unit = "particle-steps/s"};
    for (int repeat = 0; repeat < repeat_count && !engine.fault() && !was_interrupted(); ++repeat)
        result.repeats.push_back(static_cast<double>(engine.count()) * static_cast<double>(steps) /
                                 timed_steps(engine, steps));

    const double drift = std::abs(engine.sample().total_energy - before.total_energy) /
                         (before.kinetic_energy + std::abs(before.potential_energy));
    const std::optional<Fault>& fault = engine.fault();
    result.sound = !fault && drift < 0.01;
    result.note = fault ? fmt::format("fault at step {}: {}", fault->step, what_happened(*fault))
                        : fmt::format("energy changed by {:.0e} in {} steps", drift, engine.step() - before.step);
    if (fault)
        result.repeats.clear();
    return result;
}

} // namespace

double timed_steps(Engine& engine, std::int64_t steps) {
    const Clock::time_point start = Clock::now();
    engine.advance(steps);
    return seconds_since(start);
}

Measurements measure_stepping(const std::string& scene_name, const Options& options, const Device& device) {
    const auto context = std::make_shared<Context>(device);
    Measurements results;
    for (const std::int64_t count : usual_counts(scene_name, device)) {
        Scene scene = load_scene(scene_schema(), scene_name, options.assignments);
        const bool count_is_set = scene.origin("particles.0.count").file.empty();
        if (!count_is_set)
            scene.set("particles.0.count", count);
        const auto engine = start_run(context, scene);
        catch_interrupts();
        results.push_back(measure(scene_name, *engine, options.steps));
        if (count_is_set || was_interrupted())
            break;
    }
    return results;
}

} // namespace nanscope
