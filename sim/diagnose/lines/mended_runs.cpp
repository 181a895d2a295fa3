#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/text/mending.h"
#include "sim/diagnose/wording.h"
#include "sim/diagnose/workload.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

constexpr Budget mended_run_budget{.times_the_run = 5, .least = 3e9, .most = 20e9};
/// The mended run must hold so many times as long as the run did, and for so many steps more.
constexpr std::int64_t mended_lifetimes = 3, mended_margin = 100;

bool holds_when_mended(Investigation& investigation, const OddLine& odd, std::int64_t steps) {
    const std::unique_ptr<Engine> engine = engine_with_mending(investigation, investigation.final_setup(), odd);
    if (!engine)
        return false;
    advance_in_batches(steps, investigation.progress,
                       [&](std::int64_t batch) { return std::ssize(engine->advance(batch)); });
    return !engine->fault();
}

} // namespace

void find_odd_line(Investigation& investigation, Cause& cause) {
    // A run that was altered on its way might hold from its start even as it is.
    if (!investigation.given.fault || !investigation.given.recording.changes.empty() ||
        mendings_to_try(investigation).empty() || investigation.run().first_step() > 0)
        return;
    const std::int64_t steps = mended_lifetimes * investigation.given.step + mended_margin;
    const double work = investigation.workload().plain;
    for (const OddLine& odd : mendings_to_try(investigation)) {
        if (odd.where == cause.where)
            return;
        // Without its gravity any run holds.
        if (odd.kind == OddLine::Kind::OtherValue)
            continue;
        if (steps > steps_within(mended_run_budget.for_run(work, investigation.given.step), work)) {
            investigation.explanation.notes.push_back(odd_line_text(investigation, odd) +
                                                      " The run is too long to try that.");
            return;
        }
        if (!holds_when_mended(investigation, odd, steps))
            continue;
        const std::string sentences =
            fmt::format("{} With that change, the run holds until step {}, where the test ends.",
                        odd_line_text(investigation, odd), with_commas(steps));
        // These two name nothing that is wrong in the kernels.
        if (cause.kind == CauseClass::Unknown || cause.kind == CauseClass::TimeStep)
            cause = {.kind = odd.effect, .step = cause.step, .particles = cause.particles, .summary = sentences};
        else
            cause.summary += ' ' + sentences;
        std::erase(cause.other_suspects, odd.where);
        if (cause.where.line > 0)
            cause.other_suspects.insert(cause.other_suspects.begin(), cause.where);
        cause.where = odd.where;
        cause.expression = odd.found;
        cause.operands.clear();
        cause.advice =
            fmt::format(fmt::runtime(odd.kind == OddLine::Kind::Idiom ? "Correct {}."
                                                                      : "Make {} like the code for the other axes."),
                        line_text(investigation, odd.where));
        investigation.trials.push_back({odd.where, likely_slip});
        std::erase_if(investigation.explanation.findings,
                      [&](const Cause& finding) { return finding.where == odd.where; });
        return;
    }
}

} // namespace nanscope
