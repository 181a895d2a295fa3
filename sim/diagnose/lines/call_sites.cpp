#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/ranking_of_lines.h"
#include "sim/diagnose/traced_replay.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// What the operation's work-item did in its step, up to the evaluation that is most like it.
std::vector<TraceRecord> tape_until(TracedReplay& replay, const TraceRecord& operation) {
    const TraceOrders orders{.focus = operation.item, .tapes = true};
    std::vector<TraceRecord> tape = replay.run_step(operation.step, orders).tape;
    const auto is_at_site = [&](const TraceRecord& seen) {
        return seen.site.where == operation.site.where && seen.site.expression == operation.site.expression;
    };
    auto end = std::ranges::find_if(
        tape, [&](const TraceRecord& seen) { return is_at_site(seen) && values_text(seen) == values_text(operation); });
    // An evaluation in an edited state is not on the tape of the run, and which call it came from is not known.
    tape.erase(end == tape.end() ? tape.begin() : end, tape.end());
    return tape;
}

} // namespace

void name_call_sites(Investigation& investigation, Cause& cause) {
    // A line that was mended in the text has no evaluation to go by, but its function may have only one call.
    const bool is_evaluated = !cause.chain.empty() && cause.chain[0].site.where == cause.where;
    if (!(is_evaluated || is_borne_out(investigation, cause.where)) || !investigation.kernel_replay())
        return;
    TracedReplay& replay = *investigation.replay();
    const auto on_the_line = std::ranges::find(replay.tracer().sites(), cause.where, &TraceSite::where);
    if (!is_evaluated && on_the_line == replay.tracer().sites().end())
        return;
    const TraceRecord operation = is_evaluated ? cause.chain[0] : TraceRecord{.site = *on_the_line};
    std::optional<std::vector<TraceRecord>> tape;
    Texts lines;
    for (std::string helper = operation.site.function; helper != operation.kernel;) {
        const auto calls_helper = [&](const TraceSite& site) {
            return site.operation == "call" && site.expression == helper;
        };
        std::vector<TraceSite> calls;
        std::ranges::copy_if(replay.tracer().sites(), std::back_inserter(calls), calls_helper);
        if (calls.empty())
            break;
        if (std::ranges::count(calls, calls[0].where, &TraceSite::where) < std::ssize(calls)) {
            if (!tape)
                tape = is_evaluated ? tape_until(replay, operation) : std::vector<TraceRecord>();
            while (!tape->empty() && !calls_helper(tape->back().site))
                tape->pop_back();
            if (tape->empty())
                break;
            calls = {tape->back().site};
        }
        // Overloads share a name, and one may call another.
        if (std::ranges::count(cause.called_from, calls[0].where) > 0)
            break;
        cause.called_from.push_back(calls[0].where);
        lines.push_back(line_text(investigation, calls[0].where));
        helper = calls[0].function;
    }
    if (!lines.empty())
        cause.summary += fmt::format(" The function with {} is called from {}.", line_text(investigation, cause.where),
                                     join(lines, ", and that from "));
}

} // namespace nanscope
