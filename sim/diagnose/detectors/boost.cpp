// If all particles are given the same extra velocity, a force between them must not change. Drag and walls do change,
// and rightly. So the step is traced for a sum whose two terms change alike: where their difference would not notice
// the boost, it notices it twice.

#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/correspondence.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/state_columns.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace nanscope {

namespace {

/// Of the typical answer to another particle's velocity. Below it, there is no answer.
constexpr double least_share_felt = 0.1;
/// Two changes are alike within this share.
constexpr double likeness_tolerance = 0.02;
/// Of a particle's answer to the boost. Drag may keep the rest.
constexpr double most_left_by_a_repair = 0.7;

struct VelocityAnswers {
    Vectors to_boost;
    Numbers to_others;  ///< of the odd particles, to a nudge of the even ones; 0 for those
    double damping = 0; ///< of the even ones by themselves; negative where it feeds them
};

StoredState boosted(const StepLab& lab, const StoredState& state) {
    const Vectors nudge = lab.jitter(lab.small_speed(), 1);
    return nudged(state, "velocity", Vectors(nudge.size(), nudge[0]));
}

VelocityAnswers velocity_answers(StepLab& lab, const StoredState& state, const KernelChange& change = {}) {
    const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
    const StepEffect base = lab.effect_of(state, terms);
    Vectors nudge = lab.jitter(lab.small_speed(), 2);
    for (std::size_t i = 1; i < nudge.size(); i += 2)
        nudge[i] = Vec3(0);
    const Vectors kicks = (lab.effect_of(nudged(state, "velocity", nudge), terms) - base).kicks;
    VelocityAnswers answers{(lab.effect_of(boosted(lab, state), terms) - base).kicks};
    for (std::size_t i = 0; i < nudge.size(); ++i) {
        answers.to_others.push_back(i % 2 == 1 ? glm::length(kicks[i]) : 0);
        answers.damping -= glm::dot(nudge[i], kicks[i]);
    }
    return answers;
}

/// A running total of velocities passes through twice the boost too, so a sum must be doubled every time.
std::set<std::size_t> doubled_sums(const Tape& own, const Tape& other) {
    std::map<std::size_t, bool> is_always_doubled;
    for (std::size_t at = 0; at < std::min(own.size(), other.size()) && own[at].site_number == other[at].site_number;
         ++at) {
        if (own[at].site.operation != "+" && own[at].site.operation != "-")
            continue;
        const double first = std::abs(other[at].operands[0][0] - own[at].operands[0][0]),
                     second = std::abs(other[at].operands[1][0] - own[at].operands[1][0]),
                     both = std::abs(other[at].result[0] - own[at].result[0]);
        is_always_doubled.try_emplace(own[at].site_number, true).first->second &=
            std::abs(first - second) < likeness_tolerance * first && both > first;
    }
    std::set<std::size_t> sites;
    for (const auto& [site, is_doubled] : is_always_doubled)
        if (is_doubled)
            sites.insert(site);
    return sites;
}

std::optional<Cause> describe_preferred_frame(Investigation& investigation, const StoredState& state,
                                              const VelocityAnswers& before, const std::vector<std::size_t>& coupled,
                                              const std::set<std::size_t>& doubled) {
    const std::vector<Repair> repairs = find_repairs(
        investigation, state, coupled[0], {Alteration::Kind::OtherSign}, 6,
        [&](const KernelChange& change) -> std::optional<double> {
            const VelocityAnswers after = velocity_answers(*investigation.lab(), state, change);
            const auto mended = std::ranges::count_if(coupled, [&](std::size_t i) {
                return glm::length(after.to_boost[i]) < most_left_by_a_repair * glm::length(before.to_boost[i]);
            });
            if (2 * mended < std::ssize(coupled) ||
                std::ranges::max(after.to_others) < least_share_felt * std::ranges::max(before.to_others))
                return std::nullopt;
            // Either term of the sum may have the wrong sign. With the right one, the force damps.
            const bool is_doubled = change.alteration && doubled.contains(change.alteration->site);
            return (after.damping > 0 ? 0 : 2) + (is_doubled ? 0 : 1) + 1 -
                   static_cast<double>(mended) / static_cast<double>(coupled.size());
        });
    if (repairs.empty())
        return std::nullopt;
    Cause cause{.kind = CauseClass::Symmetry,
                .particles = investigation.ids_of({coupled[0]}),
                .summary = "The forces between particles change if all are given the same extra velocity.",
                .advice = "A force between two particles depends on the difference of their velocities."};
    cause.summary += blame_repairs(investigation, repairs, "they do not", cause);
    return cause;
}

Answer ask_about_boost(Investigation& investigation, StepLab& lab, const StoredState& given) {
    const StoredState state = NearbyStates::around(lab, given).plain;
    const VelocityAnswers answers = velocity_answers(lab, state);
    const double least = std::max(least_share_felt * std::ranges::max(answers.to_others),
                                  lab.resolution().rounding * typical_length(state.vectors("velocity")));
    std::vector<std::size_t> coupled;
    for (std::size_t i = 0; i < answers.to_others.size(); ++i)
        if (answers.to_others[i] > least && glm::length(answers.to_boost[i]) > least)
            coupled.push_back(i);
    std::ranges::stable_sort(coupled, std::greater(), [&](std::size_t i) { return answers.to_others[i]; });
    if (coupled.empty())
        return {};
    const std::set<std::size_t> doubled = doubled_sums(lab.tape_of(state, coupled[0], instant_step),
                                                       lab.tape_of(boosted(lab, state), coupled[0], instant_step));
    if (doubled.empty())
        return {};
    return Answer::of(
        2 * percent_of(coupled, investigation), true,
        [=, &investigation] { return describe_preferred_frame(investigation, state, answers, coupled, doubled); },
        "The kernels add two velocities, but no change of sign was found that makes the forces ignore a common one.");
}

Detection look_for_preferred_frame(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, 10, "No force between particles was seen to go by the sum of their velocities",
        [&](StepLab& lab, const StoredState& state) { return ask_about_boost(investigation, lab, state); });
    return judged(investigation, detection, "", [](const Cause&) { return true; });
}

} // namespace

Detector boost_detector() {
    return {.name = "boost",
            .title = "A sum of velocities, where their difference belongs",
            .needs = needs_of_a_question(),
            .law = Law{"Only relative velocities matter to a pair", "% of the particles treated differently"},
            .look = look_for_preferred_frame};
}

} // namespace nanscope
