#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/physics/correspondence.h"
#include "sim/diagnose/physics/displacements.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/responses.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace nanscope {

namespace {

/// Of a period, or else of the particles' spacing. It is no simple fraction, so no grid of cells maps onto itself.
constexpr double shift_share = 0.37;
/// Place matters everywhere if fewer than this share of the particles that are pushed are free of it.
constexpr double least_free_share = 0.1;

double free_share(const Contacts& contacts) {
    return static_cast<double>(contacts.free_ones().size()) /
           static_cast<double>(std::max<std::ptrdiff_t>(1, std::ranges::count(contacts.is_pushed, true)));
}

/// A field is meant to depend on place. A sum of two positions, where their difference belongs, is not.
std::optional<Cause> sum_of_positions(Investigation& investigation, const StoredState& state,
                                      const Contacts& contacts) {
    StepLab& lab = *investigation.lab();
    const auto pushed =
        static_cast<std::size_t>(std::ranges::find(contacts.is_pushed, true) - contacts.is_pushed.begin());
    std::vector<Repair> repairs =
        find_repairs(investigation, state, pushed, {Alteration::Kind::OtherSign}, 8,
                     [&](const KernelChange& change) -> std::optional<double> {
                         const double share = free_share(Contacts::in(lab, state, change));
                         return share > 3 * least_free_share ? std::optional(1 - share) : std::nullopt;
                     });
    // Other changes only move a wall away, or drown it in another force.
    std::erase_if(repairs,
                  [](const Repair& repair) { return !repair.mending && repair.operation.site.operation != "+"; });
    if (repairs.empty())
        return std::nullopt;
    Cause cause{.kind = CauseClass::Symmetry,
                .particles = investigation.ids_of({pushed}),
                .summary = "The forces change if all particles are shifted together.",
                .advice = "A force between two particles depends on the difference of their positions."};
    cause.summary += blame_repairs(investigation, repairs, "they do not", cause);
    return cause;
}

/// The first subtraction whose result differs by a whole period between two tapes of one particle.
Tape raw_separation(const Tape& own, const Tape& shifted, const Vec3& period) {
    std::map<std::size_t, std::vector<const TraceRecord*>> others;
    for (const TraceRecord& seen : shifted)
        if (seen.site.operation == "-")
            others[seen.site_number].push_back(&seen);
    for (const TraceRecord& seen : own)
        for (const TraceRecord* other : others[seen.site_number])
            for (std::size_t lane = 0; lane < seen.result.size(); ++lane)
                for (int axis = 0; axis < 3; ++axis)
                    if (std::abs(std::abs(seen.result[lane] - other->result[lane]) - period[axis]) <
                        1e-9 * period[axis])
                        return {seen};
    return {};
}

Cause describe_shift(Investigation& investigation, const Restatement& shift, const std::vector<std::size_t>& differing,
                     const std::vector<Repair>& repairs) {
    const bool misses_pairs = !repairs.empty() && repairs[0].operation.site.is_of_integers();
    std::vector<std::size_t> ascending = differing;
    std::ranges::sort(ascending);
    Cause cause{.kind = misses_pairs ? CauseClass::Neighbours : CauseClass::Symmetry,
                .particles = investigation.ids_of(ascending)};
    cause.summary = fmt::format(
        "With all particles shifted together, step {} treats {} differently, though no wall or field acts on them.",
        with_commas(shift.own.plain.sample.step + 1), counted(std::ssize(differing), "particle"));
    StepLab& lab = *investigation.lab();
    const Tape separation = repairs.empty() ? raw_separation(lab.tape_of(shift.own.plain, differing[0], instant_step),
                                                             lab.tape_of(shift.other.plain, differing[0], instant_step),
                                                             investigation.setup().box.period())
                                            : Tape();
    if (separation.empty()) {
        cause.summary += blame_repairs(investigation, repairs, "it treats them alike", cause);
    } else {
        blame_first(investigation, separation, cause);
        cause.summary += fmt::format(" The separation {} then differs by a whole period.",
                                     operation_text(investigation, separation[0].site));
    }
    cause.advice =
        "Search all cells around a particle, and across periodic faces take the nearest image of each separation.";
    return cause;
}

Answer ask_about_shift(Investigation& investigation, StepLab& lab, const StoredState& state) {
    const Box& box = investigation.setup().box;
    const NearbyStates pair = NearbyStates::around(lab, state);
    const Contacts contacts = Contacts::in(lab, pair.plain);
    if (std::ranges::count(contacts.is_pushed, true) == 0)
        return {.obstacle = "No force depends on where the particles are."};
    if (free_share(contacts) < least_free_share) {
        // One search is enough, since the lines are the same in every state.
        if (std::optional<Cause> cause =
                &state == &lab.states().front() ? sum_of_positions(investigation, pair.plain, contacts) : std::nullopt)
            return Answer::of(100, true, [cause] { return *cause; });
        return {.obstacle = "A wall or a field acts on nearly all particles."};
    }

    const Vectors positions = state.vectors("position");
    // Kernels that let particles leave a periodic box may rely on that for their bonds.
    const bool wraps =
        std::ranges::all_of(positions, [&](const Vec3& position) { return box.wrapped(position) == position; });
    Vectors amounts = pair.plain.vectors("position");
    Vec3 shift{0};
    for (int axis = 0; axis < 3; ++axis)
        if (lab.is_spread_along(axis))
            shift[axis] = shift_share * (box.is(axis, Boundary::Periodic) ? box.period()[axis] : lab.spacing());
    for (Vec3& amount : amounts)
        amount = wraps ? box.wrapped(amount + shift) - amount : shift;
    Restatement shifted{pair,
                        pair.transformed([&](const StoredState& each) { return nudged(each, "position", amounts); })};
    shifted.is_excused = Contacts::in(lab, shifted.other.plain).is_held;
    for (std::size_t i = 0; i < positions.size(); ++i)
        shifted.is_excused[i] = shifted.is_excused[i] || contacts.is_held[i];
    const std::vector<std::size_t> differing = shifted.differing(lab);
    const double reading = percent_of(differing, investigation);
    if (differing.empty())
        return {reading};
    using enum Alteration::Kind;
    const auto repairs = [=, &investigation] {
        return repairs_of(investigation, {shifted}, differing[0], {OneMore, OneLess, OtherSign});
    };
    if (box.has(Boundary::Periodic))
        return Answer::of(reading, true,
                          [=, &investigation] { return describe_shift(investigation, shifted, differing, repairs()); });
    // Between walls it may be an obstacle or a zone that makes the difference, unless a slip by one does.
    const std::vector<Repair> slips = repairs_of(investigation, {shifted}, differing[0], {OneMore, OneLess});
    if (slips.empty())
        return {.obstacle = "Place matters to some particles, as it does beside an obstacle."};
    return Answer::of(reading, true,
                      [=, &investigation] { return describe_shift(investigation, shifted, differing, slips); });
}

Detection look_for_dependence_on_place(Investigation& investigation) {
    const Detection detection = ask_in_each_state(
        investigation, 6 * steps_per_response, "Shifting all particles together changed nothing but walls and fields",
        [&](StepLab& lab, const StoredState& state) { return ask_about_shift(investigation, lab, state); });
    return judged(investigation, detection, "symmetry", [](const Cause& cause) { return cause.where.line > 0; });
}

} // namespace

Detector shift_detector() {
    return {.name = "shift",
            .title = "A wrong image, or a cell that is not searched",
            .needs = needs_of_a_whole_step(),
            .law = Law{"Only separations matter, and not places", "% of the particles treated differently"},
            .look = look_for_dependence_on_place};
}

} // namespace nanscope
