#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/lines/source_of_cause.h"
#include "sim/diagnose/physics/correspondence.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/physics/state_columns.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>

namespace nanscope {

namespace {

/// Where partners follow from the index, as in a cloth, another order changes nearly every particle's step. A search
/// that drops some changes at most this share; without lists, only the few at the ends of a loop.
constexpr double most_with_lists = 0.9, most_without_lists = 0.25;
constexpr std::size_t particles_examined = 8;
/// Every interval up to 16 divides this, and so do 20, 25, 50 and 100.
constexpr std::int64_t step_of_every_rebuild = 3'603'600;

/// Neighbours in the old order are far apart in this one.
std::vector<std::size_t> scattered_order(std::size_t count) {
    auto stride = static_cast<std::size_t>(0.618 * static_cast<double>(count)) + 1;
    while (std::gcd(stride, count) != 1)
        ++stride;
    std::vector<std::size_t> order(count);
    for (std::size_t i = 0; i < count; ++i)
        order[i] = (count / 2 + i * stride) % count;
    return order;
}

/// How often the busiest operation was evaluated: once for each partner that was looked at.
std::size_t partners_on(const Tape& tape) {
    std::map<std::size_t, std::size_t> counts;
    std::size_t most = 0;
    for (const TraceRecord& seen : tape)
        if (seen.site.is_of_reals())
            most = std::max(most, ++counts[seen.site_number]);
    return most;
}

/// The first test of integers that one particle passes in one order and fails in the other, such as that for a free
/// slot. A test of its own index is no sign.
const TraceRecord* deciding_test(const Tape& own, const Tape& other) {
    const auto passes = [](const Tape& tape, std::size_t site) {
        return std::ranges::count_if(
            tape, [&](const TraceRecord& seen) { return seen.site_number == site && seen.result[0] != 0; });
    };
    std::set<std::size_t> seen_sites;
    for (const TraceRecord& test : own) {
        if (!test.site.is_of_integers() || !seen_sites.insert(test.site_number).second)
            continue;
        const auto twin = std::ranges::find(other, test.site_number, &TraceRecord::site_number);
        const auto is_of_index = [](const TraceRecord& seen) {
            return std::ranges::count(seen.operands, Numbers{static_cast<double>(seen.item)}) > 0;
        };
        if (twin != other.end() && !(is_of_index(test) && is_of_index(*twin)) &&
            passes(own, test.site_number) != passes(other, test.site_number))
            return test.result[0] == 0 ? &test : &*twin;
    }
    return nullptr;
}

/// Whether a test stands just after an atomic operation, as that for a free slot does.
bool follows_an_atomic(const Investigation& investigation, const Location& where) {
    constexpr int most_lines_between = 3;
    const SourceOfCause source(investigation, {.where = where});
    const auto counts_up = [](const Word& word) {
        return word.text.starts_with("atom") && (word.text.ends_with("inc") || word.text.ends_with("dd"));
    };
    for (const FunctionText& function : source.functions())
        for (const Statement& statement : function.statements)
            if (statement.line <= where.line && statement.line + most_lines_between >= where.line &&
                std::ranges::any_of(statement.words, counts_up))
                return true;
    return false;
}

/// On a GPU, recording slows a work-item, so in either order it is the last to ask for a slot. It is then held against
/// a particle whose step stayed the same, and whose cell had room.
Tape tests_for_a_slot(Investigation& investigation, const StoredState& state, std::span<const std::size_t> differing) {
    StepLab& lab = *investigation.lab();
    Tape tests;
    for (std::size_t sound = 0, tried = 0; sound < state.find("position")->length() && tried < particles_examined;
         ++sound) {
        if (std::ranges::count(differing, sound) > 0)
            continue;
        const Tape own = lab.tape_of(state, differing[tried++ % differing.size()], instant_step),
                   other = lab.tape_of(state, sound, instant_step);
        if (const TraceRecord* test = deciding_test(own, other);
            test && follows_an_atomic(investigation, test->site.where))
            tests.push_back(*test);
    }
    return tests;
}

/// A list that is renewed every so many steps is renewed in a step of the right number.
Answer ask_about_stale_list(Investigation& investigation, StepLab& lab, const NearbyStates& pair,
                            const StepEffect& response, const std::string& list) {
    for (const std::int64_t step : {step_of_every_rebuild - 1, step_of_every_rebuild}) {
        const auto renumbered = [&](StoredState state) {
            state.clock = {step, state.sample.time, state.clock.dt};
            state.sample.step = step;
            return state;
        };
        const NearbyStates later = pair.transformed(renumbered);
        std::vector<std::size_t> differing = differing_particles(lab, response, response_of(lab, later), pair.plain);
        if (differing.empty() || lab.state_after(later.plain).find("kernel." + list)->bytes ==
                                     lab.state_after(pair.plain).find("kernel." + list)->bytes)
            continue;
        std::ranges::sort(differing);
        Cause cause{.kind = CauseClass::Neighbours,
                    .particles = investigation.ids_of(differing),
                    .summary = fmt::format(
                        "The list {} is out of date in step {}: if it is renewed first, the step of {} changes.", list,
                        with_commas(pair.plain.sample.step + 1), counted(std::ssize(differing), "particle")),
                    .advice = "Renew the list more often, or give it a wider margin."};
        return {percent_of(differing, investigation), [cause] { return cause; }};
    }
    return {.obstacle =
                fmt::format("The kernels keep {} from step to step, so the particles cannot be reordered.", list)};
}

/// Where every particle leaves out the same partner, all look at as many in either order. Only a repair tells that from
/// a particle that is meant to be special.
std::optional<Cause> describe_short_loop(Investigation& investigation, const Restatement& renumbering,
                                         std::vector<std::size_t> differing) {
    std::vector<Repair> repairs =
        repairs_of(investigation, {renumbering}, differing[0], {Alteration::Kind::OneMore, Alteration::Kind::OneLess});
    std::erase_if(repairs, [](const Repair& repair) { return repair.operation.site.operation != "integer bound"; });
    if (repairs.empty())
        return std::nullopt;
    std::ranges::sort(differing);
    Cause cause{
        .kind = CauseClass::Neighbours,
        .step = renumbering.own.plain.sample.step + 1,
        .particles = investigation.ids_of(differing),
        .summary = fmt::format("With the particles numbered in another order, step {} treats {} of them differently.",
                               with_commas(renumbering.own.plain.sample.step + 1), with_commas(std::ssize(differing))),
        .advice = "Pairs are being missed. See that the loop over the others takes the first and the last of them."};
    cause.summary += blame_repairs(investigation, repairs, "it treats them alike", cause);
    return cause;
}

/// What is kept from state to state.
struct OrderSigns {
    bool goes_by_index = false; ///< in a runaway a few responses dwarf the rest, which then seem alike
    /// For the first state in which a few particles differ for no known reason. It is a last resort.
    std::function<std::optional<Cause>()> search_loops;
};

Answer ask_about_order(Investigation& investigation, StepLab& lab, const StoredState& state, OrderSigns& signs) {
    Answer by_index{.obstacle = "The kernels tell particles apart by their index, so another order is another system."};
    if (signs.goes_by_index)
        return by_index;
    const NearbyStates pair = NearbyStates::around(lab, state);
    const StepEffect response = response_of(lab, pair);
    const bool has_lists =
        std::ranges::any_of(changed_arrays(lab.first_state(), lab.states().back()), [&](const std::string& name) {
            return std::ranges::none_of(state.find(name)->type.members, &Scalar::is_floating, &Member::scalar);
        });
    // On a GPU, chance decides who is left out of a full cell. Each step is then as if in another order.
    const bool is_by_chance = has_lists && depends_on_timing(lab, pair);
    if (const std::string list = is_by_chance ? "" : carried_list(lab, pair, response); !list.empty())
        return ask_about_stale_list(investigation, lab, pair, response, list);

    const std::size_t count = response.moves.size();
    const std::vector<std::size_t> order = scattered_order(count);
    const NearbyStates scattered = pair.transformed([&](const StoredState& each) { return reordered(each, order); });
    const Restatement renumbering{pair, scattered, [order](const StepEffect& found) {
                                      StepEffect in_own_order = found;
                                      for (std::size_t i = 0; i < order.size(); ++i) {
                                          in_own_order.moves[order[i]] = found.moves[i];
                                          in_own_order.kicks[order[i]] = found.kicks[i];
                                      }
                                      return in_own_order;
                                  }};
    const StepEffect restored = renumbering.back(response_of(lab, scattered));
    std::vector<std::size_t> new_index(count);
    for (std::size_t i = 0; i < count; ++i)
        new_index[order[i]] = i;
    std::vector<std::size_t> differing = differing_particles(lab, response, restored, pair.plain);
    // One that is pinned by its index does not move at all.
    std::erase_if(differing,
                  [&](std::size_t i) { return response.moves[i] == Vec3(0) || restored.moves[i] == Vec3(0); });
    if (differing.empty())
        return {};

    if (!is_by_chance && static_cast<double>(differing.size()) >
                             (has_lists ? most_with_lists : most_without_lists) * static_cast<double>(count)) {
        signs.goes_by_index = !has_lists;
        return by_index;
    }
    Tape suspects;
    std::string example;
    for (const std::size_t index : std::span(differing).first(
             std::min(is_by_chance ? 4 * particles_examined : particles_examined, differing.size()))) {
        const Tape own = lab.tape_of(pair.plain, index, instant_step),
                   other = lab.tape_of(scattered.plain, new_index[index], instant_step);
        if (example.empty() && partners_on(own) != partners_on(other))
            example = fmt::format("Particle {} looks at {} others in one order, and at {} in the other.",
                                  investigation.ids_of({index})[0], partners_on(own), partners_on(other));
        if (const TraceRecord* test = deciding_test(own, other))
            suspects.push_back(*test);
    }
    if (has_lists && suspects.empty())
        suspects = tests_for_a_slot(investigation, pair.plain, differing);
    if (example.empty() && !(has_lists && !suspects.empty() &&
                             suspects[0].moment < lab.tape_of(pair.plain, differing[0], instant_step).back().moment)) {
        if (!signs.search_loops)
            signs.search_loops = [=, &investigation] {
                return describe_short_loop(investigation, renumbering, differing);
            };
        return by_index;
    }
    std::ranges::stable_sort(suspects, {}, &TraceRecord::moment);
    std::ranges::sort(differing);
    Cause cause{.kind = CauseClass::Neighbours, .particles = investigation.ids_of(differing)};
    const std::string others = blame_first(investigation, suspects, cause);
    cause.summary = fmt::format(
        "With the particles numbered in another order, step {} treats {} of them differently.{}{}{}",
        with_commas(state.sample.step + 1), with_commas(std::ssize(differing)), example.empty() ? "" : ' ' + example,
        suspects.empty() ? ""
                         : fmt::format(" It is {} that takes a particle in one order, and not in the other.",
                                       operation_text(investigation, suspects[0].site)),
        others);
    cause.advice =
        has_lists ? "Pairs are being missed. If a cell or a list is full, make it larger, and stop the run where it "
                    "overflows."
                  : "Pairs are being missed. See that the loop over the others takes the first and the last of them.";
    return {
        .reading = percent_of(differing, investigation), .describe = [cause] { return cause; }, .is_of_timing = true};
}

Detection look_for_missed_neighbours(Investigation& investigation) {
    OrderSigns signs;
    Detection detection = ask_in_each_state(
        investigation, 4 * steps_per_response, "Numbering the particles in another order changed nothing",
        [&](StepLab& lab, const StoredState& state) { return ask_about_order(investigation, lab, state, signs); });
    try {
        if (std::optional<Cause> cause =
                !detection.evidence && signs.search_loops ? signs.search_loops() : std::nullopt)
            detection = Detection::finding(std::move(*cause));
    } catch (const LabFault&) {
        detection.detail += " The ends of the loops could not be tried.";
    }
    return judged(investigation, detection, "symmetry", [](const Cause&) { return true; });
}

} // namespace

Detector missed_neighbours_detector() {
    return {.name = "neighbours",
            .title = "Neighbours that are missed",
            .needs = needs_of_a_question(),
            .law = Law{"The order of the particles does not matter", "% of the particles treated differently"},
            .look = look_for_missed_neighbours};
}

} // namespace nanscope
