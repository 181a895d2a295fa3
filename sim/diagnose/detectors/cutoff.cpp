// A soft force fades out at its cutoff, through a term such as h - r. With h + r it is strongest there, and then jumps
// to 0. Many sound forces jump too, so a jump counts only if such a sum is seen, and its difference removes the jump.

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

/// Of their spacing: far enough for a few pairs to cross a cutoff, and not for a smooth force to bend much.
constexpr double stride_share = 0.01;
/// Forces jump if the second difference of the kicks is this share of the first. Jumps alone make them equal.
constexpr double least_roughness = 0.5;
/// A repair must make the second difference so many times smaller.
constexpr double smoothed_ratio = 10;

/// Of the kicks, between states in which all particles are moved one way, not at all, and the other way.
struct Differences {
    Vectors first, second;
};

Differences differences_of(StepLab& lab, const StoredState& state, const KernelChange& change = {}) {
    const auto effect_at = [&](double way) {
        return lab.effect_of(nudged(state, "position", lab.jitter(way * stride_share * lab.spacing(), 8)),
                             {.dt_divisor = instant_divisor, .change = change});
    };
    const StepEffect behind = effect_at(-1), here = effect_at(0), ahead = effect_at(1);
    return {(ahead - behind).kicks, ((ahead - here) - (here - behind)).kicks};
}

/// The sums of a fixed number and of one that moves with the particles, which comes near to it but never passes it.
std::set<std::size_t> sums_up_to_a_limit(const Tape& own, const Tape& near) {
    std::map<std::size_t, double> highest_share;
    for (std::size_t at = 0; at < std::min(own.size(), near.size()) && own[at].site_number == near[at].site_number;
         ++at) {
        if (own[at].site.operation != "+")
            continue;
        const std::size_t fixed = own[at].operands[0] == near[at].operands[0] ? 0 : 1;
        const double share = own[at].operands[1 - fixed][0] / own[at].operands[fixed][0];
        const bool fits = own[at].operands[fixed] == near[at].operands[fixed] && share >= 0 &&
                          (share == 0 || own[at].result != near[at].result);
        double& highest = highest_share[own[at].site_number];
        highest = std::max(highest, fits ? share : HUGE_VAL);
    }
    std::set<std::size_t> sites;
    for (const auto& [site, share] : highest_share)
        if (share > 0.5 && share <= 1)
            sites.insert(site);
    return sites;
}

Answer ask_about_cutoff(Investigation& investigation, StepLab& lab, const StoredState& given) {
    // A dashpot jumps at first contact, and is meant to.
    const NearbyStates pair = NearbyStates::around(lab, given).transformed(at_rest);
    const Differences before = differences_of(lab, pair.plain);
    const double bend = typical_length(before.second), slope = typical_length(before.first);
    if (bend <= least_roughness * slope)
        return {slope > 0 ? bend / slope : 0};
    const auto roughest = static_cast<std::size_t>(
        std::ranges::max_element(before.second, {}, [](const Vec3& each) { return glm::length(each); }) -
        before.second.begin());
    const Tape own = lab.tape_of(pair.plain, roughest, instant_step);
    std::vector<Repair> repairs;
    for (const std::size_t site : sums_up_to_a_limit(own, lab.tape_of(pair.nudged, roughest, instant_step))) {
        const Repair repair{*std::ranges::find(own, site, &TraceRecord::site_number),
                            {site, Alteration::Kind::OtherSign}};
        const Differences after = differences_of(lab, pair.plain, repair.change());
        if (smoothed_ratio * typical_length(after.second) < bend &&
            typical_length(after.second) < typical_length(after.first))
            repairs.push_back(repair);
    }
    return Answer::of(bend / slope, !repairs.empty(), [=, &investigation] {
        Cause cause{.kind = CauseClass::EnergySource,
                    .particles = investigation.ids_of({roughest}),
                    .summary = "A force jumps where a pair crosses its cutoff.",
                    .advice = "A soft force fades with the cutoff less the distance."};
        cause.summary += blame_repairs(investigation, repairs, "it fades out there", cause);
        return cause;
    });
}

Detection look_for_jump(Investigation& investigation) {
    if (const std::optional<Detection> skipped = unless_a_line_is_named(investigation))
        return *skipped;
    const Detection detection = ask_in_each_state(
        investigation, 16, "No force was seen to jump at its cutoff for want of a minus sign",
        [&](StepLab& lab, const StoredState& state) { return ask_about_cutoff(investigation, lab, state); });
    return judged(investigation, detection, "", [](const Cause&) { return true; });
}

} // namespace

Detector cutoff_detector() {
    return {.name = "cutoff",
            .title = "A force that grows where it should fade",
            .needs = needs_of_a_question(),
            .law = Law{"Soft forces fade at their cutoff", "jumps of the forces, over their smooth change"},
            .look = look_for_jump};
}

} // namespace nanscope
