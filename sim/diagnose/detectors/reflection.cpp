#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// A change that spreads a wall over the whole box makes both ends alike too. That shows only in the particles which
/// were clear of the wall, and among fewer than this there may be none.
constexpr std::size_t least_particles = 16;
/// Some change or other lifts a lone particle off whatever it touches.
constexpr std::size_t least_differing = 2;

Restatement reflected(const NearbyStates& pair, int axis, double centre) {
    return {pair, pair.transformed([&](const StoredState& state) { return with_axis_reversed(state, axis, centre); }),
            [axis](StepEffect effect) {
                for (Vectors* vectors : {&effect.moves, &effect.kicks})
                    for (Vec3& vector : *vectors)
                        vector[axis] = -vector[axis];
                return effect;
            }};
}

/// A floor, an obstacle or a spin tells left from right on purpose. So this needs a change that undoes it.
std::optional<Cause> describe_handedness(Investigation& investigation, const Restatement& image, int axis,
                                         std::vector<std::size_t> differing) {
    if (investigation.setup().particles.size() < least_particles)
        return std::nullopt;
    std::vector<Repair> repairs = repairs_of(investigation, {image}, differing[0], {Alteration::Kind::OtherSign});
    if (repairs.empty() || (repairs[0].mending && repairs[0].mending->kind == OddLine::Kind::OtherValue))
        return std::nullopt;
    std::ranges::sort(differing);
    Cause cause{.kind = CauseClass::Symmetry, .particles = investigation.ids_of(differing)};
    cause.summary =
        fmt::format("With {} reversed in the whole state, step {} treats {} differently.", "xyz"[axis],
                    with_commas(image.own.plain.sample.step + 1), counted(std::ssize(differing), "particle"));
    cause.summary += blame_repairs(investigation, repairs, "it treats them alike", cause);
    cause.advice = "Compare the signs in the code for the two ends of the axis.";
    return cause;
}

Answer ask_about_reflection(Investigation& investigation, StepLab& lab, const StoredState& state) {
    const NearbyStates pair = NearbyStates::around(lab, state);
    const StepEffect response = response_of(lab, pair);
    for (int axis = 0; axis < 3; ++axis) {
        if (!lab.is_spread_along(axis))
            continue;
        const Restatement image = reflected(pair, axis, investigation.setup().box.centre()[axis]);
        const std::vector<std::size_t> differing = image.differing(lab, {}, &response);
        if (!differing.empty() && differing.size() < least_differing)
            return {.obstacle = "Too few particles differ to tell a slip from an obstacle."};
        if (!differing.empty())
            return Answer::of(
                percent_of(differing, investigation), true,
                [=, &investigation] { return describe_handedness(investigation, image, axis, differing); },
                fmt::format("The two ends of {} differ, as they do with a floor, an obstacle or a spin, and no change "
                            "of sign was found that makes them alike.",
                            "xyz"[axis]));
    }
    return {};
}

Detection look_for_handedness(Investigation& investigation) {
    if (const std::optional<Detection> skipped = unless_a_line_is_named(investigation))
        return *skipped;
    const Detection detection = ask_in_each_state(
        investigation, 4 * steps_per_response, "Reversing an axis changed nothing but constant forces",
        [&](StepLab& lab, const StoredState& state) { return ask_about_reflection(investigation, lab, state); });
    return judged(investigation, detection, "", [](const Cause&) { return true; });
}

} // namespace

Detector reflection_detector() {
    return {.name = "reflection",
            .title = "One end of an axis that is treated unlike the other",
            .needs = needs_of_a_question(),
            .law = Law{"Left and right are treated alike", "% of the particles treated differently"},
            .look = look_for_handedness};
}

} // namespace nanscope
