#include "app/cli/run_outputs.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "app/control/rate_meter.h"
#include "app/control/start_run.h"
#include "sim/device/context.h"
#include "sim/engine/batch_sizer.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

#include <fmt/core.h>

namespace nanscope {
namespace {

RunTotals run_steps(Timeline& timeline, RunOutputs& outputs, std::int64_t steps) {
    const Engine& engine = timeline.engine();
    RunTotals totals;
    totals.add(engine.sample());
    outputs.record({engine.sample()});
    ProgressBar progress(steps);
    BatchSizer batch(0.1);
    while (engine.step() < steps && !engine.fault() && !(totals.interrupted = was_interrupted())) {
        const Clock::time_point start = Clock::now();
        const std::vector<Sample> samples =
            timeline.advance(std::min({batch.steps(), steps - engine.step(), outputs.steps_until_frame()}));
        const double seconds = seconds_since(start);
        batch.learn(std::ssize(samples), seconds);
        totals.seconds += seconds;
        for (const Sample& sample : samples)
            totals.add(sample);
        outputs.record(samples);
        progress.show(engine.step());
    }
    return totals;
}

/// Nothing if it is interrupted.
std::optional<Explanation> diagnose(const Case& run, RunTotals& totals) {
    StatusLine line;
    try {
        return explain(run, line.progress());
    } catch (const Cancelled&) {
        totals.interrupted = true;
        return std::nullopt;
    }
}

int run_and_report(const Options& options, bool explains) {
    RunOutputs::check(options);
    Texts assignments = options.assignments;
    if (options.steps)
        assignments.push_back(fmt::format("steps={}", *options.steps));
    const Opening opening = read_input(options.input, assignments);
    const bool rewinds = explains || !options.reproducer.empty();
    const auto timeline =
        start_timeline(std::make_shared<Context>(choose_device(all_devices(), options.device)), opening,
                       {.keep = rewinds ? Timeline::Keep::Checkpoints : Timeline::Keep::Nothing});
    catch_interrupts();

    const std::int64_t last_step = timeline->step() + std::min(opening.scene.integer("steps"), INT64_MAX / 2);
    RunOutputs outputs(options, *timeline, last_step);
    RunTotals totals = run_steps(*timeline, outputs, last_step);
    const Particles final_state = timeline->engine().particles();
    outputs.finish(final_state);
    const Case ended = Case::of(*timeline, last_step);
    const std::optional<Explanation> explanation =
        explains && !totals.interrupted ? diagnose(ended, totals) : std::nullopt;
    outputs.write_findings(ended, explanation.value_or(Explanation()));

    print((options.json ? run_report_json : run_report_text)(*timeline, totals, state_hash(final_state), explanation));
    outputs.write_reproducer();
    return ended.fault || (explanation && explanation->cause) ? exit_fault
           : totals.interrupted                               ? exit_interrupted
                                                              : exit_healthy;
}

} // namespace

int run_command(const Options& options) {
    return run_and_report(options, false);
}

int explain_command(const Options& options) {
    return run_and_report(options, true);
}

} // namespace nanscope
