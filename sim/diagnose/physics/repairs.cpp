#include "sim/diagnose/physics/repairs.h"

#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/text/mending.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

namespace nanscope {

namespace {

/// Side effects that differ by less than this are alike.
constexpr double side_effect_grain = 0.01;

/// A law has been seen broken, which is worth so many times the work of asking.
constexpr std::int64_t repair_allowances = 3;
/// A change that leaves a particle less than this share of its response has removed a force, and not mended it.
constexpr double least_share_left = 0.5;

/// A change that alters more than this share of the particles that were sound has only broken all axes alike.
constexpr double most_disturbed = 0.2;

/// A law that is restored holds to the rounding. So no more than this share of its breach may be left.
constexpr double most_mismatch_left = 1e-3;
/// To undo a slip changes the step about as much as the slip breaks the law. To remove a whole wall changes far more.
constexpr double most_change_per_breach = 4;

constexpr std::array parts_of_an_effect{&StepEffect::moves, &StepEffect::kicks};

double mismatch_of(const StepEffect& one, const StepEffect& other, const std::vector<std::size_t>& particles) {
    double sum = 0;
    for (const auto part : parts_of_an_effect)
        for (const std::size_t i : particles)
            sum += glm::distance((one.*part)[i], (other.*part)[i]);
    return sum;
}

bool is_sum(const TraceSite& site) {
    return site.operation == "+" || site.operation == "-";
}

/// Each site once. Integers are not on a tape, and a loop that ends too soon leaves out the very sites that matter.
std::vector<TraceRecord> candidates_for(StepLab& lab, const StoredState& state, std::size_t item,
                                        const std::vector<Alteration::Kind>& kinds) {
    std::vector<TraceRecord> candidates;
    if (std::ranges::count(kinds, Alteration::Kind::OneMore) > 0)
        for (const char* operation : {"integer bound", "integer test", "integer +", "integer -"})
            for (std::size_t number = 0; number < lab.sites().size(); ++number)
                if (lab.sites()[number].operation == operation)
                    candidates.push_back({.site_number = number, .site = lab.sites()[number]});
    std::set<std::size_t> known;
    for (const TraceRecord& operation : lab.tape_of(state, item))
        if (operation.site.is_of_reals() && known.insert(operation.site_number).second)
            candidates.push_back(operation);
    return candidates;
}

} // namespace

bool suits(Alteration::Kind kind, const TraceSite& site) {
    const bool is_by_one = kind == Alteration::Kind::OneMore || kind == Alteration::Kind::OneLess;
    if (site.operation == "integer bound" || site.operation == "integer test")
        return is_by_one;
    if (site.operation == "integer +" || site.operation == "integer -")
        return is_by_one || kind == Alteration::Kind::OtherSign;
    if (is_by_one)
        return false;
    if (kind == Alteration::Kind::OtherSign)
        return is_sum(site);
    if (kind == Alteration::Kind::SecondAlone)
        return site.operation == "*";
    return is_sum(site) || site.operation == "*" || site.operation == "/";
}

Repair Repair::of(const OddLine& odd) {
    return {.operation = {.site = {.where = odd.where, .expression = odd.found}}, .mending = &odd};
}

KernelChange Repair::change() const {
    return mending ? KernelChange{.mending = mending} : KernelChange{.alteration = alteration};
}

bool Repair::leaves_something_out() const {
    return !mending &&
           (alteration.kind == Alteration::Kind::FirstAlone || alteration.kind == Alteration::Kind::SecondAlone);
}

std::string Repair::text() const {
    const bool is_test = operation.site.operation == "integer test";
    switch (alteration.kind) {
    case Alteration::Kind::Negate: return "with its sign changed";
    case Alteration::Kind::OtherSign: return operation.site.operation.ends_with('+') ? "as a difference" : "as a sum";
    case Alteration::Kind::FirstAlone: return "without its second operand";
    case Alteration::Kind::SecondAlone: return "without its first operand";
    case Alteration::Kind::OneMore: return is_test ? "with its right side one higher" : "one higher";
    case Alteration::Kind::OneLess: return is_test ? "with its right side one lower" : "one lower";
    }
    return {};
}

void drop_unusual(Investigation& investigation, std::vector<Repair>& repairs) {
    std::erase_if(repairs, [&](const Repair& repair) {
        return !repair.mending && repair.alteration.kind == Alteration::Kind::OtherSign &&
               has_its_usual_sign(investigation, repair.operation.site);
    });
}

std::vector<Repair> find_repairs(Investigation& investigation, const StoredState& state, std::size_t item,
                                 const std::vector<Alteration::Kind>& kinds, std::int64_t lab_steps,
                                 const RepairTest& test) {
    const auto side_effect_of = [&](const KernelChange& change) -> std::optional<double> {
        try {
            const std::optional<double> side_effect = test(change);
            return side_effect && std::isfinite(*side_effect) ? side_effect : std::nullopt;
        } catch (const LabFault&) {
            return std::nullopt; // a change that makes a NaN is no repair
        }
    };
    for (const OddLine& odd : mendings_to_try(investigation))
        if (side_effect_of({.mending = &odd}))
            return {Repair::of(odd)};
    investigation.report("Trying changes to single operations");
    std::int64_t tries_left = repair_allowances * StepLab::allowance(investigation) / lab_steps;
    std::vector<Repair> repairs;
    for (const TraceRecord& operation : candidates_for(*investigation.lab(), state, item, kinds)) {
        for (const Alteration::Kind kind : kinds) {
            const Alteration alteration{operation.site_number, kind};
            if (suits(kind, operation.site) && --tries_left >= 0)
                if (const std::optional<double> side_effect = side_effect_of({.alteration = alteration}))
                    repairs.push_back({operation, alteration, *side_effect});
        }
    }
    if (tries_left < 0)
        investigation.explanation.notes.emplace_back(
            "The search for a line was cut short; with fewer particles it gets further.");
    drop_unusual(investigation, repairs);
    // A sign can be changed anywhere along a chain of products, but it is in a sum or a difference that one slips.
    std::ranges::stable_sort(repairs, {}, [](const Repair& repair) {
        return std::pair(std::round(repair.side_effect / side_effect_grain),
                         !is_sum(repair.operation.site) && !repair.operation.site.is_of_integers());
    });
    return repairs;
}

std::vector<Repair> repairs_of(Investigation& investigation, const std::vector<Restatement>& restatements,
                               std::size_t item, const std::vector<Alteration::Kind>& kinds) {
    StepLab& lab = *investigation.lab();
    const NearbyStates& own = restatements[0].own;
    const StepEffect before = response_of(lab, own);
    const std::vector<std::size_t> differing = restatements[0].differing(lab, {}, &before);
    const StepEffect other = restatements[0].other_response(lab);
    const auto work_under = [&](const KernelChange& change) {
        return static_cast<double>(1 + lab.tape_of(own.plain, item, {.change = change}).size());
    };
    std::optional<double> work_before;
    std::set<std::size_t> affected(differing.begin(), differing.end());
    for (const Restatement& each : std::span(restatements).subspan(1))
        std::ranges::copy(each.differing(lab, {}, &before), std::inserter(affected, affected.end()));
    return find_repairs(
        investigation, own.plain, item, kinds, 2 * steps_per_response,
        [&](const KernelChange& change) -> std::optional<double> {
            const StepEffect after = response_of(lab, own, change);
            const auto has_lost_its_force = [&](std::size_t i) {
                // An obstacle may only put a particle back, and not push it.
                return std::ranges::any_of(parts_of_an_effect, [&](const auto part) {
                    return glm::length((after.*part)[i]) <
                           least_share_left * std::max(glm::length((before.*part)[i]), glm::length((other.*part)[i]));
                });
            };
            const auto still_differs = [&](const Restatement& each) {
                return !each.differing(lab, change, &after).empty();
            };
            if (change.mending)
                return std::ranges::any_of(restatements, still_differs) ? std::nullopt : std::optional(0.0);
            const auto was_sound = [&](std::size_t i) {
                return !affected.contains(i) && (restatements[0].is_excused.empty() || !restatements[0].is_excused[i]);
            };
            const auto disturbed = std::ranges::count_if(differing_particles(lab, before, after, own.plain), was_sound);
            if (static_cast<double>(disturbed) >
                most_disturbed * static_cast<double>(before.kicks.size() - affected.size()))
                return std::nullopt;
            if (3 * std::ranges::count_if(differing, has_lost_its_force) > std::ssize(differing) ||
                std::ranges::any_of(restatements, still_differs))
                return std::nullopt;
            // A force that is made huge, or tiny beside a drag, also makes the two agree within their share of it.
            const double most_left = std::max(most_mismatch_left, 10 * lab.resolution().finest_share);
            const double breach = mismatch_of(before, other, differing);
            if (mismatch_of(after, before, differing) > most_change_per_breach * breach ||
                mismatch_of(after, restatements[0].other_response(lab, change), differing) > most_left * breach)
                return std::nullopt;
            if (!work_before)
                work_before = work_under({});
            // A change that puts all particles into one cell finds every pair too, by brute force.
            return share_changed(after.kicks, before.kicks) + std::abs(std::log(work_under(change) / *work_before));
        });
}

std::string blame_repairs(Investigation& investigation, const std::vector<Repair>& repairs, const std::string& outcome,
                          Cause& cause) {
    if (repairs.empty())
        return " No change to a single operation was found that mends it.";
    // The more lines there are that mend it, the less each is to blame.
    std::vector<Location> heard;
    for (const Repair& repair : repairs)
        if (const Location& where = repair.operation.site.where;
            !repair.leaves_something_out() && std::ranges::count(heard, where) == 0) {
            heard.push_back(where);
            investigation.trials.push_back({where, plausible_slip / static_cast<double>(heard.size())});
        }
    std::vector<TraceRecord> suspects;
    std::ranges::transform(repairs, std::back_inserter(suspects), &Repair::operation);
    const std::string others = blame_first(investigation, suspects, cause);
    if (const OddLine* odd = repairs[0].mending)
        return fmt::format(" {} With that change, {}.{}", odd_line_text(investigation, *odd), outcome, others);
    return fmt::format(" Take {} {}, and {}.{}", operation_text(investigation, suspects[0].site), repairs[0].text(),
                       outcome, others);
}

double share_changed(const Vectors& found, const Vectors& expected) {
    Vectors differences = found;
    for (std::size_t i = 0; i < found.size(); ++i)
        differences[i] -= expected[i];
    const double size = typical_length(differences);
    return size == 0 ? 0 : size / std::max(typical_length(expected), typical_length(found));
}

} // namespace nanscope
