#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"
#include "sim/diagnose/workload.h"

#include <algorithm>
#include <tuple>

namespace nanscope {

namespace {

/// An index that goes wrong later than this has followed a particle somewhere, and a change by one only hides that.
constexpr std::int64_t last_step_of_a_slip = 1;
constexpr Budget index_search_budget{.times_the_run = 100, .least = 3e9, .most = 10e9};
/// Each try starts the traced run anew.
constexpr double work_per_restart = 5e7;

/// A sum that is one lower mends a loop that goes one too far, but the loop is the likelier slip.
int unlikeliness_of(const Repair& repair) {
    const std::string& operation = repair.operation.site.operation;
    return operation == "integer bound" || operation == "integer test" ||
                   repair.alteration.kind == Alteration::Kind::OtherSign
               ? 0
               : 1;
}

} // namespace

void find_slip_in_index(Investigation& investigation, Cause& cause) {
    const bool is_unwritten = cause.kind == CauseClass::Uninitialized && !cause.chain.empty();
    const bool is_zero = cause.kind == CauseClass::DivisionByZero && investigation.has_kernels();
    if ((cause.kind != CauseClass::OutOfBounds && !is_unwritten && !is_zero) || cause.step > last_step_of_a_slip ||
        !investigation.replay())
        return;
    investigation.report("Trying changes to single indices");
    TracedReplay& replay = *investigation.replay();
    const std::vector<TraceSite> sites = replay.tracer().sites();
    const auto access = std::ranges::find(sites, cause.where, &TraceSite::where);
    const double work = investigation.workload().shadowed;
    std::int64_t tries_left = steps_within(index_search_budget.for_run(work, 1), work_per_restart + 2 * work);
    // A loop that ends sooner avoids a zero by leaving out the pair that has it, which says nothing.
    const auto may_lead_there = [&](const TraceSite& site) {
        const bool is_a_call_away = std::ranges::any_of(sites, [&](const TraceSite& call) {
            return call.operation == "call" &&
                   (call.expression == site.function
                        ? call.function == access->function
                        : call.expression == access->function && call.function == site.function);
        });
        return is_zero ? site.operation != "integer bound"
                       : is_a_call_away || (site.function == access->function && site.where.line <= cause.where.line);
    };
    std::vector<Repair> repairs;
    for (std::size_t number = 0; number < sites.size() && access != sites.end(); ++number)
        for (const Alteration::Kind kind :
             {Alteration::Kind::OneLess, Alteration::Kind::OneMore, Alteration::Kind::OtherSign}) {
            const TraceSite& site = sites[number];
            if (!site.is_of_integers() || !suits(kind, site) || !may_lead_there(site) || --tries_left < 0)
                continue;
            TraceOrders orders = is_unwritten ? replay.memory_orders() : TraceOrders();
            orders.alteration = {number, kind};
            const TracedReplay::Pass pass =
                replay.run(replay.earliest(), std::max<std::int64_t>(1, cause.step), orders);
            // A loop that has been made endless runs to its guard's limit, which takes a GPU many seconds.
            if (pass.fault && pass.fault->kind == FaultKind::Timeout)
                tries_left = -1;
            if (pass.fault || (is_unwritten && pass.find(cause.chain[0].site_number, TraceEvent::Unwritten)))
                continue;
            // Leaving out a whole row of neighbours avoids the access too. The right change keeps the most work.
            double evaluations = 0;
            for (const TraceRecord& seen :
                 replay
                     .run_step(pass.reached(),
                               {.focus = investigation.setup().particles.size() / 2, .alteration = orders.alteration})
                     .all(TraceEvent::Evaluation))
                evaluations += static_cast<double>(seen.count);
            repairs.push_back({{.site_number = number, .site = site}, *orders.alteration, -evaluations});
        }
    if (tries_left < 0)
        investigation.explanation.notes.emplace_back("The search for an index that is off by one was cut short.");
    if (repairs.empty())
        return;
    std::ranges::stable_sort(repairs, {}, [](const Repair& repair) {
        return std::tuple(unlikeliness_of(repair), repair.side_effect, -repair.operation.site.where.line);
    });
    // A test may avoid the division by chance, so the division keeps the blame.
    if (is_zero) {
        Cause slip;
        cause.summary += blame_repairs(investigation, repairs, "that does not happen", slip);
        slip.other_suspects.insert(slip.other_suspects.begin(), slip.where);
        std::ranges::remove_copy(slip.other_suspects, std::back_inserter(cause.other_suspects), cause.where);
        return;
    }
    const Location where_it_shows = cause.where;
    cause.summary += blame_repairs(investigation, repairs, "that does not happen", cause);
    if (cause.where != where_it_shows && std::ranges::count(cause.other_suspects, where_it_shows) == 0)
        cause.other_suspects.push_back(where_it_shows);
}

} // namespace nanscope
