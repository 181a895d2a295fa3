// If one particle is moved by d, the torques about it change by d × its own force, and that includes gravity and noise.
// So only the part along d is sure to cancel. In a plane there is no such part, and the move must be along the force.

#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/displacements.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/responses.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// The share of the changes of the torques that does not cancel.
double torque_left(const Displacement& trial, const Vectors& answers, const Numbers& masses, const Box& box,
                   bool is_plane) {
    const Vectors positions = trial.moved.vectors("position");
    Vec3 torque{0};
    double size = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
        const Vec3 arm = box.nearest_image(positions[i] - positions[trial.index]);
        torque += masses[i] * glm::cross(arm, answers[i]);
        size += masses[i] * glm::length(arm) * glm::length(answers[i]);
    }
    return size == 0 ? 0
                     : (is_plane ? glm::length(torque) : std::abs(glm::dot(torque, glm::normalize(trial.move)))) / size;
}

/// As it is with a force of many bodies, which reaches twice its cutoff.
bool reaches_round_the_box(const Displacement& trial, const Contacts& contacts, const Box& box) {
    constexpr double nearly_half = 0.48;
    const Vectors positions = trial.moved.vectors("position");
    for (std::size_t i = 0; i < positions.size(); ++i)
        for (int axis = 0; axis < 3; ++axis)
            if (box.is(axis, Boundary::Periodic) && glm::length(trial.answers[i]) > contacts.least_answer &&
                std::abs(box.nearest_image(positions[i] - positions[trial.index])[axis]) >
                    nearly_half * box.period()[axis])
                return true;
    return false;
}

/// What the other particles do to each: its kick, less that which all share.
Vectors own_kicks(Vectors kicks, const Numbers& masses) {
    Vec3 shared{0};
    double total_mass = 0;
    for (std::size_t i = 0; i < masses.size(); ++i) {
        shared += masses[i] * kicks[i];
        total_mass += masses[i];
    }
    for (Vec3& kick : kicks)
        kick -= shared / total_mass;
    return kicks;
}

Cause describe_torque(Investigation& investigation, const StoredState& state, const Contacts& contacts,
                      const Displacement& trial, const Numbers& masses, bool is_plane) {
    StepLab& lab = *investigation.lab();
    const Box& box = investigation.setup().box;
    const double before = torque_left(trial, trial.answers, masses, box, is_plane);
    using enum Alteration::Kind;
    const std::vector<Repair> repairs =
        find_repairs(investigation, state, trial.index, {OtherSign, Negate}, 4,
                     [&](const KernelChange& change) -> std::optional<double> {
                         const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
                         const Vectors answers =
                             (lab.effect_of(trial.moved, terms) - lab.effect_of(state, terms)).kicks;
                         if (imbalance_of(answers, masses) > contacts.least_imbalance ||
                             !is_mended(contacts, before, torque_left(trial, answers, masses, box, is_plane)))
                             return std::nullopt;
                         return share_changed(answers, trial.answers);
                     });
    Cause cause{.kind = CauseClass::Momentum, .particles = investigation.ids_of({trial.index})};
    cause.summary = fmt::format(
        "The forces between particles do not keep angular momentum. If particle {} is moved a little before step {}, "
        "with all at rest, the changes of all torques should cancel, but {:.3g}% of them is left.",
        cause.particles[0], with_commas(state.sample.step + 1), 100 * before);
    cause.summary += blame_repairs(investigation, repairs, "they cancel", cause);
    cause.advice = "A force between two points must lie along the line between them. Friction need not, if the "
                   "particles have spins that take up its torque.";
    return cause;
}

Answer ask_about_torque(Investigation& investigation, StepLab& lab, const StoredState& given, bool is_binding_law) {
    const bool is_plane = !lab.is_spread_along(0) || !lab.is_spread_along(1) || !lab.is_spread_along(2);
    if (is_plane && !is_binding_law)
        return {.obstacle = "In a plane, noise looks like a torque, so this is asked only if watch.laws has it."};
    // Friction would spoil the test, so all are brought to rest.
    const StoredState state = at_rest(NearbyStates::around(lab, given).plain);
    Contacts contacts = Contacts::in(lab, state);
    // The move is only nearly along the force.
    if (is_plane)
        contacts.least_imbalance = lab.resolution().least_imbalance;
    const std::vector<Displacement> trials = free_displacements(
        lab, state, contacts, is_plane ? own_kicks(contacts.base.kicks, masses_in(state)) : lab.jitter(1, 6));
    if (trials.size() < 2)
        return {.obstacle = "Too few particles push each other away from walls, fields and pins."};
    const std::pair<Numbers, double> best = best_masses(investigation, state, contacts, trials);
    if (best.second > contacts.least_imbalance)
        return {.obstacle =
                    "The forces do not keep momentum, so their torque depends on the point that it is taken about."};
    if (reaches_round_the_box(trials[0], contacts, investigation.setup().box))
        return {.obstacle = "A move is felt half way round the periodic box, where a torque has no arm."};
    Numbers shares;
    for (const Displacement& trial : trials)
        shares.push_back(torque_left(trial, trial.answers, best.first, investigation.setup().box, is_plane));
    // A neighbour that is reached round both sides of a small box spoils a trial, so all must fail.
    const double least = std::ranges::min(shares);
    return Answer::of(100 * least, least > contacts.least_imbalance, [=, &investigation] {
        return describe_torque(investigation, state, contacts, trials[0], best.first, is_plane);
    });
}

Detection look_for_torque(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, steps_for_displacements, "At rest, the forces between particles kept angular momentum",
        [&](StepLab& lab, const StoredState& state) {
            return ask_about_torque(investigation, lab, state, is_binding(investigation, "angular_momentum"));
        });
    return judged(investigation, detection, "angular_momentum",
                  [](const Cause& cause) { return cause.where.line > 0; });
}

} // namespace

Detector angular_momentum_detector() {
    return {.name = "angular_momentum",
            .title = "Forces that twist",
            .needs = needs_of_a_whole_step(),
            .law = Law{"Forces between particles keep angular momentum", "% of the torques that does not cancel"},
            .look = look_for_torque};
}

} // namespace nanscope
