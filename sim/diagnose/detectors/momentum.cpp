#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/displacements.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/responses.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>

namespace nanscope {

namespace {

/// The first trial is one that does not cancel. Nothing where it takes only another set of masses, which the kernels
/// may well have.
std::optional<Cause> describe_imbalance(Investigation& investigation, const StoredState& state,
                                        const Contacts& contacts, const std::vector<Displacement>& trials,
                                        const Numbers& masses) {
    StepLab& lab = *investigation.lab();
    const auto imbalance = [&](const Displacement& trial) { return imbalance_of(trial.answers, masses); };
    const Displacement& worst = trials[0];
    using enum Alteration::Kind;
    const std::vector<Repair> repairs = find_repairs(
        investigation, state, worst.index, {OneMore, OneLess, OtherSign, FirstAlone, SecondAlone, Negate}, 4,
        [&](const KernelChange& change) -> std::optional<double> {
            const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
            const StepEffect base = lab.effect_of(state, terms);
            const auto answers_to = [&](const Displacement& trial) {
                return (lab.effect_of(trial.moved, terms) - base).kicks;
            };
            const auto cancel = [&](const Vectors& answers) {
                return imbalance_of(answers, masses) <= contacts.least_imbalance;
            };
            if (!is_mended(contacts, imbalance(worst), imbalance_of(answers_to(worst), masses)))
                return std::nullopt;
            double side_effect = 0, softening = 0;
            std::size_t mended = 0;
            for (const Displacement& trial : trials) {
                const Vectors answers = answers_to(trial);
                mended += cancel(answers) ? 1 : 0;
                softening += glm::dot(trial.move, answers[trial.index] - trial.answers[trial.index]);
                side_effect += share_changed(answers, trial.answers) / static_cast<double>(trials.size());
            }
            // The change may give a particle a pin for a neighbour.
            if (mended + 1 < trials.size())
                return std::nullopt;
            // Action and reaction agree again whichever of them is turned. The right one pulls a particle back.
            if (change.alteration && (change.alteration->kind == OtherSign || change.alteration->kind == Negate) &&
                softening > 0)
                side_effect *= 2;
            // A change may also just move the imbalance to particles that were not tried.
            return side_effect + (all_cancel(lab, state, contacts, masses, change) ? 0 : 1);
        });
    const auto removes_a_factor = [](const Repair& repair) {
        return repair.operation.site.operation == "/" && repair.alteration.kind == FirstAlone;
    };
    if (!masses_are_known(investigation) && !repairs.empty() && removes_a_factor(repairs[0]))
        return std::nullopt;
    // So little may be left by the size of the move itself. It counts if a slip of the pen accounts for it.
    if (imbalance(worst) < lab.resolution().least_imbalance &&
        (repairs.empty() ||
         (!repairs[0].mending && repairs[0].alteration.kind == Negate && repairs[0].operation.site.operation != "*")))
        return std::nullopt;
    Cause cause{.kind = CauseClass::Momentum, .particles = investigation.ids_of({worst.index})};
    cause.summary = fmt::format("The forces between particles do not keep momentum. If particle {} is moved a little "
                                "before step {}, the changes of all forces should cancel, but {:.3g}% of them is left.",
                                cause.particles[0], with_commas(state.sample.step + 1), 100 * imbalance(worst));
    cause.summary += blame_repairs(investigation, repairs, "they cancel", cause);
    cause.advice = "Two particles must push each other equally, and each is sped up by that force over its own mass. "
                   "Agents that steer, such as boids, need not.";
    return cause;
}

/// As the recoil of a star from a speck of dust is.
bool is_lost_in_rounding(const StepLab& lab, const StoredState& state, const std::vector<Displacement>& trials,
                         const Numbers& masses, const Contacts& contacts) {
    constexpr double margin_of_the_rounding = 50;
    const Vectors velocities = state.vectors("velocity");
    double rounding = 0;
    for (std::size_t i = 0; i < masses.size(); ++i)
        rounding = std::max(rounding, masses[i] * glm::length(velocities[i]) * lab.resolution().rounding);
    const auto lost = std::ranges::count_if(trials, [&](const Displacement& trial) {
        return masses[trial.index] * glm::length(trial.answers[trial.index]) * contacts.least_imbalance <
               rounding / margin_of_the_rounding;
    });
    return 2 * lost > std::ssize(trials);
}

Answer ask_about_momentum(Investigation& investigation, StepLab& lab, const StoredState& given) {
    const StoredState state = NearbyStates::around(lab, given).plain;
    const Contacts contacts = Contacts::in(lab, state);
    std::vector<Displacement> trials = free_displacements(lab, state, contacts, lab.jitter(1, 6));
    if (trials.size() < 2)
        return {.obstacle = "Too few particles push each other away from walls, fields and pins."};
    auto [masses, imbalance] = best_masses(investigation, state, contacts, trials);
    if (imbalance > contacts.least_imbalance && is_lost_in_rounding(lab, state, trials, masses, contacts))
        return {.obstacle = "The particles are so much lighter than another that its recoil is lost in rounding."};
    if (imbalance > contacts.least_imbalance) {
        // The middle one is the least likely to lie at an edge.
        std::swap(trials[0], trials[trials.size() / 2]);
        std::ranges::stable_sort(trials, {}, [&, &known = masses](const Displacement& trial) {
            return imbalance_of(trial.answers, known) <= contacts.least_imbalance;
        });
    } else if (std::optional<Displacement> odd = odd_one_out(lab, state, contacts, masses)) {
        imbalance = imbalance_of(odd->answers, masses);
        trials.insert(trials.begin(), std::move(*odd));
    }
    return Answer::of(
        100 * imbalance, imbalance > contacts.least_imbalance,
        [&investigation, state, contacts, trials, known = masses] {
            return describe_imbalance(investigation, state, contacts, trials, known);
        },
        imbalance < lab.resolution().least_imbalance
            ? "A trace of the forces did not cancel, and no slip was found that accounts for it."
            : "The kernels divide by masses that are in no buffer, so momentum could not be summed.");
}

Detection look_for_imbalance(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, steps_for_displacements, "The forces between particles kept momentum",
        [&](StepLab& lab, const StoredState& state) { return ask_about_momentum(investigation, lab, state); });
    // Flocks keep no momentum, and blow up for other reasons. No single change mends those.
    return judged(investigation, detection, "momentum", [](const Cause& cause) { return cause.where.line > 0; });
}

} // namespace

Detector momentum_detector() {
    return {.name = "momentum",
            .title = "Forces without an equal reaction",
            .needs = needs_of_a_whole_step(),
            .law = Law{"Forces between particles keep momentum", "% of the forces that does not cancel"},
            .look = look_for_imbalance};
}

} // namespace nanscope
