#include "sim/diagnose/physics/displacements.h"

#include "sim/diagnose/physics/program_states.h"
#include "sim/diagnose/physics/responses.h"
#include "sim/diagnose/physics/state_columns.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>
#include <span>

namespace nanscope {

namespace {

constexpr std::size_t particles_moved = 5, particles_tried = 10;
/// Among all, one particle's imbalance may be so many times smaller.
constexpr double dilution = 20;
/// A particle is pushed if its answer to a nudge of all is this share of the typical one.
constexpr double least_share_of_a_push = 0.1;

/// An imbalance must be so many times what blurs it. Drag blurs it only as far as it differs between particles.
constexpr double blur_margin = 50, drag_margin = 10;

/// Below this, no set of masses cancels better than another.
constexpr double exact_imbalance = 1e-5;

/// Bytes that are read as the wrong type may be beyond this, and any sum of such masses underflows to a perfect 0.
constexpr double extreme_mass = 1e50;

/// Kernels that do not take the scene's masses may have their own in any buffer, or none.
std::vector<Numbers> possible_masses(Investigation& investigation, const StoredState& state) {
    const Numbers given = masses_in(state);
    if (masses_are_known(investigation))
        return {given};
    std::vector<Numbers> all{given, Numbers(given.size(), 1)}, in_buffers = numbers_in_buffers(state);
    for (const StateColumn& column : columns_of(state))
        if (is_kernel_array(column.array))
            in_buffers.push_back(column.read(state));
    // A pin has an inverse mass of 0. It never recoils, so any mass will do for it.
    for (Numbers& values : in_buffers)
        if (2 * std::ranges::count(values, 0.0) < std::ssize(values))
            std::ranges::replace(values, 0.0, 1.0);
    for (Numbers& values : in_buffers)
        if (std::ranges::all_of(values,
                                [](double value) { return value > 1 / extreme_mass && value < extreme_mass; })) {
            all.push_back(values);
            for (double& value : values)
                value = 1 / value;
            all.push_back(std::move(values));
        }
    // Grains weigh as their area or their volume.
    for (const int power : {2, 3})
        std::ranges::transform(investigation.setup().particles.radii, std::back_inserter(all.emplace_back()),
                               [&](double radius) { return std::pow(radius, power); });
    return all;
}

/// A soft wall adds to a particle's kick, but a bounce or a pin changes its answer.
bool is_clean(const Displacement& trial, const Contacts& contacts) {
    bool is_felt = false;
    for (std::size_t i = 0; i < trial.answers.size(); ++i)
        if (glm::length(trial.answers[i]) > contacts.least_answer) {
            if (contacts.is_held[i])
                return false;
            is_felt = true;
        }
    return is_felt;
}

/// Moves any set of particles at once, each always by the same amount.
class JointMoves {
public:
    JointMoves(StepLab& lab, const StoredState& state, const KernelChange& change)
        : lab_(lab), state_(state), terms_{.dt_divisor = instant_divisor, .change = change},
          base_(lab.effect_of(state, terms_)), moves_(lab.jitter(lab.small_length(), 7)) {}

    const Vec3& move_of(std::size_t index) const { return moves_[index]; }

    Vectors answers_to(std::span<const std::size_t> moved) const {
        Vectors amounts(moves_.size(), Vec3(0));
        for (const std::size_t i : moved)
            amounts[i] = moves_[i];
        return (lab_.effect_of(nudged(state_, "position", amounts), terms_) - base_).kicks;
    }

    /// Those that are not held, and feel none that is.
    std::vector<std::size_t> clear_ones(const Contacts& contacts) const {
        return clear_of([&](std::size_t i) { return contacts.is_held[i] || is_pinned(contacts, i); });
    }
    std::vector<std::size_t> clear_of_pins(const Contacts& contacts) const {
        return clear_of([&](std::size_t i) { return is_pinned(contacts, i); });
    }

    bool cancel(std::span<const std::size_t> moved, const Contacts& contacts, const Numbers& masses) const {
        return moved.empty() || imbalance_of(answers_to(moved), masses) < contacts.least_imbalance / dilution;
    }

private:
    /// The end of a wire may be pinned just by getting no force.
    static bool is_pinned(const Contacts& contacts, std::size_t i) {
        return (!contacts.is_pushed[i] && glm::length(contacts.base.kicks[i]) <= contacts.least_answer) ||
               contacts.base.kicks[i] == Vec3(0) || contacts.base.moves[i] == Vec3(0);
    }

    std::vector<std::size_t> clear_of(const std::function<bool(std::size_t)>& is_anchored) const {
        std::vector<std::size_t> held, clear;
        for (std::size_t i = 0; i < moves_.size(); ++i)
            if (is_anchored(i))
                held.push_back(i);
        const Vectors to_the_held = held.empty() ? Vectors(moves_.size(), Vec3(0)) : answers_to(held);
        for (std::size_t i = 0; i < moves_.size(); ++i)
            if (!is_anchored(i) && to_the_held[i] == Vec3(0))
                clear.push_back(i);
        return clear;
    }

    StepLab& lab_;
    const StoredState& state_;
    StepTerms terms_;
    StepEffect base_;
    Vectors moves_;
};

} // namespace

Contacts Contacts::in(StepLab& lab, const StoredState& state, const KernelChange& change) {
    const StepTerms terms{.dt_divisor = instant_divisor, .change = change};
    Contacts contacts{lab.effect_of(state, terms)};
    const std::size_t count = contacts.base.kicks.size();
    const auto answer_to = [&](std::string_view field, const Vectors& amounts) {
        return lab.effect_of(nudged(state, field, amounts), terms) - contacts.base;
    };
    const StepEffect shaken = answer_to("position", lab.jitter(lab.small_length(), 5)),
                     shifted = answer_to("position", Vectors(count, lab.jitter(lab.small_length(), 1)[0])),
                     boosted = answer_to("velocity", Vectors(count, lab.jitter(lab.small_speed(), 1)[0]));
    const double least = contacts.least_answer =
        std::max(lab.resolution().least_answer * typical_length(shaken.kicks),
                 lab.resolution().rounding * typical_length(state.vectors("velocity")));
    for (std::size_t i = 0; i < count; ++i) {
        contacts.is_pushed.push_back(glm::length(shaken.kicks[i]) >
                                     least * least_share_of_a_push / lab.resolution().least_answer);
        contacts.is_held.push_back(
            glm::length(shifted.kicks[i]) > least || glm::length(shifted.moves[i]) > 0.1 * lab.small_length() ||
            boosted.moves[i] == Vec3(0) || glm::length(boosted.kicks[i]) > 0.1 * lab.small_speed());
    }
    // A weak term beside a stiff one, as bending is beside a bond, leaves only a small share. So the limit is put as
    // low as it can be above what else fails to cancel: rounding, a field too weak to count as holding, and drag.
    const double usual = typical_length(shaken.kicks),
                 rounding = lab.resolution().rounding * typical_length(state.vectors("velocity"));
    double blur = std::max(lab.resolution().finest_share, rounding / usual);
    for (const std::size_t i : contacts.free_ones())
        blur = std::max({blur, glm::length(shifted.kicks[i]) / glm::length(shaken.kicks[i]),
                         glm::length(boosted.kicks[i]) / lab.small_speed() / drag_margin});
    contacts.least_imbalance = std::min(lab.resolution().least_imbalance, blur_margin * blur);
    return contacts;
}

std::vector<std::size_t> Contacts::free_ones() const {
    std::vector<std::size_t> free;
    for (std::size_t i = 0; i < is_held.size(); ++i)
        if (is_pushed[i] && !is_held[i])
            free.push_back(i);
    return free;
}

Displacement Displacement::of(StepLab& lab, const StoredState& state, const Contacts& contacts, std::size_t index,
                              const Vec3& move) {
    Displacement trial{index, move, state};
    trial.moved.set_vector("position", index, state.vectors("position")[index] + move);
    trial.answers = (lab.effect_of(trial.moved, instant_step) - contacts.base).kicks;
    return trial;
}

std::vector<Displacement> free_displacements(StepLab& lab, const StoredState& state, const Contacts& contacts,
                                             const Vectors& directions) {
    // A pin takes no recoil, and so does not show in a trial.
    std::vector<std::size_t> free;
    std::ranges::set_intersection(contacts.free_ones(), JointMoves(lab, state, {}).clear_of_pins(contacts),
                                  std::back_inserter(free));
    const std::size_t tries = std::min(particles_tried, free.size());
    std::vector<Displacement> trials;
    for (std::size_t number = 0; number < tries && trials.size() < particles_moved; ++number) {
        // Even strides would take one column of a lattice, which may lie along a wall.
        const std::size_t first = number * free.size() / tries, last = (number + 1) * free.size() / tries,
                          index = free[first + 3 * number % (last - first)];
        if (directions[index] == Vec3(0))
            continue;
        Displacement trial =
            Displacement::of(lab, state, contacts, index, lab.small_length() * glm::normalize(directions[index]));
        if (glm::length(trial.answers[index]) > contacts.least_answer && is_clean(trial, contacts))
            trials.push_back(std::move(trial));
    }
    return trials;
}

bool all_cancel(StepLab& lab, const StoredState& state, const Contacts& contacts, const Numbers& masses,
                const KernelChange& change) {
    const JointMoves joint(lab, state, change);
    return joint.cancel(joint.clear_ones(contacts), contacts, masses);
}

std::optional<Displacement> odd_one_out(StepLab& lab, const StoredState& state, const Contacts& contacts,
                                        const Numbers& masses) {
    const JointMoves joint(lab, state, {});
    const auto left_over = [&](std::span<const std::size_t> moved) {
        const Vectors answers = joint.answers_to(moved);
        return glm::length(std::transform_reduce(answers.begin(), answers.end(), masses.begin(), Vec3(0)));
    };
    const std::vector<std::size_t> clear = joint.clear_ones(contacts);
    if (joint.cancel(clear, contacts, masses))
        return std::nullopt;
    std::span<const std::size_t> suspects = clear;
    while (suspects.size() > 1) {
        const auto front = suspects.first(suspects.size() / 2), back = suspects.subspan(front.size());
        suspects = left_over(front) > left_over(back) ? front : back;
    }
    Displacement trial = Displacement::of(lab, state, contacts, suspects[0], joint.move_of(suspects[0]));
    if (!is_clean(trial, contacts) || imbalance_of(trial.answers, masses) <= contacts.least_imbalance)
        return std::nullopt;
    return trial;
}

bool masses_are_known(Investigation& investigation) {
    // They may also be a member of a struct, or the fourth lane of the positions.
    static const std::regex mass(R"(\bmass\b)");
    return std::ranges::any_of(investigation.run().engine().kernel_info()->bindings,
                               [](const BindingRow& row) { return std::regex_search(row.gets, mass); });
}

double imbalance_of(const Vectors& answers, const Numbers& masses) {
    Vec3 sum{0};
    double size = 0;
    for (std::size_t i = 0; i < answers.size(); ++i) {
        sum += masses[i] * answers[i];
        size += masses[i] * glm::length(answers[i]);
    }
    return size > 0 ? glm::length(sum) / size : 1;
}

bool is_mended(const Contacts& contacts, double before, double after) {
    return after <= std::min(contacts.least_imbalance, before / 5);
}

double usual_of(Numbers shares, const Contacts& contacts) {
    std::ranges::sort(shares);
    return shares[std::ranges::count(contacts.base.moves, Vec3(0)) > 0 ? 0 : (shares.size() - 1) / 2];
}

std::pair<Numbers, double> best_masses(Investigation& investigation, const StoredState& state, const Contacts& contacts,
                                       const std::vector<Displacement>& trials) {
    const auto usual_imbalance = [&](const Numbers& masses) {
        Numbers shares;
        for (const Displacement& trial : trials)
            shares.push_back(imbalance_of(trial.answers, masses));
        return usual_of(shares, contacts);
    };
    // Of those that cancel, the first is the likeliest. A column that is nearly uniform may beat it by rounding.
    const Numbers masses = std::ranges::min(possible_masses(investigation, state), {}, [&](const Numbers& each) {
        return std::max(usual_imbalance(each), std::min(contacts.least_imbalance, exact_imbalance));
    });
    return {masses, usual_imbalance(masses)};
}

} // namespace nanscope
