// Forces that come from a potential are reciprocal: the work that the answer to one nudge does along a second is that
// which the answer to the second does along the first. A slip in a derivative spoils that, though it may keep momentum
// and angular momentum.

#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/displacements.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// A repair must leave so many times less, as one pair of nudges may come near to balance by chance.
constexpr double mended_ratio = 30;
/// A change that alters the stiffness by more than this factor has removed the force, or buried it.
constexpr double most_stiffness_ratio = 3;
/// A mismatch must be so many times what dampers can make.
constexpr double damping_margin = 2;
constexpr std::int64_t steps_per_reciprocity = 8;

struct Reciprocity {
    double mismatch = 0; ///< as a share of the work
    Vectors answers;     ///< to the first nudge
};

Reciprocity reciprocity_of(StepLab& lab, const StoredState& state, const Contacts& contacts, const Numbers& masses,
                           std::uint64_t draw, const KernelChange& change = {}) {
    const auto nudge = [&](std::uint64_t number, double sign) {
        Vectors amounts = lab.jitter(sign * lab.small_length(), number);
        for (std::size_t i = 0; i < amounts.size(); ++i)
            amounts[i] *= contacts.is_held[i] ? 0 : 1;
        return amounts;
    };
    // Taken both ways, so that the curvature of a stiff force does not hide a weak one.
    const auto answers_to = [&](std::uint64_t number) {
        const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
        return (lab.effect_of(nudged(state, "position", nudge(number, 1)), terms) -
                lab.effect_of(nudged(state, "position", nudge(number, -1)), terms))
            .kicks;
    };
    const Vectors first = nudge(draw, 1), second = nudge(draw + 1, 1), to_first = answers_to(draw),
                  to_second = answers_to(draw + 1);
    double difference = 0, squares = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
        const double one = masses[i] * glm::dot(second[i], to_first[i]),
                     other = masses[i] * glm::dot(first[i], to_second[i]);
        difference += one - other;
        squares += one * one + other * other;
    }
    return {squares > 0 ? std::abs(difference) / std::sqrt(squares) : 0, to_first};
}

/// Even an instant gives the particles some speed, and dampers then take this share of it.
double damped_share(StepLab& lab, const StoredState& state, const Contacts& contacts) {
    Vectors nudge = lab.jitter(lab.small_speed(), 1);
    for (std::size_t i = 0; i < nudge.size(); ++i)
        nudge[i] *= contacts.is_held[i] ? 0 : 1;
    return typical_length((lab.effect_of(nudged(state, "velocity", nudge), instant_step) - contacts.base).kicks) /
           typical_length(nudge);
}

/// Many sound models have no potential, as SPH with two kernel functions has none. So this needs a change that gives
/// one.
std::optional<Cause> describe_lost_potential(Investigation& investigation, const StoredState& state,
                                             const Contacts& contacts, const Numbers& masses,
                                             const Reciprocity& before) {
    StepLab& lab = *investigation.lab();
    const std::size_t hardest =
        std::ranges::max(contacts.free_ones(), {}, [&](std::size_t i) { return glm::length(before.answers[i]); });
    const double most_left = std::min(contacts.least_imbalance, before.mismatch / mended_ratio);
    const std::vector<Repair> repairs = find_repairs(
        investigation, state, hardest, {Alteration::Kind::OtherSign}, steps_per_reciprocity,
        [&](const KernelChange& change) -> std::optional<double> {
            const Reciprocity after = reciprocity_of(lab, state, contacts, masses, 1, change);
            const double stiffer = typical_length(after.answers) / typical_length(before.answers);
            if (after.mismatch > most_left || std::abs(std::log(stiffer)) > std::log(most_stiffness_ratio) ||
                reciprocity_of(lab, state, contacts, masses, 3, change).mismatch > contacts.least_imbalance ||
                !all_cancel(lab, state, contacts, masses, change))
                return std::nullopt;
            return share_changed(after.answers, before.answers);
        });
    if (repairs.empty())
        return std::nullopt;
    Cause cause{.kind = CauseClass::EnergySource,
                .particles = investigation.ids_of({hardest}),
                .summary = "The forces between particles at rest are not the gradient of any potential, so they do "
                           "work around a closed path.",
                .advice = "Derive the force from its energy again, term by term."};
    cause.summary += blame_repairs(investigation, repairs, "they are one", cause);
    return cause;
}

Answer ask_about_potential(Investigation& investigation, StepLab& lab, const StoredState& given) {
    const StoredState state = at_rest(NearbyStates::around(lab, given).plain);
    Contacts contacts = Contacts::in(lab, state);
    const std::vector<Displacement> trials = free_displacements(lab, state, contacts, lab.jitter(1, 6));
    if (trials.size() < 2)
        return {.obstacle = "Too few particles push each other away from walls, fields and pins."};
    const std::pair<Numbers, double> best = best_masses(investigation, state, contacts, trials);
    if (best.second > contacts.least_imbalance || !all_cancel(lab, state, contacts, best.first, {}))
        return {.obstacle = "The forces do not keep momentum, so they have no potential of the separations."};
    contacts.least_imbalance = std::max(contacts.least_imbalance, damping_margin * damped_share(lab, state, contacts));
    const Reciprocity found = reciprocity_of(lab, state, contacts, best.first, 1);
    // A pair that crosses its cutoff spoils one draw.
    const bool is_broken = found.mismatch > contacts.least_imbalance &&
                           reciprocity_of(lab, state, contacts, best.first, 3).mismatch > contacts.least_imbalance;
    return Answer::of(
        100 * found.mismatch, is_broken,
        [=, &investigation] { return describe_lost_potential(investigation, state, contacts, best.first, found); },
        "The forces have no potential, as those of many sound models have none, and no change of sign was found that "
        "gives one.");
}

Detection look_for_lost_potential(Investigation& investigation) {
    if (const std::optional<Detection> skipped = unless_a_line_is_named(investigation))
        return *skipped;
    const Detection detection = ask_in_each_state(
        investigation, steps_for_displacements + steps_per_reciprocity,
        "At rest, the forces between particles were the gradient of a potential",
        [&](StepLab& lab, const StoredState& state) { return ask_about_potential(investigation, lab, state); });
    return judged(investigation, detection, "", [](const Cause&) { return true; });
}

} // namespace

Detector gradient_detector() {
    return {.name = "gradient",
            .title = "Forces that have no potential",
            .needs = needs_of_a_question(),
            .law = Law{"Forces at rest come from a potential", "% of the work that is not returned"},
            .look = look_for_lost_potential};
}

} // namespace nanscope
