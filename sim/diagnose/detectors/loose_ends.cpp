#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/text/lost_results.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

Detection look_for_missing_statement(Investigation& investigation) {
    const std::vector<TextGap> gaps = gaps_of(investigation);
    if (gaps.empty() || gaps[0].likelihood < least_likelihood_in_text(investigation))
        return Detection::clear("The text of the kernels uses each value that it computes, and feeds each sum.");
    const TextGap& gap = gaps[0];
    if (std::ranges::count(investigation.explanation.findings, gap.places[0], &Cause::where) > 0)
        return Detection::not_checked(
            "Another check has already named the place where a statement seems to be missing.");
    return Detection::finding(
        {.kind = CauseClass::StaleValue,
         .where = gap.places[0],
         .summary = fmt::format("A statement may be missing from {}, most likely near {}. {} This was read from the "
                                "text, and not seen in a step.",
                                gap.function, line_text(investigation, gap.places[0]), gap.signs),
         .advice = "Add the statement, or remove what is left over.",
         .other_suspects = {gap.places.begin() + 1, gap.places.end()}});
}

} // namespace

Detector loose_ends_detector() {
    return {.name = "loose_ends",
            .title = "A value that nothing uses, or a sum that nothing feeds",
            .needs = {.kernels = true},
            .looks_beyond_the_cause = true,
            .look = look_for_missing_statement};
}

} // namespace nanscope
