#include "app/cli/run_outputs.h"
#include "app/cli/run_report.h"
#include "app/cli/terminal.h"
#include "sim/api/start_run.h"
#include "sim/base/batch_sizer.h"
#include "sim/base/clock.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/device/context.h"
#include "sim/io/input.h"
#include "sim/models/models.h"
#include "sim/records/program_feed.h"
#include "sim/records/program_recording.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <string>
#include <thread>

namespace nanscope {
namespace {

const Clock::time_point program_start = Clock::now();

RunTotals run_steps(Timeline& timeline, RunOutputs& outputs, std::int64_t steps, std::optional<double> time_limit) {
    RunTotals totals;
    totals.sums = timeline.history().sums_until(timeline.step());
    if (totals.sums.count == 0) {
        totals.sums = {};
        totals.sums.add(timeline.engine().sample());
    }
    outputs.record({timeline.setup()->with_logged(timeline.engine().sample())});
    FirstPrintouts printouts;
    if (timeline.step() > 0)
        printouts.begin_after(timeline.step());
    const auto pass_on_printouts = [&] {
        // With --json, this stream leads to standard error.
        for (const Printout& printout : printouts.among(timeline.engine().take_printouts()))
            std::fwrite(printout.text.data(), 1, printout.text.size(), stdout);
        std::fflush(stdout);
    };
    pass_on_printouts();
    ProgressBar progress(steps);
    BatchSizer batch(0.1);
    while (timeline.step() < steps && !timeline.engine().fault() && outputs.failures().empty() &&
           !(totals.interrupted = was_interrupted())) {
        if ((totals.out_of_time = seconds_since(program_start) > time_limit.value_or(HUGE_VAL)))
            break;
        const Clock::time_point start = Clock::now();
        const std::vector<Sample> samples =
            timeline.advance(std::min({batch.steps(), steps - timeline.step(), outputs.steps_until_frame()}));
        pass_on_printouts();
        if (samples.empty() && timeline.abilities().can_run_dry) {
            if (!timeline.expects_more())
                break;
            std::this_thread::sleep_until(start + std::chrono::milliseconds(200));
            totals.seconds += timeline.abilities().shows_every_step ? seconds_since(start) : 0;
            continue;
        }
        const double seconds = seconds_since(start);
        batch.learn(std::ssize(samples), seconds);
        totals.seconds += seconds;
        totals.steps += std::ssize(samples);
        for (const Sample& sample : samples)
            totals.sums.add(sample);
        outputs.record(samples);
        if (!timeline.abilities().can_run_dry)
            progress.show(timeline.step());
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
        spdlog::warn("the diagnosis was interrupted, so no cause has been ruled out");
        return std::nullopt;
    }
}

std::string failure_text(const RunOutputs& outputs, const Options& options) {
    std::string text = join(outputs.failures(), "; ");
    if (const std::optional<std::int64_t> step = outputs.saved_step(); step && !text.empty())
        text += fmt::format(". The run is saved in {} at step {}", options.save, with_commas(*step));
    return text;
}

/// Empty unless an attached program has just failed by itself.
std::string program_failure(const Setup& setup) {
    const int status = setup.feed ? setup.program->exit_status.value_or(0) : 0;
    // A CUDA program outlives a kernel that crashes, and may never look at the errors.
    if (status == 0)
        return setup.feed && setup.program->has_crashed ? "one of the program's kernels crashed" : "";
    return status > 128 && status - 128 < NSIG
               ? fmt::format("the program was killed by signal {} ({})", status - 128, strsignal(status - 128))
               : fmt::format("the program ended with status {}", status);
}

int run_and_report(const Options& options, bool explains) {
    survive_failed_writes();
    RunOutputs::check(options);
    Texts assignments = options.assignments;
    if (options.steps)
        assignments.push_back(fmt::format("steps={}", *options.steps));
    const Opening opening = open_input_of(options, assignments);
    const bool rewinds = explains || !options.reproducer.empty();
    const auto timeline =
        start_timeline(open_context(choose_device(all_devices(), options.device), opening.scene), opening,
                       {.may_only_show = options.steps ? options.steps == 0 : !options.screenshot.empty(),
                        .keep = rewinds ? Timeline::Keep::Checkpoints : Timeline::Keep::Nothing});
    catch_interrupts();

    const Texts early_warnings = timeline->warnings();
    const std::int64_t further = timeline->abilities().can_run_dry && !opening.scene.has(keys::steps)
                                     ? INT64_MAX
                                     : opening.scene.get(keys::steps);
    const std::int64_t last_step = options.until.value_or(timeline->step() + std::min(further, INT64_MAX / 2));
    RunOutputs outputs(options, opening, *timeline, last_step);
    RunTotals totals = run_steps(*timeline, outputs, last_step, options.time_limit);
    const bool was_cut_short =
        totals.interrupted || totals.out_of_time || (!outputs.failures().empty() && !timeline->engine().fault());
    outputs.finish();
    if (ProgramFeed* program = timeline->setup()->feed.get())
        program->end();
    for (const std::string& warning : timeline->warnings())
        if (std::ranges::count(early_warnings, warning) == 0)
            spdlog::warn("{}", warning);
    const std::string hash = state_hash(timeline->engine().particles());

    const bool has_fault = timeline->engine().fault().has_value();
    const Case ended = Case::of(*timeline, last_step);
    const std::optional<Explanation> explanation = explains && !was_cut_short ? diagnose(ended, totals) : std::nullopt;
    outputs.write_findings(ended, explanation.value_or(Explanation()));

    totals.notes = outputs.notes();
    if (totals.sums.first_step > 0)
        totals.notes.push_back(
            fmt::format("the averages begin at step {}, as the saved run does not hold the sums of the steps before",
                        with_commas(totals.sums.first_step)));
    totals.program_failure = was_interrupted() ? "" : program_failure(*timeline->setup());
    // A fault accounts for a program's failure, and Ctrl-C has reached the program too.
    const bool is_accounted_for = has_fault || (explanation && explanation->cause) ||
                                  (totals.interrupted |= was_interrupted() && !options.program.empty());
    const auto failure = [&] {
        const std::string of_outputs = failure_text(outputs, options);
        return of_outputs.empty() && !is_accounted_for ? totals.program_failure : of_outputs;
    };
    // The report is made before the reproducer rewinds the run, and printed after, as printing may fail too.
    const auto report = [&] {
        totals.failure = failure();
        return (options.json ? run_report_json : run_report_text)(*timeline, totals, hash, explanation);
    };
    std::string text = report();
    outputs.write_reproducer();
    if (totals.failure != failure())
        text = report();
    if (!totals.failure.empty())
        spdlog::error("{}", totals.failure);
    print(text);
    return !totals.failure.empty()                            ? exit_machine_failed
           : has_fault || (explanation && explanation->cause) ? exit_fault
           : totals.interrupted                               ? exit_interrupted
                                                              : exit_healthy;
}

} // namespace

int run_command(const Options& options) {
    return run_and_report(options, false);
}

int explain_command(const Options& options) {
    try {
        return run_and_report(options, true);
    } catch (const DriverCrash& crash) {
        if (!crash.ran_unguarded || !options.program.empty())
            throw;
        spdlog::warn("{}. Starting again with guards", crash.what());
    }
    Options guarded = options;
    guarded.assignments.emplace_back("kernel.guards=true");
    return run_and_report(guarded, true);
}

} // namespace nanscope
