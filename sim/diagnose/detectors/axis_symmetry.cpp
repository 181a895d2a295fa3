#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/lines/ranking_of_lines.h"
#include "sim/diagnose/physics/correspondence.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/responses.h"
#include "sim/diagnose/physics/state_columns.h"
#include "sim/diagnose/text/mending.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>
#include <span>

namespace nanscope {

namespace {

/// Where there is gravity, a floor is meant too. Then more than this share of the particles must differ.
constexpr double share_at_the_floor = 0.3;
/// So many of the particles that differ most are traced.
constexpr std::size_t particles_traced = 3;

/// Of the extent of a program's particles.
constexpr double most_mismatch = 0.15;

/// It exchanges two axes. With one of them reversed too, that is a quarter turn, which a signed area, a cross product
/// and a magnetic field keep.
struct Mirror {
    int first = 0, second = 1;
    double centre = 0; ///< along the first
    bool turns = false;
    std::vector<std::size_t> differing;

    Mirror as_a_turn() const { return {first, second, centre, true}; }

    NearbyStates image_of(const NearbyStates& pair, const Texts& axial = {}) const {
        return pair.transformed([&](const StoredState& state) {
            const StoredState exchanged = with_axes_exchanged(state, first, second, axial);
            return turns ? with_axis_reversed(exchanged, first, centre) : exchanged;
        });
    }
    /// An effect on an image, told in the terms of the state itself.
    StepEffect image_of(StepEffect effect) const {
        for (Vectors* vectors : {&effect.moves, &effect.kicks})
            for (Vec3& vector : *vectors) {
                vector[first] *= turns ? -1 : 1;
                std::swap(vector[first], vector[second]);
            }
        return effect;
    }
    Restatement restating(const NearbyStates& pair) const {
        return {pair, image_of(pair), [mirror = *this](const StepEffect& effect) { return mirror.image_of(effect); }};
    }
};

/// A program does not say where its walls are, but the box around its particles hints at it.
bool are_alike(const Setup& setup, int first, int second) {
    const Box& box = setup.box;
    const double mismatch = std::abs(box.lo[first] - box.lo[second]) + std::abs(box.hi[first] - box.hi[second]);
    if (setup.program)
        return mismatch < most_mismatch * box.size()[first];
    return box.boundary.at(static_cast<std::size_t>(first)) == box.boundary.at(static_cast<std::size_t>(second)) &&
           (mismatch == 0 || box.is(first, Boundary::Open));
}

std::vector<Mirror> mirrors_of(const StepLab& lab, const Setup& setup) {
    std::vector<Mirror> mirrors;
    for (const auto& [first, second] : {std::pair(0, 2), {0, 1}, {1, 2}})
        if (lab.is_spread_along(first) && lab.is_spread_along(second) && are_alike(setup, first, second))
            mirrors.push_back({first, second, setup.box.centre()[first]});
    return mirrors;
}

/// Whether most particles get the same extra kick in the mirror, as gravity along one of its axes gives them.
bool has_gravity(StepLab& lab, const NearbyStates& pair, const Mirror& mirror) {
    Vectors extra = (lab.effect_of(pair.plain, instant_step) -
                     mirror.image_of(lab.effect_of(mirror.image_of(pair).plain, instant_step)))
                        .kicks;
    const auto middle = extra.begin() + std::ssize(extra) / 2;
    std::ranges::nth_element(extra, middle, {}, [&](const Vec3& kick) { return kick[mirror.first]; });
    const Vec3 usual = *middle;
    return 2 * std::ranges::count_if(
                   extra, [&](const Vec3& kick) { return glm::distance(kick, usual) < 0.01 * glm::length(usual); }) >
           std::ssize(extra);
}

/// A floor may have other values than the walls, or lack a lid. But it is not meant to differ by the letter of an axis.
bool is_mended_by_a_letter(Investigation& investigation, const Restatement& image) {
    return std::ranges::any_of(mendings_to_try(investigation), [&](const OddLine& odd) {
        try {
            return odd.kind <= OddLine::Kind::SameAxis &&
                   image.differing(*investigation.lab(), {.mending = &odd}).empty();
        } catch (const LabFault&) {
            return false;
        }
    });
}

/// A slip in the line for z also makes the sound line for y look wrong, in the mirror between those two. Only the slip
/// shows in every mirror that z is part of.
Tape suspects_in(StepLab& lab, const NearbyStates& pair, const std::vector<Mirror>& mirrors) {
    Tape suspects;
    std::map<std::size_t, double> votes;
    for (const Mirror& mirror : mirrors)
        for (std::size_t rank = 0; rank < std::min(particles_traced, mirror.differing.size()); ++rank) {
            const std::size_t item = mirror.differing[rank];
            const Tape own = lab.tape_of(pair.plain, item), near = lab.tape_of(pair.nudged, item);
            const Tape mirrored = lab.tape_of(mirror.image_of(pair).plain, item);
            double weight = 1;
            for (const TraceRecord& difference : mirrored.empty() ? Tape() : first_differences(own, near, mirrored)) {
                if (!votes.contains(difference.site_number))
                    suspects.push_back(difference);
                votes[difference.site_number] += (weight *= 0.7);
            }
        }
    std::ranges::stable_sort(suspects, std::greater(),
                             [&](const TraceRecord& suspect) { return votes[suspect.site_number]; });
    return suspects;
}

std::vector<Repair> repairs_in(Investigation& investigation, const NearbyStates& pair, std::span<const Mirror> mirrors,
                               bool as_turns) {
    std::vector<Restatement> images;
    images.reserve(mirrors.size());
    for (const Mirror& each : mirrors)
        images.push_back((as_turns ? each.as_a_turn() : each).restating(pair));
    using enum Alteration::Kind;
    return repairs_of(investigation, images, mirrors[0].differing[0], {OneMore, OneLess, OtherSign});
}

/// A model may have a handedness, or an upright axis, on purpose. A slip must then be found within what is left: all
/// quarter turns, or only those about that axis.
std::vector<Repair> repairs_by_turns(Investigation& investigation, const NearbyStates& pair,
                                     const std::vector<Mirror>& broken) {
    std::vector<Repair> repairs = repairs_in(investigation, pair, broken, true);
    for (std::size_t plane = 0; plane < broken.size() && broken.size() == 3 && repairs.empty(); ++plane)
        repairs = repairs_in(investigation, pair, std::span(broken).subspan(plane, 1), true);
    return repairs;
}

Cause describe_asymmetry(Investigation& investigation, const NearbyStates& pair, const std::vector<Mirror>& broken) {
    const Mirror& mirror = broken[0];
    std::vector<std::size_t> differing = mirror.differing;
    std::ranges::sort(differing);
    Cause cause{.kind = CauseClass::Symmetry, .particles = investigation.ids_of(differing)};
    // Comparing misses a wrong sign, which leaves the sizes alike, and a loop that ends too soon makes all differ.
    std::vector<Repair> slips = repairs_in(investigation, pair, broken, false);
    const bool is_by_sign = !slips.empty() && !slips[0].mending && !slips[0].operation.site.is_of_integers();
    if (slips.empty())
        slips = repairs_by_turns(investigation, pair, broken);
    Tape suspects = slips.empty() || is_by_sign ? suspects_in(*investigation.lab(), pair, broken) : Tape();
    // Another sign may only spoil the sound axes too, so the two steps must also first part on its line.
    if (is_by_sign && !suspects.empty() && suspects[0].site.where != slips[0].operation.site.where) {
        suspects.insert(suspects.begin() + 1, slips[0].operation);
        investigation.trials.push_back({slips[0].operation.site.where, unlikely_slip});
        slips.clear();
    }
    if (!slips.empty())
        suspects.clear();
    const std::string others = blame_first(investigation, suspects, cause);
    cause.summary =
        fmt::format("With {} in the whole state, step {} treats {} of {} differently.{}{}",
                    fmt::format(fmt::runtime(mirror.turns ? "a quarter turn from {} to {}" : "{} and {} exchanged"),
                                "xyz"[mirror.first], "xyz"[mirror.second]),
                    with_commas(pair.plain.sample.step + 1), with_commas(std::ssize(differing)),
                    counted(static_cast<std::int64_t>(investigation.setup().particles.size()), "particle"),
                    suspects.empty() ? ""
                                     : fmt::format(" The two steps first part at {}.",
                                                   operation_text(investigation, suspects[0].site)),
                    others);
    if (!slips.empty())
        cause.summary += blame_repairs(investigation, slips, "it treats them alike", cause);
    else if (broken.size() == 2)
        cause.summary += " A turn about the axis that is singled out changes nothing, so that may be meant.";
    cause.advice = "Unless one direction is meant to be special, compare the lines for x, y and z, letter by letter.";
    return cause;
}

Answer ask_about_axes(Investigation& investigation, StepLab& lab, const StoredState& state) {
    std::vector<Mirror> mirrors = mirrors_of(lab, investigation.setup());
    if (mirrors.empty())
        return {.obstacle = "The box, or the spread of the particles, has no two axes alike."};
    const NearbyStates pair = NearbyStates::around(lab, state);
    const StepEffect response = response_of(lab, pair);
    const auto differing_with = [&](const Mirror& mirror, const Texts& axial) {
        return differing_particles(lab, response, mirror.image_of(response_of(lab, mirror.image_of(pair, axial))),
                                   pair.plain);
    };
    for (Mirror& mirror : mirrors) {
        mirror.differing = differing_with(mirror, {});
        if (!mirror.differing.empty())
            if (std::vector<std::size_t> turned = differing_with(mirror.as_a_turn(), {});
                turned.size() < mirror.differing.size()) {
                mirror = mirror.as_a_turn();
                mirror.differing = std::move(turned);
            }
        // A buffer does not say whether it holds spins.
        if (!mirror.differing.empty() &&
            differing_with({mirror.first, mirror.second}, changed_arrays(lab.first_state(), lab.states().back()))
                .empty())
            mirror.differing.clear();
        if (const double share =
                static_cast<double>(mirror.differing.size()) / static_cast<double>(response.moves.size());
            share > 0 && share <= share_at_the_floor && has_gravity(lab, pair, mirror) &&
            !is_mended_by_a_letter(investigation, mirror.restating(pair)))
            mirror.differing.clear();
    }
    std::erase_if(mirrors, [](const Mirror& mirror) { return mirror.differing.empty(); });
    if (mirrors.empty())
        return {};
    if (const std::string list = carried_list(lab, pair, response); !list.empty())
        return {.obstacle = fmt::format("The kernels keep {} from step to step, which cannot be mirrored.", list)};
    return {percent_of(mirrors[0].differing, investigation),
            [=, &investigation] { return describe_asymmetry(investigation, pair, mirrors); }};
}

Detection look_for_asymmetry(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, 4 * steps_per_response,
        "Exchanging or turning two axes that are alike, and along which the particles are spread, changed nothing but "
        "constant "
        "forces and floors",
        [&](StepLab& lab, const StoredState& state) { return ask_about_axes(investigation, lab, state); });
    // An axis that is meant would hide the true cause. If none is found, this becomes the cause after all.
    return judged(investigation, detection, "symmetry",
                  [&](const Cause& cause) { return is_borne_out(investigation, cause.where); });
}

} // namespace

Detector axis_symmetry_detector() {
    return {.name = "symmetry",
            .title = "An axis that is treated unlike the others",
            .needs = needs_of_a_whole_step(),
            .law = Law{"All axes are treated alike", "% of the particles treated differently"},
            .look = look_for_asymmetry};
}

} // namespace nanscope
