#include "app/cli/bench/benchmarks.h"
#include "app/cli/bench/workloads.h"
#include "app/cli/terminal.h"
#include "sim/api/start_run.h"
#include "sim/base/batch_sizer.h"
#include "sim/base/clock.h"
#include "sim/device/context.h"
#include "sim/engine/state.h"
#include "sim/io/scene_file.h"
#include "sim/models/models.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace nanscope {

namespace {

/// Steps to the state that is to be timed, and returns how many steps take about half a second.
std::int64_t warm_up(Timeline& run, const Workload& workload) {
    BatchSizer batch(0.5);
    bool is_sized = false;
    while (!(is_sized && workload.is_ready(run.engine().sample())) && !run.engine().fault() && !was_interrupted()) {
        const std::int64_t steps = batch.steps();
        batch.learn(steps, timed_steps(run, steps));
        is_sized = batch.steps() < 2 * steps;
    }
    return batch.steps();
}

Measurement measure(const Workload& workload, Timeline& run, std::optional<std::int64_t> wanted_steps) {

    const std::int64_t usual_steps = warm_up(run, workload),
                       steps = std::max<std::int64_t>(1, wanted_steps.value_or(usual_steps));
    const Engine& engine = run.engine();
    const Sample before = engine.sample();
    Measurement result{.name = workload.name, .particles = engine.count(), .unit = "particle-steps/s"};
    for (int repeat = 0; repeat < repeat_count && !engine.fault() && !was_interrupted(); ++repeat)
        result.repeats.push_back(static_cast<double>(engine.count()) * static_cast<double>(steps) /
                                 timed_steps(run, steps));

    const std::optional<Fault>& fault = engine.fault();
    const Workload::Verdict verdict =
        fault ? Workload::Verdict{false, fmt::format("fault at step {}: {}", fault->step, what_happened(*fault))}
              : workload.judge(engine, before);
    result.sound = verdict.sound;
    result.note = verdict.note;
    if (fault)
        result.repeats.clear();
    else
        log_profile(run, std::min<std::int64_t>(steps, 2000));
    return result;
}

} // namespace

void log_profile(Timeline& run, std::int64_t steps) {
    if (!spdlog::should_log(spdlog::level::debug))
        return;
    std::string line;
    for (const auto& [kernel, seconds] : run.engine().state().queue().profile([&] { run.advance(steps); }))
        line += fmt::format(" {} {:.1f},", kernel, 1e6 * seconds / static_cast<double>(steps));
    spdlog::debug("microseconds a step:{}", line.substr(0, line.size() - 1));
}

Measurements measure_stepping(const std::string& name, const Options& options, const Device& device) {
    const Workload& workload = Workload::named(name);
    const auto context = std::make_shared<Context>(device);
    Measurements results;
    for (const Scene& scene : workload.scenes(options, device)) {
        if (was_interrupted())
            break;
        const auto run = start_timeline(context, Opening(scene));
        catch_interrupts();
        Measurement& result = results.emplace_back(measure(workload, *run, options.steps));
        const auto count = static_cast<double>(result.particles);
        if (name == "gravity") {
            result.unit = "TFLOP/s";
            for (double& rate : result.repeats)
                rate *= 20 * count / 1e12;
        } else if (name == "melt-huge") {
            results.push_back(
                {name,
                 result.particles,
                 "bytes/particle",
                 {static_cast<double>(context->allocated_bytes()) / count},
                 fmt::format("on the device; {:.0f} of them are history", run->checkpoints().bytes() / count)});
        }
    }
    return results;
}

Measurements measure_watching(const std::string& name, const Options& options, const Device& device) {
    const Workload& workload = Workload::named("melt");
    const auto context = std::make_shared<Context>(device);
    const auto watched = start_timeline(context, Opening(workload.scenes(options, device).back()));
    Setup setup = *watched->setup();
    setup.is_unwatched = true;
    Timeline bare(context, std::move(setup), Timeline::Keep::Nothing);
    catch_interrupts();
    const std::int64_t steps = warm_up(*watched, workload);
    bare.advance(watched->step());
    Measurement result{.name = name, .particles = bare.engine().count(), .unit = "% more time"};
    for (int repeat = 0; repeat < repeat_count && !was_interrupted(); ++repeat)
        result.repeats.push_back(100 * (timed_steps(*watched, steps) / timed_steps(bare, steps) - 1));
    result.sound = !watched->engine().fault() &&
                   state_hash(bare.engine().particles()) == state_hash(watched->engine().particles());
    result.note = "than with no tests, statistics or checkpoints, for the same bits";
    return {result};
}

Measurements measure_giant(const std::string& name, const Options& options, const Device& device) {
    // The giant starts just within the bed, and sinks in.
    const std::string bed = R"(dt = 0.001
gravity = [0, -0.05, 0]
box.size = [52, 104, 52]
[granular]
[[particles]]
count = 128000
layout = "grid"
radius = 0.5
region_hi = [1, 0.5, 1]
temperature = 0.1
)";
    const std::string giant =
        "[[particles]]\npositions = [[0, 15, 0]]\nvelocities = [[0, -1, 0]]\nradius = 15\nmass = 27000";
    const auto plain_context = std::make_shared<Context>(device), giants_context = std::make_shared<Context>(device);
    const auto plain = start_run(plain_context, parse_scene(scene_schema(), bed, "bed.toml"), {.quiet = true});
    const auto with_giant =
        start_run(giants_context, parse_scene(scene_schema(), bed + giant, "giant.toml"), {.quiet = true});
    catch_interrupts();
    const std::int64_t steps = std::max<std::int64_t>(1, options.steps.value_or(device.is_cpu() ? 50 : 1000));
    plain->advance(steps);
    with_giant->advance(steps);
    const Sample before = with_giant->sample();
    Measurement time{name, with_giant->count(), "times the time"};
    for (int repeat = 0; repeat < repeat_count && !was_interrupted(); ++repeat) {
        const double seconds = timed_steps(*with_giant, steps);
        time.repeats.push_back(seconds / timed_steps(*plain, steps));
    }
    const double speed = -with_giant->particles().velocities.back().y;
    const double free_speed = 1 + 0.05 * with_giant->sample().time;
    time.sound = !plain->fault() && !with_giant->fault() && with_giant->sample().total_energy < before.total_energy &&
                 speed < free_speed;
    time.note = fmt::format("the bed has slowed the giant to {:.3g} from {:.3g}", speed, free_speed);
    const auto bytes = [](const Context& context) { return static_cast<double>(context.allocated_bytes()); };
    return {time, {name, time.particles, "times the memory", {bytes(*giants_context) / bytes(*plain_context)}}};
}

} // namespace nanscope
