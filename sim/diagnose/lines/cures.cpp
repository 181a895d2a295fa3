#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/ranking_of_lines.h"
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
/// For a fault that has its explanation already, and only may have a wrong sign behind it.
constexpr Budget brief_cure_budget{.times_the_run = 30, .least = 1e9, .most = 2e9};
/// With the change, the run must hold so many times as long as it did, and for so many steps more.
constexpr std::int64_t cured_lifetimes = 3, cured_margin = 100;

/// The findings are in order. An unknown cause becomes the first of them that may lead to a fault.
bool take_line_of_a_law(Investigation& investigation, Cause& cause, bool needs_a_trial) {
    using enum CauseClass;
    std::vector<Cause>& findings = investigation.explanation.findings;
    const auto law = std::ranges::find_if(findings, [](const Cause& finding) { return finding.where.line > 0; });
    if (law == findings.end() || law->step == 0 || (law->kind != Symmetry && law->kind != Momentum) ||
        (needs_a_trial && !is_borne_out(investigation, law->where)))
        return false;
    if (cause.kind == Unknown && law->kind == Symmetry) {
        cause = std::move(*law);
        findings.erase(law);
        return true;
    }
    cause.where = law->where;
    cause.expression = law->expression;
    cause.operands = law->operands;
    cause.other_suspects = law->other_suspects;
    cause.summary += fmt::format(" A law is broken on {}, as the findings say.", line_text(investigation, cause.where));
    return true;
}

/// The sums that the first offender evaluates at any time, and then its products, which stand in for a lost minus.
std::vector<Repair> signs_of_the_offender(Investigation& investigation, TracedReplay& replay, std::int64_t first) {
    const Fault& fault = investigation.fault();
    const std::vector<TraceRecord> operations =
        replay.run(first, fault.step, {.focus = investigation.index_of(fault.offenders[0].id)})
            .all(TraceEvent::Evaluation);
    std::vector<Repair> signs;
    for (const TraceRecord& seen : operations)
        if (suits(Alteration::Kind::OtherSign, seen.site))
            signs.push_back({seen, {seen.site_number, Alteration::Kind::OtherSign}});
    for (const TraceRecord& seen : operations)
        // A product of literals is a constant of the model.
        if (seen.site.operation == "*" && seen.site.expression.find('-') == std::string::npos &&
            seen.site.expression.find_first_not_of("0123456789.f*/() ") != std::string::npos)
            signs.push_back({seen, {seen.site_number, Alteration::Kind::Negate}});
    return signs;
}

/// Those with which the run holds until `end`, the calmest first.
std::vector<Repair> curing_signs(Investigation& investigation, const Budget& budget, std::int64_t first,
                                 std::int64_t end) {
    investigation.report("Trying changes of sign");
    TracedReplay& replay = *investigation.replay();
    const Workload& load = investigation.workload();
    const std::int64_t lifetime = investigation.fault().step - first;
    std::int64_t steps_left = steps_within(budget.for_run(load.plain, lifetime), load.traced) - lifetime;
    std::vector<Repair> cures;
    bool is_cut_short = steps_left < end - first;
    for (Repair& sign :
         is_cut_short || lifetime <= 0 ? std::vector<Repair>() : signs_of_the_offender(investigation, replay, first)) {
        if ((sign.alteration.kind == Alteration::Kind::Negate && !cures.empty()) ||
            (is_cut_short = steps_left < end - first))
            break;
        const TracedReplay::Pass pass = replay.run(first, end, {.alteration = sign.alteration});
        steps_left -= pass.reached() - first;
        sign.side_effect = std::ranges::max(pass.samples, {}, &Sample::max_speed).max_speed;
        if (!pass.fault)
            cures.push_back(std::move(sign));
    }
    if (is_cut_short)
        investigation.explanation.notes.emplace_back(
            "The search for a wrong sign was cut short; with fewer particles or steps it gets further.");
    drop_unusual(investigation, cures);
    std::ranges::stable_sort(cures, {}, &Repair::side_effect);
    return cures;
}

} // namespace

void find_cure(Investigation& investigation, Cause& cause) {
    using enum CauseClass;
    const bool lacks_a_line = cause.where.line == 0 && (cause.kind == Unknown || cause.kind == Boundary);
    const bool may_have_a_sign_behind =
        !is_borne_out(investigation, cause.where) &&
        (cause.kind == TimeStep || cause.kind == DomainError || cause.kind == Range || cause.kind == OutOfBounds);
    if (!(lacks_a_line || may_have_a_sign_behind) || !investigation.given.fault ||
        investigation.fault().offenders.empty() || !investigation.abilities().can_be_varied ||
        (lacks_a_line && take_line_of_a_law(investigation, cause, true)) || !investigation.kernel_replay())
        return;
    const std::int64_t first = std::max<std::int64_t>(0, investigation.replay()->earliest()),
                       end = first + cured_lifetimes * (investigation.fault().step - first) + cured_margin;
    const std::vector<Repair> cures =
        curing_signs(investigation, lacks_a_line ? cure_search_budget : brief_cure_budget, first, end);
    if (cures.empty()) {
        if (lacks_a_line)
            take_line_of_a_law(investigation, cause, false);
        return;
    }
    Cause cured;
    cause.summary += blame_repairs(
        investigation, cures, fmt::format("the run holds until step {}, where the test ends", with_commas(end)), cured);
    if (cause.kind == Boundary) {
        cause.where = cured.where;
        cause.expression = cured.expression;
        cause.operands = cured.operands;
        cause.chain = cured.chain;
    } else {
        // With nothing else known, a change that spoils a force may hold the particles by chance.
        cured.other_suspects.insert(cured.other_suspects.begin(), cured.where);
        cause.summary += " That may only hide the bug.";
    }
    for (const Location& where : cured.other_suspects)
        if (where != cause.where && std::ranges::count(cause.other_suspects, where) == 0)
            cause.other_suspects.push_back(where);
}

} // namespace nanscope
