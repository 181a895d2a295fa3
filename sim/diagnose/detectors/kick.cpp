// A kick of the wrong sign looks just like a force of the wrong sign, and two half kicks that cancel look like no
// force. But where the kernels store their forces, the two can be told apart: the velocities must follow what is
// stored.

#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <regex>

namespace nanscope {

namespace {

/// The mean cosine between force and kick from which one follows the other.
constexpr double least_cosine = 0.5;
/// Kicks have cancelled if they are so many times smaller than the forces call for.
constexpr double cancelled_ratio = 20;

/// How the kicks and the stored forces answer to one nudge. Gravity and noise drop out of both.
struct KickAndForce {
    Vectors kicks, forces;
    double cosine = 0;
};

/// A gradient or a displacement rightly points against the kick, and only its name tells it from a force.
std::vector<VectorColumns> force_buffers(const StoredState& state) {
    static const std::regex force(R"(forc|frc|acc(?!um)|^(kernel\.)?[fa]_?x?(\.x)?$)", std::regex::icase);
    std::vector<VectorColumns> buffers = vectors_of(state);
    std::erase_if(buffers, [](const VectorColumns& each) { return !std::regex_search(each.axes[0].name, force); });
    return buffers;
}

KickAndForce kick_and_force(StepLab& lab, const NearbyStates& pair, const VectorColumns& buffer,
                            const KernelChange& change = {}) {
    const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
    const StoredState end = lab.state_after(pair.plain, terms), other_end = lab.state_after(pair.nudged, terms);
    const StepEffect answer = StepEffect{buffer.read(other_end), other_end.vectors("velocity")} -
                              StepEffect{buffer.read(end), end.vectors("velocity")};
    KickAndForce found{.kicks = answer.kicks, .forces = answer.moves};
    const double least = typical_length(found.forces) / cancelled_ratio;
    double pushed = 0;
    for (std::size_t i = 0; i < found.kicks.size(); ++i)
        if (glm::length(found.forces[i]) > least && found.kicks[i] != Vec3(0)) {
            found.cosine += glm::dot(glm::normalize(found.kicks[i]), glm::normalize(found.forces[i]));
            ++pushed;
        }
    found.cosine /= std::max(pushed, 1.0);
    return found;
}

std::optional<Cause> describe_kick(Investigation& investigation, const NearbyStates& pair, const VectorColumns& buffer,
                                   const KickAndForce& before) {
    const bool is_reversed = before.cosine < -least_cosine;
    const auto hardest = static_cast<std::size_t>(
        std::ranges::max_element(before.forces, {}, [](const Vec3& force) { return glm::length(force); }) -
        before.forces.begin());
    const std::vector<Repair> repairs = find_repairs(
        investigation, pair.plain, hardest, {Alteration::Kind::OtherSign}, steps_per_response,
        [&](const KernelChange& change) -> std::optional<double> {
            const KickAndForce after = kick_and_force(*investigation.lab(), pair, buffer, change);
            const double side_effect = share_changed(after.forces, before.forces);
            const bool has_grown = typical_length(after.kicks) > cancelled_ratio * typical_length(before.kicks);
            return after.cosine > least_cosine && side_effect < 1 / cancelled_ratio && (is_reversed || has_grown)
                       ? std::optional(side_effect + 1 - after.cosine)
                       : std::nullopt;
        });
    if (repairs.empty())
        return std::nullopt;
    const std::string& array = buffer.axes[0].array;
    Cause cause{.kind = CauseClass::Integrator,
                .particles = investigation.ids_of({hardest}),
                .summary =
                    fmt::format("The velocities {} the forces that are stored in {}.",
                                is_reversed ? "change against" : "do not follow", array.substr(array.find('.') + 1)),
                .advice = "Each kick must add the force over the mass, times its share of dt, to the velocity."};
    cause.summary += blame_repairs(investigation, repairs, "they follow them", cause);
    return cause;
}

Answer ask_about_kick(Investigation& investigation, StepLab& lab, const StoredState& state) {
    const StoredState plain = NearbyStates::around(lab, state).plain;
    const NearbyStates pair{plain, nudged(plain, "position", lab.jitter(lab.small_length(), 3))};
    Answer answer{.obstacle = "No buffer that is named as a force or an acceleration holds one at the end of a step."};
    for (const VectorColumns& buffer : force_buffers(state)) {
        const KickAndForce found = kick_and_force(lab, pair, buffer);
        if (typical_length(found.forces) == 0)
            continue;
        const double heaviest = std::max(1.0, std::ranges::max(masses_in(state))),
                     least_kick =
                         typical_length(found.forces) / heaviest * lab.dt() / instant_divisor / cancelled_ratio;
        if (found.cosine > least_cosine && typical_length(found.kicks) > least_kick)
            return {1 - found.cosine};
        answer = Answer::of(
            1 - found.cosine, true, [=, &investigation] { return describe_kick(investigation, pair, buffer, found); },
            "The velocities go by something else than the stored forces, and no change of sign was found that mends "
            "that.");
    }
    return answer;
}

Detection look_for_wrong_kick(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, 2 * steps_per_response, "The velocities followed the stored forces",
        [&](StepLab& lab, const StoredState& state) { return ask_about_kick(investigation, lab, state); });
    return judged(investigation, detection, "",
                  [&](const Cause&) { return !is_cured_by_a_smaller_step(investigation); });
}

} // namespace

Detector kick_detector() {
    return {.name = "kick",
            .title = "A kick against the force",
            .needs = needs_of_a_question(),
            .law = Law{"Velocities follow the stored forces", "1 less the cosine between force and kick"},
            .look = look_for_wrong_kick};
}

} // namespace nanscope
