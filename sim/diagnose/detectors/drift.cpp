// This compares two states of the run itself, and so needs the lab only to find the line.

#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/workload.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace nanscope {

namespace {

/// Two states come to the host for each step that is looked at.
constexpr double drift_scan_work = 1e9, work_per_compared_particle = 500;
/// A particle coasts along an axis if the step changes its velocity by less than this share. Any scheme then moves it
/// by its velocity times dt, within the same share.
constexpr double coasting_share = 0.1;
/// Fewer that coast may be pinned, or lie at a wall.
constexpr std::size_t least_coasting = 4;

/// For each axis, the usual move over the velocity times dt. Nothing where too few particles coast along it.
using DriftShares = std::array<std::optional<double>, 3>;

DriftShares shares_of(const Vectors& velocities, const StepEffect& effect, double dt) {
    DriftShares usual;
    for (int axis = 0; axis < 3; ++axis) {
        Numbers shares;
        for (std::size_t i = 0; i < velocities.size(); ++i)
            if (std::abs(effect.kicks[i][axis]) < coasting_share * std::abs(velocities[i][axis]))
                shares.push_back(effect.moves[i][axis] / (velocities[i][axis] * dt));
        if (shares.size() < std::max(least_coasting, velocities.size() / 4))
            continue;
        const auto middle = shares.begin() + std::ssize(shares) / 2;
        std::ranges::nth_element(shares, middle);
        usual.at(static_cast<std::size_t>(axis)) = *middle;
    }
    return usual;
}

bool is_near(const std::optional<double>& share, double wanted) {
    return share && std::abs(*share - wanted) < coasting_share;
}

/// What a lost, a reversed or a cancelled move leaves. Other shares come from substeps, or from a speed kept apart.
bool is_of_a_slip(const std::optional<double>& share) {
    return is_near(share, -1) || is_near(share, 0) || is_near(share, 0.5);
}

bool keeps_the_law(StepLab& lab, const KernelChange& change) {
    const StoredState& state = lab.states().front();
    const DriftShares shares =
        shares_of(state.vectors("velocity"), lab.effect_of(state, {.dt_divisor = instant_divisor, .change = change}),
                  lab.dt() / instant_divisor);
    return std::ranges::any_of(shares, [](const std::optional<double>& share) { return is_near(share, 1); }) &&
           std::ranges::none_of(shares, is_of_a_slip);
}

/// Nothing if the lab sees no fault, as it does not where rounding swallows the moves.
std::optional<std::vector<Repair>> drift_repairs(Investigation& investigation) {
    StepLab* lab = StepLab::allowance(investigation) >= steps_per_response ? investigation.lab() : nullptr;
    try {
        if (lab && keeps_the_law(*lab, {}))
            return std::nullopt;
        if (lab)
            return find_repairs(investigation, lab->states().front(), investigation.setup().particles.size() / 2,
                                {Alteration::Kind::OtherSign}, 2, [&](const KernelChange& change) {
                                    return keeps_the_law(*lab, change) ? std::optional(0.0) : std::nullopt;
                                });
    } catch (const LabFault&) {
        investigation.explanation.notes.emplace_back("The search for a wrong move led the kernels into a fault.");
    } catch (const InputError& error) {
        investigation.explanation.notes.push_back("A wrong move could not be traced: " + describe(error));
    }
    return std::vector<Repair>();
}

/// Velocities may be a mere output, or headings. So either another axis must keep the law, or a change must restore it.
Detection describe_drift(Investigation& investigation, std::int64_t step, const DriftShares& shares) {
    const auto wrong = std::ranges::find_if(shares, is_of_a_slip);
    const std::optional<std::vector<Repair>> repairs = drift_repairs(investigation);
    if (!repairs)
        return Detection::not_checked("Moves are lost, but not in a short step in double precision.");
    if (repairs->empty() &&
        std::ranges::none_of(shares, [](const std::optional<double>& share) { return is_near(share, 1); }))
        return Detection::not_checked("The particles move by something else than their velocities times dt, and no "
                                      "change of sign was found that mends that.");
    Cause cause{.kind = CauseClass::Integrator,
                .step = step,
                .summary =
                    fmt::format("In step {}, the particles move along {} by {:.1f} times their velocity times dt.",
                                with_commas(step), "xyz"[wrong - shares.begin()], wrong -> value_or(0)),
                .advice = "A step must add the velocity times dt to each position, along every axis."};
    cause.summary += blame_repairs(investigation, *repairs, "they move by all of it", cause);
    return Detection::finding(std::move(cause));
}

Detection look_for_wrong_drift(Investigation& investigation) {
    if (std::ranges::any_of(investigation.explanation.findings, [](const Cause& finding) {
            return finding.kind == CauseClass::Integrator || finding.kind == CauseClass::Precision;
        }))
        return Detection::not_checked("Another check has already found fault with the update.");
    if (uses_of_kernels(investigation).time_steps.empty())
        return Detection::not_checked("No kernel takes dt.");
    std::vector<std::int64_t> steps = steps_to_question(investigation), answered;
    const double work = work_per_compared_particle * static_cast<double>(investigation.setup().particles.size());
    steps.resize(std::min(steps.size(), static_cast<std::size_t>(steps_within(drift_scan_work, work))));
    std::vector<PlotPoint> readings;
    std::optional<Detection> detection;
    for (const std::int64_t step : steps) {
        const Particles before = investigation.particles_at(step), after = investigation.particles_at(step + 1);
        StepEffect effect =
            StepEffect{after.positions, after.velocities} - StepEffect{before.positions, before.velocities};
        for (Vec3& move : effect.moves)
            move = investigation.setup().box.nearest_image(move);
        const DriftShares shares =
            shares_of(before.velocities, effect, investigation.run().engine().scene().get(keys::dt));
        if (std::ranges::all_of(shares, [](const auto& share) { return share == DriftShares::value_type(); }))
            continue;
        answered.push_back(step + 1);
        readings.push_back({step + 1, 0});
        for (const std::optional<double>& share : shares)
            readings.back().value = std::max(readings.back().value, std::abs(share.value_or(1) - 1));
        // A floor or a belt may hold most particles later on, but a slip is there from the start.
        if (answered.size() == 1 && std::ranges::any_of(shares, is_of_a_slip))
            detection = describe_drift(investigation, step + 1, shares);
    }
    if (answered.empty())
        return Detection::not_checked("Too few particles keep their velocity through a step.");
    if (!detection)
        detection =
            Detection::clear(fmt::format("No move was lost, halved or reversed at {}.", listed_steps(answered)));
    detection->readings = std::move(readings);
    return std::move(*detection);
}

} // namespace

Detector drift_detector() {
    return {.name = "drift",
            .title = "A move that does not follow the velocity",
            .needs = needs_of_a_question(),
            .law = Law{"Particles move by their velocities", "share of the move that is lost or added"},
            .look = look_for_wrong_drift};
}

} // namespace nanscope
