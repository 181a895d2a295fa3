// The energy of a user's forces is unknown. But a step that keeps energy also keeps the volume of a small cloud of
// states, and where that volume grows by a factor, so does the energy of small oscillations. The logarithm of the
// factor is about tr(Axx) + tr(Avv) - tr(Axv Avx), where Axv is how the moves answer to the velocities, and so on. Each
// trace is estimated from the answer to one random nudge z, as z·Az / z·z.
//
// The part of that which goes as dt comes from forces that depend on velocity. The part which goes as dt² comes from
// the integrator: it is 0 for leapfrog and Verlet, and the stiffness times dt² for explicit Euler.

#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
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

/// Logarithms of the factor over the whole run from which a gain is a finding, breaks a binding law, and accounts for
/// a fault.
constexpr double log_growth_of_a_finding = 0.1, log_growth_of_a_breach = 1e-3, log_growth_of_a_fault = 1;
/// Of explicit Euler's gain. A step that moves by v dt + a dt²/2 has half of it.
constexpr double least_share_of_euler = 0.25;
/// A particle flies freely if it moves by its velocity times dt within this share, and if even an instant does not
/// change that velocity by this share, as a bounce would.
constexpr double flight_tolerance = 0.6, bounce_share = 0.1;

/// The answers to the same nudge of the positions and of the velocities, each divided by its size.
struct Derivatives {
    StepEffect by_position, by_velocity;
};

Derivatives derivatives_of(StepLab& lab, const StoredState& state, std::uint64_t draw, const StepTerms& terms) {
    const StepEffect base = lab.effect_of(state, terms);
    const auto answer_to = [&](std::string_view field, double size) {
        StepEffect answer = lab.effect_of(nudged(state, field, lab.jitter(size, draw)), terms) - base;
        for (Vectors* vectors : {&answer.moves, &answer.kicks})
            for (Vec3& vector : *vectors)
                vector /= size;
        return answer;
    };
    return {answer_to("position", lab.small_length()), answer_to("velocity", lab.small_speed())};
}

/// Logarithms of factors, for one step and one degree of freedom.
struct Growth {
    std::vector<std::size_t> flying; ///< the particles that these are taken over
    double total = 0, of_forces = 0;
    double stiffness = 0; ///< times dt²
};

double trace_of(const Vectors& answers, const Vectors& nudge, const std::vector<std::size_t>& particles) {
    double along = 0, size = 0;
    for (const std::size_t i : particles) {
        along += glm::dot(nudge[i], answers[i]);
        size += glm::dot(nudge[i], nudge[i]);
    }
    return along / size;
}

Growth growth_of(StepLab& lab, const StoredState& state, std::uint64_t draw) {
    const Vectors nudge = lab.jitter(1, draw);
    const Derivatives whole = derivatives_of(lab, state, draw, {}),
                      instant = derivatives_of(lab, state, draw, instant_step);
    Growth growth;
    double crossed = 0, size = 0;
    for (std::size_t i = 0; i < nudge.size(); ++i) {
        const double length = glm::length(nudge[i]);
        if (glm::distance(instant.by_velocity.moves[i] * instant_divisor / lab.dt(), nudge[i]) >
                flight_tolerance * length ||
            glm::length(instant.by_velocity.kicks[i]) > bounce_share * length ||
            glm::length(instant.by_position.moves[i]) > bounce_share * length)
            continue;
        growth.flying.push_back(i);
        crossed += glm::dot(whole.by_velocity.moves[i], whole.by_position.kicks[i]);
        size += length * length;
    }
    growth.stiffness = -crossed / size;
    growth.total = trace_of(whole.by_position.moves, nudge, growth.flying) +
                   trace_of(whole.by_velocity.kicks, nudge, growth.flying) + growth.stiffness;
    growth.of_forces = instant_divisor * trace_of(instant.by_velocity.kicks, nudge, growth.flying);
    return growth;
}

std::string percent_text(double log_factor) {
    return short_number(100 * std::expm1(log_factor), 2) + '%';
}

/// The particle that is pushed hardest evaluates the most of the kernels.
std::size_t most_pushed(const Vectors& kicks, const Growth& growth) {
    return std::ranges::max(growth.flying, {}, [&](std::size_t i) { return glm::length(kicks[i]); });
}

/// The operation that moves a particle, or nothing.
std::vector<TraceRecord> move_of(StepLab& lab, const StoredState& shaken, std::size_t index) {
    const Vec3 position = shaken.vectors("position")[index];
    std::vector<TraceRecord> moves = lab.tape_of(shaken, index);
    const double stride = glm::length(shaken.vectors("velocity")[index]) * lab.dt();
    std::erase_if(moves, [&](const TraceRecord& seen) {
        const auto is_position = [&](const Numbers& lanes) { return lanes[0] == position.x; };
        return !seen.site.is_of_reals() || std::ranges::none_of(seen.operands, is_position) ||
               !(std::abs(seen.result[0] - position.x) <= 2 * stride);
    });
    // The move is the last thing that is done with the old position.
    return moves.empty() ? moves : std::vector{moves.back()};
}

/// Positions that follow from earlier positions, and not from the velocities, are no fault.
std::optional<Cause> wrong_move(Investigation& investigation, StepLab& lab, const StoredState& state) {
    const StoredState shaken = NearbyStates::around(lab, state).plain;
    const Vectors moves = lab.effect_of(shaken, instant_step).moves, velocities = shaken.vectors("velocity");
    std::vector<std::size_t> backwards, still;
    for (std::size_t i = 0; i < moves.size(); ++i)
        if (moves[i] == Vec3(0))
            still.push_back(i);
        else if (glm::length(moves[i] * instant_divisor / lab.dt() + velocities[i]) <
                 flight_tolerance * glm::length(velocities[i]))
            backwards.push_back(i);
    const bool stand_still = still.size() == moves.size() && typical_length(state.vectors("velocity")) > 0;
    if (!stand_still && 2 * backwards.size() < moves.size())
        return std::nullopt;
    Cause cause{.kind = CauseClass::Integrator,
                .summary = stand_still ? "The particles have velocities, but the step moves none of them."
                                       : "The step moves the particles against their velocities.",
                .advice = "A step must add the velocity times dt to each position, and store that."};
    const std::vector<TraceRecord> move =
        stand_still ? std::vector<TraceRecord>() : move_of(lab, shaken, backwards[backwards.size() / 2]);
    blame_first(investigation, move, cause);
    if (!move.empty())
        cause.summary += fmt::format(" The new position is {}.", operation_text(investigation, move[0].site));
    return cause;
}

Cause describe_integrator(Investigation& investigation, const StoredState& state, const Growth& growth) {
    StepLab& lab = *investigation.lab();
    const StoredState shaken = NearbyStates::around(lab, state).plain;
    const std::vector<TraceRecord> moves = move_of(lab, shaken, most_pushed(lab.effect_of(shaken).kicks, growth));
    Cause cause{.kind = CauseClass::Integrator};
    blame_first(investigation, moves, cause);
    cause.summary = fmt::format(
        "The update itself adds about {} to the energy of every oscillation in each step, as explicit Euler does. That "
        "goes as dt², so half the time step only delays it.{}",
        percent_text(growth.total - growth.of_forces),
        moves.empty() ? ""
                      : fmt::format(" The particles are moved by {}.", operation_text(investigation, moves[0].site)));
    cause.advice = "Update the velocity first and move with the new one, or use velocity Verlet.";
    return cause;
}

/// A sign is right if changing it leaves the rest of the step as it was, and the size of the term too.
std::vector<Repair> sign_repairs(Investigation& investigation, const StoredState& state, const Growth& growth,
                                 StepEffect Derivatives::*wrong, StepEffect Derivatives::*sound) {
    StepLab& lab = *investigation.lab();
    const Vectors nudge = lab.jitter(1, 1);
    const Derivatives before = derivatives_of(lab, state, 1, instant_step);
    const double gain = trace_of((before.*wrong).kicks, nudge, growth.flying);
    return find_repairs(investigation, state, most_pushed((before.*wrong).kicks, growth),
                        {Alteration::Kind::Negate, Alteration::Kind::OtherSign}, 6,
                        [&](const KernelChange& change) -> std::optional<double> {
                            const Derivatives after =
                                derivatives_of(lab, state, 1, {.dt_divisor = instant_divisor, .change = change});
                            const double left = trace_of((after.*wrong).kicks, nudge, growth.flying);
                            if (!(left < 0))
                                return std::nullopt;
                            return share_changed((after.*sound).kicks, (before.*sound).kicks) +
                                   share_changed(after.by_velocity.moves, before.by_velocity.moves) +
                                   0.1 * std::abs(left + gain) / std::max(-left, gain);
                        });
}

Cause describe_antidamping(Investigation& investigation, const StoredState& state, const Growth& growth) {
    Cause cause{.kind = CauseClass::EnergySource};
    const std::vector<Repair> repairs =
        sign_repairs(investigation, state, growth, &Derivatives::by_velocity, &Derivatives::by_position);
    cause.summary =
        fmt::format("A force that depends on velocity pushes particles on their way, and adds about {} to the energy "
                    "of small motions in each step. A smaller time step adds as much in the same time.",
                    percent_text(growth.of_forces));
    cause.summary += blame_repairs(investigation, repairs, "it takes energy out", cause);
    cause.advice = "A damper must act against the relative velocity. If this is a thermostat or a motor, it is meant.";
    return cause;
}

/// Forces that push away are often meant, so this needs the fault, and a change of sign that cures it.
std::optional<Cause> wrong_stiffness(Investigation& investigation, const StoredState& state, const Growth& growth) {
    std::vector<Repair> repairs =
        sign_repairs(investigation, state, growth, &Derivatives::by_position, &Derivatives::by_velocity);
    constexpr std::ptrdiff_t most_tried = 3;
    const auto end = repairs.begin() + std::min(most_tried, std::ssize(repairs));
    const auto cure = std::find_if(
        repairs.begin(), end, [&](const Repair& repair) { return investigation.lab()->cures_fault(repair.change()); });
    if (cure == end)
        return std::nullopt;
    repairs.erase(repairs.begin(), cure);
    Cause cause{.kind = CauseClass::EnergySource,
                .summary = "The forces drive a displaced particle further away, like springs of negative stiffness.",
                .advice = "Check the sign of the force, and the direction of the vector between the two particles."};
    cause.summary += blame_repairs(investigation, repairs, "the run holds", cause);
    return cause;
}

Detection look_for_energy_gain(Investigation& investigation) {
    const auto steps = static_cast<double>(investigation.given.step);
    const double least_log_growth =
        is_binding(investigation, "energy") ? log_growth_of_a_breach : log_growth_of_a_finding;
    double log_growth = HUGE_VAL;
    const auto ask = [&](StepLab& lab, const StoredState& state) -> Answer {
        const Growth growth = growth_of(lab, state, 1);
        if (2 * growth.flying.size() < investigation.setup().particles.size()) {
            if (const std::optional<Cause> cause = wrong_move(investigation, lab, state))
                return {NAN, [cause] { return *cause; }};
            return {.obstacle = "Most particles do not move by their velocity times the scene's dt. The kernels must "
                                "take the time step as an argument."};
        }
        const double reading = 100 * std::expm1(growth.total);
        // An estimate from one nudge may have its sign by chance.
        const auto holds = [&](const std::function<bool(const Growth&)>& test) {
            return test(growth) && test(growth_of(lab, state, 2)) && test(growth_of(lab, state, 3));
        };
        if (holds([&](const Growth& each) {
                return each.of_forces * steps > least_log_growth &&
                       each.of_forces > 2 * std::abs(each.stiffness) / instant_divisor;
            })) {
            return {reading, [&, growth] {
                        log_growth = growth.of_forces * steps;
                        return describe_antidamping(investigation, state, growth);
                    }};
        }
        if (holds([&](const Growth& each) {
                const double own = each.total - each.of_forces;
                return each.total * steps > least_log_growth && each.stiffness > 0 &&
                       own > least_share_of_euler * each.stiffness && own > 5 * each.of_forces * each.of_forces;
            })) {
            return {reading, [&, growth] {
                        log_growth = growth.total * steps;
                        return describe_integrator(investigation, state, growth);
                    }};
        }
        const bool repels = investigation.given.fault && &state == &lab.states().front() &&
                            holds([](const Growth& each) { return each.stiffness < 0; });
        const std::optional<Cause> cause = repels ? wrong_stiffness(investigation, state, growth) : std::nullopt;
        return Answer::of(reading, cause.has_value(), [cause] { return cause.value(); });
    };
    const Detection detection = ask_in_each_state(
        investigation, 12,
        fmt::format(
            "Neither the update nor a force that depends on velocity fed small motions enough for {} over the run,",
            short_number(100 * least_log_growth) + '%'),
        ask);
    return judged(investigation, detection, "energy", [&](const Cause&) {
        return log_growth > log_growth_of_a_fault && !is_cured_by_a_smaller_step(investigation);
    });
}

} // namespace

Detector energy_gain_detector() {
    return {.name = "energy",
            .title = "An update or a force that adds energy",
            .needs = needs_of_a_question(),
            .law = Law{"Nothing feeds energy in", "% gained by small motions in a step"},
            .look = look_for_energy_gain};
}

} // namespace nanscope
