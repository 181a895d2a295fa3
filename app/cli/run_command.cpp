#include "app/cli/run_outputs.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "app/control/rate_meter.h"
#include "app/control/start_run.h"
#include "sim/device/context.h"
#include "sim/engine/batch_sizer.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

namespace nanscope {
namespace {

RunTotals run_steps(Engine& engine, RunOutputs& outputs, std::int64_t steps) {
    RunTotals totals;
    totals.add(engine.sample());
    outputs.record({engine.sample()});
    ProgressBar progress(steps);
    BatchSizer batch(0.1);
    while (engine.step() < steps && !engine.fault() && !(totals.interrupted = was_interrupted())) {
        const Clock::time_point start = Clock::now();
        const std::vector<Sample> samples =
            engine.advance(std::min({batch.steps(), steps - engine.step(), outputs.steps_until_frame()}));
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

} // namespace

int run_command(const Options& options) {
    RunOutputs::check(options);
    Scene scene = load_scene(scene_schema(), options.input, options.assignments);
    if (options.steps)
        scene.set("steps", *options.steps);
    const auto engine = start_run(std::make_shared<Context>(choose_device(all_devices(), options.device)), scene);

    catch_interrupts();
    RunOutputs outputs(options, *engine);
    const RunTotals totals = run_steps(*engine, outputs, scene.integer("steps"));
    const Particles final_state = engine->particles();
    outputs.finish(final_state);
    print((options.json ? run_report_json : run_report_text)(*engine, totals, state_hash(final_state)));
    return engine->fault() ? exit_fault : totals.interrupted ? exit_interrupted : exit_healthy;
}

} // namespace nanscope
