#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/wording.h"
#include "sim/diagnose/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace nanscope {

namespace {

constexpr Budget cure_search_budget{.times_the_run = 100, .least = 4e9, .most = 10e9};
/// With the change, the run must hold so many times as long as it did, and for so many steps more.
constexpr std::int64_t cured_lifetimes = 3, cured_margin = 100;

bool take_line_of_a_law(Investigation& investigation, Cause& cause) {
    for (const Cause& finding : investigation.explanation.findings)
        if (finding.where.line > 0 && (finding.kind == CauseClass::Symmetry || finding.kind == CauseClass::Momentum)) {
            cause.where = finding.where;
            cause.expression = finding.expression;
            cause.operands = finding.operands;
            cause.other_suspects = finding.other_suspects;
            cause.summary +=
                fmt::format(" A law is broken on {}, as the findings say.", line_text(investigation, cause.where));
            return true;
        }
    return false;
}

/// The sums that the first offender evaluates at any time.
std::vector<TraceRecord> sums_of_the_offender(Investigation& investigation, TracedReplay& replay, std::int64_t first) {
    const Fault& fault = investigation.fault();
    std::vector<TraceRecord> sums =
        replay.run(first, fault.step, {.focus = investigation.index_of(fault.offenders[0].id)})
            .all(TraceEvent::Evaluation);
    std::erase_if(sums, [](const TraceRecord& seen) { return !suits(Alteration::Kind::OtherSign, seen.site); });
    return sums;
}

} // namespace

void find_cure(Investigation& investigation, Cause& cause) {
    if (cause.where.line > 0 || (cause.kind != CauseClass::Unknown && cause.kind != CauseClass::Boundary) ||
        !investigation.given.fault || investigation.fault().offenders.empty() ||
        !investigation.abilities().can_be_varied || take_line_of_a_law(investigation, cause) ||
        !investigation.kernel_replay())
        return;
    investigation.report("Trying changes of sign");
    TracedReplay& replay = *investigation.replay();
    const Workload& load = investigation.workload();
    const std::int64_t first = std::max<std::int64_t>(0, replay.earliest()),
                       lifetime = investigation.fault().step - first,
                       end = first + cured_lifetimes * lifetime + cured_margin;
    std::int64_t steps_left = steps_within(cure_search_budget.for_run(load.plain, lifetime), load.traced) - lifetime;
    std::vector<Repair> cures;
    bool is_cut_short = steps_left < end - first;
    for (const TraceRecord& sum : is_cut_short || lifetime <= 0 ? std::vector<TraceRecord>()
                                                                : sums_of_the_offender(investigation, replay, first)) {
        if ((is_cut_short = steps_left < end - first))
            break;
        const Alteration alteration{sum.site_number, Alteration::Kind::OtherSign};
        const TracedReplay::Pass pass = replay.run(first, end, {.alteration = alteration});
        steps_left -= pass.reached() - first;
        if (!pass.fault)
            cures.push_back({sum, alteration, std::ranges::max(pass.samples, {}, &Sample::max_speed).max_speed});
    }
    if (is_cut_short)
        investigation.explanation.notes.emplace_back(
            "The search for a wrong sign was cut short; with fewer particles or steps it gets further.");
    std::ranges::stable_sort(cures, {}, &Repair::side_effect);
    if (cures.empty())
        return;
    const std::vector<Location> earlier_suspects = std::exchange(cause.other_suspects, {});
    cause.summary += blame_repairs(
        investigation, cures, fmt::format("the run holds until step {}, where the test ends", with_commas(end)), cause);
    // With nothing else known, a change that spoils a force may hold the particles by chance.
    if (cause.kind == CauseClass::Unknown) {
        cause.other_suspects.insert(cause.other_suspects.begin(), std::exchange(cause.where, {}));
        cause.expression.clear();
        cause.operands.clear();
        cause.chain.clear();
        cause.summary += " That may only hide the bug.";
    }
    cause.other_suspects.insert(cause.other_suspects.begin(), earlier_suspects.begin(), earlier_suspects.end());
}

} // namespace nanscope
