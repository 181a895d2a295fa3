// These read only the text, so they also cover what cannot be questioned: a flat box, a kept list, a million particles.

#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/text/mending.h"

#include <algorithm>

namespace nanscope {

namespace {

Detection look_for_odd_line(Investigation& investigation, bool wants_idioms, const char* if_clear) {
    const Explanation& so_far = investigation.explanation;
    for (const OddLine& odd : investigation.odd_lines()) {
        if ((odd.kind == OddLine::Kind::Idiom) != wants_idioms ||
            odd.likelihood < least_likelihood_in_text(investigation))
            continue;
        if ((so_far.cause && so_far.cause->where == odd.where) ||
            std::ranges::count(so_far.findings, odd.where, &Cause::where) > 0)
            return Detection::not_checked("Another check has already named such a line.");
        return Detection::finding(
            {.kind = odd.effect,
             .where = odd.where,
             .expression = odd.found,
             .summary = odd_line_text(investigation, odd) + " This was read from the text, and not seen in a step.",
             .advice =
                 odd.found.empty() ? "Unless it is meant, add the statement." : "Unless it is meant, correct it."});
    }
    return Detection::clear(std::string(if_clear) + " A branch that a whole-number argument turns off is not read.");
}

Detection look_for_stray_axis(Investigation& investigation) {
    return look_for_odd_line(investigation, false,
                             "Wherever the text has the same code for x, y and z, each copy keeps to its axis.");
}

Detection look_for_broken_idiom(Investigation& investigation) {
    return look_for_odd_line(
        investigation, true,
        "The separations, forces, steps, indices and loops in the text have their usual signs and ends.");
}

} // namespace

Detector stray_axis_detector() {
    return {.name = "stray_axis",
            .title = "A line for one axis that is unlike those for the others",
            .needs = {.kernels = true},
            .looks_beyond_the_cause = true,
            .look = look_for_stray_axis};
}

Detector idiom_detector() {
    return {.name = "idiom",
            .title = "A line that is one word from an idiom",
            .needs = {.kernels = true},
            .looks_beyond_the_cause = true,
            .look = look_for_broken_idiom};
}

} // namespace nanscope
