#include "sim/diagnose/text/idioms/force_terms.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// Products of sums grow quickly. Terms beyond these are not judged.
constexpr std::size_t most_terms = 24;

bool is_a_place(const ForceTerm& term) {
    return term.place != ForceTerm::Owner::Nobody;
}

bool is_a_separation(const ForceTerm& term) {
    return term.is_bare && term.separations == 1 && term.velocities == 0;
}

bool is_odd(const ForceTerm& term) {
    return (term.separations + term.velocities) % 2 == 1;
}

ForceTerm ruling_one(const ForceTerm& one, const ForceTerm& other, std::uint64_t unknown) {
    if (one.power == other.power)
        return one.sign == other.sign ? one : ForceTerm{.unknowns = unknown, .is_timed = one.is_timed};
    const ForceTerm &lower = one.power < other.power ? one : other, &higher = one.power < other.power ? other : one;
    // A square with a constant added is only softened.
    if (one.sign == other.sign)
        return lower.power == 0 && higher.power == 2 ? higher : lower;
    ForceTerm difference = lower;
    difference.fades = true;
    difference.is_a_stretch = higher.sign > 0 && higher.power == 1;
    return difference;
}

ForceTerms sum_with_a_place(const ForceTerm& place, const ForceTerms& rest, std::uint64_t unknown) {
    const auto other = std::ranges::find_if(rest, is_a_place);
    // A move, a period and a margin leave a position a position.
    if (other == rest.end())
        return {place};
    if (other->sign == place.sign)
        return {{.unknowns = unknown}};
    return {{.sign = place.place == ForceTerm::Owner::Self ? place.sign : other->sign,
             .unknowns = place.place == other->place ? unknown : 0,
             .separations = 1,
             .axis = place.axis,
             .power = 1}};
}

} // namespace

ForceTerms negated(ForceTerms terms) {
    for (ForceTerm& term : terms)
        term.sign = -term.sign;
    return terms;
}

ForceTerms sum_of(ForceTerms left, const ForceTerms& right, std::uint64_t unknown) {
    if (left.size() == 1 && is_a_place(left[0]))
        return sum_with_a_place(left[0], right, unknown);
    if (right.size() == 1 && is_a_place(right[0]))
        return right;
    // The same goes for a separation and the periods of its nearest image.
    if (left.size() == 1 && is_a_separation(left[0]) && std::ranges::all_of(right, &ForceTerm::is_a_scalar))
        return left;
    for (const ForceTerm& term : right) {
        const auto is_a_rival = [&](const ForceTerm& other) {
            return term.is_a_scalar() && other.is_a_scalar() && !term.is_gravity && !other.is_gravity &&
                   term.unknowns == other.unknowns && term.is_timed == other.is_timed;
        };
        if (const auto rival = std::ranges::find_if(left, is_a_rival); rival != left.end())
            *rival = ruling_one(*rival, term, unknown);
        else if (left.size() < most_terms && std::ranges::count(left, term) == 0)
            left.push_back(term);
    }
    return left;
}

ForceTerms product_of(const ForceTerms& left, const ForceTerms& right, std::uint64_t unknown) {
    ForceTerms all;
    for (const ForceTerm& a : left)
        for (const ForceTerm& b : right) {
            const bool mixes_axes = is_odd(a) && is_odd(b) && a.axis >= 0 && b.axis >= 0 && a.axis != b.axis;
            // A term in dt² corrects a step.
            const bool is_no_force = mixes_axes || is_a_place(a) || is_a_place(b) || (a.is_timed && b.is_timed);
            ForceTerm term{.sign = a.sign * b.sign,
                           .unknowns = a.unknowns ^ b.unknowns ^ (is_no_force ? unknown : 0),
                           .separations = a.separations + b.separations,
                           .velocities = a.velocities + b.velocities,
                           .axis = is_odd(a) && is_odd(b) ? -1 : std::max(a.axis, b.axis),
                           .power = a.power + b.power,
                           .is_bare = false,
                           .is_timed = a.is_timed || b.is_timed,
                           .fades = a.fades || b.fades,
                           .is_a_stretch = a.is_a_stretch || b.is_a_stretch,
                           .has_mass = a.has_mass || b.has_mass,
                           .is_gravity = a.is_gravity || b.is_gravity};
            term.separations = term.is_a_scalar() ? 0 : term.separations;
            all = sum_of(std::move(all), {term}, unknown);
        }
    return all;
}

ForceTerms power_of(const ForceTerms& base, double exponent, std::uint64_t unknown) {
    const auto ruling = std::ranges::find(base, false, &ForceTerm::is_timed);
    const bool keeps_the_sign = std::abs(std::fmod(exponent, 2)) == 1;
    // What is divided by dt is no step.
    ForceTerm term = ruling == base.end() ? ForceTerm() : *ruling;
    if (!term.is_a_scalar() || std::ranges::count_if(base, [](const ForceTerm& each) { return !each.is_timed; }) > 1)
        return {{.unknowns = keeps_the_sign ? unknown : 0}};
    return {{.sign = keeps_the_sign ? term.sign : 1,
             .unknowns = keeps_the_sign ? term.unknowns : 0,
             .power = term.power * exponent,
             .fades = term.fades && exponent > 0}};
}

ForceTerms along(ForceTerms terms, int axis) {
    if (axis < 0)
        return terms;
    std::erase_if(terms, [&](const ForceTerm& term) { return term.axis >= 0 && term.axis != axis; });
    for (ForceTerm& term : terms)
        term.axis = term.is_a_scalar() && !term.is_gravity ? -1 : axis;
    return terms;
}

ForceTerms from_lane(ForceTerms terms, int axis) {
    terms = along(std::move(terms), axis);
    for (ForceTerm& term : terms)
        term.axis = term.is_gravity && term.is_a_scalar() ? term.axis : -1;
    return terms;
}

} // namespace nanscope
