#include "sim/diagnose/lines/ranking_of_lines.h"

#include "sim/base/text.h"
#include "sim/diagnose/text/lost_results.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// Each further line that one check names is this much less likely than the one before.
constexpr double share_of_the_next = 0.6;
/// A reader looks at about so many lines.
constexpr std::size_t lines_shown = 3;

/// Of all laws, the likeness of the axes is the one that is most often broken on purpose. But an axis that is
/// meant would leave momentum alone.
bool is_of_unlike_axes(const Investigation& investigation, const Cause& cause) {
    const std::vector<Coverage>& checked = investigation.explanation.checked;
    const auto check = std::ranges::find(checked, "symmetry", &Coverage::name);
    return check != checked.end() && !check->evidence.empty() && cause.summary.starts_with(check->evidence) &&
           std::ranges::none_of(checked, [](const Coverage& other) {
               return other.name == "momentum" && other.outcome == Coverage::Outcome::Found;
           });
}

/// An operation or an access that is seen to go wrong is not meant. A law may be broken on purpose.
double likelihood_by_itself(const Investigation& investigation, const Cause& cause) {
    using enum CauseClass;
    switch (cause.kind) {
    case Symmetry: return is_of_unlike_axes(investigation, cause) ? possible_slip : plausible_slip;
    case Integrator:
    case EnergySource:
    case StaleValue:
    case Momentum:
    case Neighbours:
    case Boundary:
    case Precision: return plausible_slip;
    case Growth:
    case TimeStep:
    case Unknown: return possible_slip;
    default: return sure_slip;
    }
}

void hear(std::vector<Testimony>& lines, const Location& where, double likelihood) {
    if (where.line == 0)
        return;
    if (const auto known = std::ranges::find(lines, where, &Testimony::where); known != lines.end())
        known->likelihood = joint_likelihood(known->likelihood, likelihood);
    else
        lines.push_back({where, likelihood});
}

void hear_in_turn(std::vector<Testimony>& lines, const std::vector<Location>& places, double likelihood) {
    for (const Location& where : places) {
        hear(lines, where, likelihood);
        likelihood *= share_of_the_next;
    }
}

void hear(std::vector<Testimony>& lines, const Investigation& investigation, const Cause& cause) {
    // What was only read from the text is counted where it was read.
    if (cause.step == 0 && cause.chain.empty() &&
        (!investigation.explanation.cause || &cause != &*investigation.explanation.cause))
        return;
    const double likelihood = likelihood_by_itself(investigation, cause);
    hear(lines, cause.where, likelihood);
    hear_in_turn(lines, cause.other_suspects, likelihood * share_of_the_next);
}

bool is_dismissed(const Investigation& investigation, std::string_view check) {
    return std::ranges::count(investigation.given.dismissed, check) > 0;
}

} // namespace

std::vector<Testimony> ranked_lines(Investigation& investigation) {
    std::vector<Testimony> lines;
    const Explanation& explanation = investigation.explanation;
    if (explanation.cause)
        hear(lines, investigation, *explanation.cause);
    for (const Cause& finding : explanation.findings)
        hear(lines, investigation, finding);
    for (const Testimony& trial : investigation.trials)
        hear(lines, trial.where, trial.likelihood);
    if (investigation.has_kernels()) {
        for (const OddLine& odd : investigation.odd_lines())
            if (!is_dismissed(investigation, odd.kind == OddLine::Kind::Idiom ? "idiom" : "stray_axis"))
                hear(lines, odd.where, odd.likelihood);
        for (const TextGap& gap :
             is_dismissed(investigation, "loose_ends") ? std::vector<TextGap>() : gaps_of(investigation))
            hear_in_turn(lines, gap.places, gap.likelihood);
    }
    std::ranges::stable_sort(lines, std::greater(), &Testimony::likelihood);
    return lines;
}

bool is_borne_out(const Investigation& investigation, const Location& where) {
    return std::ranges::count(investigation.trials, where, &Testimony::where) > 0;
}

void order_findings(Investigation& investigation) {
    if (investigation.explanation.findings.size() < 2)
        return;
    const std::vector<Testimony> lines = ranked_lines(investigation);
    std::ranges::stable_sort(investigation.explanation.findings, std::greater(), [&](const Cause& finding) {
        const auto line = std::ranges::find(lines, finding.where, &Testimony::where);
        return line == lines.end() ? likelihood_by_itself(investigation, finding) : line->likelihood;
    });
}

void share_suspects(Investigation& investigation) {
    Explanation& explanation = investigation.explanation;
    Cause* lead = explanation.cause              ? &*explanation.cause
                  : explanation.findings.empty() ? nullptr
                                                 : explanation.findings.data();
    // A bad input is in no line, unless the init kernels made it.
    if (!lead || !investigation.has_kernels() || (lead->kind == CauseClass::BadInput && lead->expression.empty()))
        return;
    std::vector<Location> best;
    Texts added;
    for (const auto& [where, likelihood] : ranked_lines(investigation)) {
        const bool is_its_own = std::ranges::count(lead->other_suspects, where) > 0;
        if (where == lead->where || (!is_its_own && likelihood <= unlikely_slip) ||
            best.size() + (lead->where.line > 0 ? 1 : 0) >= lines_shown)
            continue;
        best.push_back(where);
        if (!is_its_own)
            added.push_back(line_text(investigation, where));
    }
    std::erase_if(lead->other_suspects, [&](const Location& where) { return std::ranges::count(best, where) > 0; });
    lead->other_suspects.insert(lead->other_suspects.begin(), best.begin(), best.end());
    if (!added.empty())
        lead->summary += fmt::format(" Other signs point to {}.", join(added, " and "));
}

} // namespace nanscope
