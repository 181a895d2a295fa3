#include "sim/diagnose/physics/responses.h"

#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/state_columns.h"

#include <glm/geometric.hpp>

#include <algorithm>

namespace nanscope {

namespace {

/// Two responses differ from this share of their own size, and of this share of the typical one.
constexpr double least_difference = 0.02, least_share_of_typical = 0.05;

/// Velocities are nudged so many times harder, or a damper would hide beside its spring.
constexpr double damper_weight = 10;

constexpr int trials_of_a_list = 3;

} // namespace

NearbyStates NearbyStates::around(const StepLab& lab, const StoredState& state) {
    const auto shaken = [&](const StoredState& from, double times, std::uint64_t draw) {
        return nanscope::nudged(nanscope::nudged(from, "position", lab.jitter(times * lab.small_length(), draw)),
                                "velocity",
                                lab.jitter((times > 1 ? times : damper_weight) * lab.small_speed(), draw + 1));
    };
    StoredState plain = shaken(state, shake_share / lab.resolution().nudge, 1);
    StoredState near = shaken(plain, 1, 3);
    return {std::move(plain), std::move(near)};
}

NearbyStates NearbyStates::transformed(const std::function<StoredState(const StoredState&)>& transform) const {
    return {transform(plain), transform(nudged)};
}

StepEffect response_of(StepLab& lab, const NearbyStates& pair, const KernelChange& change) {
    const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
    return lab.effect_of(pair.nudged, terms) - lab.effect_of(pair.plain, terms);
}

StepEffect Restatement::other_response(StepLab& lab, const KernelChange& change) const {
    const StepEffect found = response_of(lab, other, change);
    return back ? back(found) : found;
}

std::vector<std::size_t> Restatement::differing(StepLab& lab, const KernelChange& change,
                                                const StepEffect* response) const {
    const StepEffect found = other_response(lab, change);
    std::vector<std::size_t> particles =
        differing_particles(lab, response ? *response : response_of(lab, own, change), found, own.plain);
    std::erase_if(particles, [&](std::size_t i) { return !is_excused.empty() && is_excused[i]; });
    return particles;
}

std::vector<std::size_t> differing_particles(const StepLab& lab, const StepEffect& a, const StepEffect& b,
                                             const StoredState& state) {
    Numbers excess(a.moves.size());
    for (const auto& [part, field] : {std::pair(&StepEffect::moves, "position"), {&StepEffect::kicks, "velocity"}}) {
        const Vectors values = state.vectors(field);
        const double typical = least_share_of_typical * typical_length(a.*part), usual_value = typical_length(values);
        for (std::size_t i = 0; i < excess.size(); ++i) {
            const double allowed =
                least_difference * (glm::length((a.*part)[i]) + glm::length((b.*part)[i]) + typical) +
                lab.resolution().rounding * (glm::length(values[i]) + usual_value);
            excess[i] = std::max(excess[i], glm::distance((a.*part)[i], (b.*part)[i]) / allowed);
        }
    }
    std::vector<std::size_t> differing;
    for (std::size_t i = 0; i < excess.size(); ++i)
        if (excess[i] > 1)
            differing.push_back(i);
    std::ranges::stable_sort(differing, std::greater(), [&](std::size_t i) { return excess[i]; });
    return differing;
}

bool depends_on_timing(StepLab& lab, const NearbyStates& pair) {
    constexpr int repeats = 3;
    const StepEffect first = response_of(lab, pair);
    for (int repeat = 0; repeat < repeats; ++repeat)
        if (!differing_particles(lab, first, response_of(lab, pair), pair.plain).empty())
            return true;
    return false;
}

std::string carried_list(StepLab& lab, const NearbyStates& pair, const StepEffect& response) {
    const std::vector<StateColumn> columns = columns_of(pair.plain);
    for (const std::string& name : changed_arrays(lab.first_state(), lab.states().back())) {
        if (std::ranges::any_of(columns, [&](const StateColumn& column) {
                return column.array == name && column.scalar.is_floating();
            }))
            continue;
        if (lab.holds_particles(name))
            continue;
        const auto cleared = [&](StoredState state) {
            std::ranges::fill(state.find(name)->bytes, std::byte{0});
            return state;
        };
        // Where work-items race for the last slots of a cell, any two steps may differ for a few particles.
        const auto depends_on_it = [&] {
            const auto differing_from = [&](const NearbyStates& start) {
                return differing_particles(lab, response, response_of(lab, start), pair.plain).size();
            };
            for (int trial = 0; trial < trials_of_a_list; ++trial)
                if (differing_from(pair.transformed(cleared)) <= 2 * differing_from(pair))
                    return false;
            return true;
        };
        try {
            if (!depends_on_it())
                continue;
        } catch (const LabFault&) {
            return name.substr(name.find('.') + 1);
        }
        return name.substr(name.find('.') + 1);
    }
    return {};
}

} // namespace nanscope
