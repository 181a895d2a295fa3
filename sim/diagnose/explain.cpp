#include "sim/diagnose/explain.h"

#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/ranking_of_lines.h"
#include "sim/diagnose/unknown_cause.h"

#include <algorithm>
#include <utility>

namespace nanscope {

namespace {

/// A detector that does not apply has nothing to look at, and is left out of the checks.
bool detector_applies(const Needs& needs, Investigation& investigation) {
    const Abilities abilities = investigation.abilities();
    return !(needs.replay && !abilities.replays) && !(needs.unseen_steps && abilities.shows_every_step) &&
           !(needs.variants && !abilities.can_be_varied) && !(needs.host && !investigation.setup().program) &&
           !(needs.particles && investigation.setup().particles.size() == 0) &&
           !(needs.kernels && !investigation.has_kernels()) &&
           (needs.table.empty() || investigation.scene.has_table(needs.table)) &&
           std::ranges::count(needs.symptoms, symptom_of(investigation)) > 0;
}

Detection detection_by(const Detector& detector, Investigation& investigation, bool replays_are_spoilt) {
    if (std::ranges::count(investigation.given.dismissed, detector.name) > 0)
        return Detection::not_checked("It is dismissed in watch.dismissed.");
    // A wall that leaks, or a step that seems too long, may come from a line that breaks a law.
    const std::optional<Cause>& cause = investigation.explanation.cause;
    const bool may_give_a_line = detector.law && cause && cause->where.line == 0;
    const bool goes_on =
        (detector.looks_beyond_the_cause || may_give_a_line) && !(replays_are_spoilt && detector.needs.replay);
    if (cause && !goes_on)
        return Detection::after_the_cause();
    if (detector.needs.tracing && !investigation.replay())
        return Detection::not_checked("The kernels could not be traced.");
    return detector.look(investigation);
}

bool may_be_dismissed(const Investigation& investigation, const Detector& detector) {
    return std::ranges::count(investigation.scene.parameter(keys::watch::dismissed).choices, detector.name) > 0;
}

/// A cause lies in the launch of its first operation, or else in that of the fault, if that is of the same step.
void name_launch(Cause& cause, const std::optional<Fault>& fault) {
    if (!cause.launch && !cause.chain.empty() && cause.chain[0].launch > 0)
        cause.launch = {cause.chain[0].launch, cause.chain[0].kernel};
    else if (!cause.launch && fault && fault->step == cause.step)
        cause.launch = fault->launch;
    // Where a work-item takes several particles, only the fault says which.
    if (cause.particles.empty() && cause.launch && fault && fault->launch &&
        fault->launch->number == cause.launch->number)
        cause.particles = offender_ids(*fault);
}

/// Whoever makes a law binding takes exit status 0 for its test. Each law has a check of its own name.
void note_untested_laws(const Case& given, Explanation& explanation) {
    for (const std::string& law : given.binding_laws) {
        const auto check = std::ranges::find(explanation.checked, law, &Coverage::name);
        if (check != explanation.checked.end() && check->outcome != Coverage::Outcome::NotChecked)
            continue;
        explanation.untested_laws.push_back(law);
        explanation.notes.push_back(
            "watch.laws has " + law + ", but that was not tested. " +
            (check == explanation.checked.end() ? "This kind of run cannot be asked about it." : check->detail));
    }
}

} // namespace

Explanation explain(const Case& given, const Progress& progress) {
    Investigation investigation(given, progress);
    Explanation& explanation = investigation.explanation;
    std::vector<Detector> detectors = ranked_detectors();
    std::erase_if(detectors,
                  [&](const Detector& detector) { return !detector_applies(detector.needs, investigation); });

    bool replays_are_spoilt = false;
    for (const Detector& detector : detectors) {
        investigation.fraction_done =
            static_cast<double>(explanation.checked.size()) / static_cast<double>(detectors.size());
        investigation.report("Checking: " + std::string(detector.title));
        Detection detection = detection_by(detector, investigation, replays_are_spoilt);
        replays_are_spoilt |= detection.spoils_replays;
        const std::string evidence = detection.evidence ? detection.evidence->summary : "";
        if (detection.evidence && detection.may_be_the_cause && !explanation.cause) {
            explanation.cause = std::move(detection.evidence);
            detection.detail = "It is given as the cause.";
        } else if (detection.evidence) {
            if (may_be_dismissed(investigation, detector))
                detection.evidence->advice +=
                    " To leave this check out, add \"" + std::string(detector.name) + "\" to watch.dismissed.";
            explanation.findings.push_back(std::move(*detection.evidence));
            detection.detail = "It is given as a finding.";
        }
        explanation.checked.push_back({std::string(detector.name), std::string(detector.title), detection.outcome,
                                       std::move(detection.detail), detection.steps, detector.law,
                                       std::move(detection.readings), evidence});
    }
    if (given.fault && !explanation.cause)
        explanation.cause = unknown_cause(investigation);
    if (!explanation.cause)
        note_untested_laws(given, explanation);
    if (explanation.cause) {
        name_launch(*explanation.cause, given.fault);
        order_findings(investigation);
        for (const auto follow : {find_slip_in_index, find_odd_line, find_slip_in_layout, find_missing_store,
                                  find_missing_barrier, find_gap, find_cure, find_wall_code, follow_bad_operand,
                                  find_loose_guard, follow_bad_index, name_call_sites, find_missing_self_test})
            follow(investigation, *explanation.cause);
    }
    for (Cause& finding : explanation.findings) {
        if (finding.kind == CauseClass::Integrator) {
            find_missing_store(investigation, finding);
            find_gap(investigation, finding);
        }
        name_launch(finding, std::nullopt);
        name_call_sites(investigation, finding);
    }
    order_findings(investigation);
    share_suspects(investigation);
    if (investigation.has_replayed_other_bits())
        explanation.notes.emplace_back("The kernels do not repeat their own bits, so replays only resemble the run.");
    return std::move(explanation);
}

} // namespace nanscope
