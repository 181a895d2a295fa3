#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/text/lost_results.h"
#include "sim/diagnose/traced_replay.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

bool is_written_by_its_reader(Investigation& investigation, const TraceRecord& read) {
    return std::ranges::any_of(investigation.replay()->tracer().launches(), [&](const Tracer::TracedLaunch& launch) {
        const auto buffer = std::ranges::find(launch.kernel->arguments, read.buffer, &Argument::name);
        return launch.kernel->name == read.kernel && buffer != launch.kernel->arguments.end() && buffer->written;
    });
}

} // namespace

void find_missing_store(Investigation& investigation, Cause& cause) {
    const bool is_unwritten = cause.kind == CauseClass::Uninitialized && !cause.chain.empty();
    if ((cause.where.line > 0 && !is_unwritten && cause.kind != CauseClass::Integrator) ||
        !investigation.kernel_replay())
        return;
    for (const LostResult& lost : lost_results(investigation)) {
        // A buffer that is added to, and not cleared first, lacks no store elsewhere.
        if (is_unwritten ? std::ranges::count(lost.unwritten, cause.chain[0].buffer) == 0 ||
                               is_written_by_its_reader(investigation, cause.chain[0])
                         : cause.kind == CauseClass::Momentum || cause.kind == CauseClass::Symmetry)
            continue;
        cause.summary +=
            fmt::format(" {} A store may be missing near {}.", lost.text(), line_text(investigation, lost.end));
        // A spare argument is common, so by itself it makes no more than a suspect.
        const bool is_telling = is_unwritten || lost.stores_nothing || (!lost.unused.empty() && cause.where.line > 0);
        if (!is_telling) {
            cause.other_suspects.push_back(lost.end);
            return;
        }
        if (cause.where.line > 0)
            cause.other_suspects.insert(cause.other_suspects.begin(), cause.where);
        cause.where = lost.end;
        cause.expression.clear();
        cause.operands.clear();

        return;
    }
}

void find_gap(Investigation& investigation, Cause& cause) {
    using enum CauseClass;
    const std::vector<Coverage>& checked = investigation.explanation.checked;
    const auto check = std::ranges::find(checked, "loose_ends", &Coverage::name);
    if (cause.where.line > 0 || (cause.kind != Unknown && cause.kind != Boundary && cause.kind != Integrator) ||
        check == checked.end() || check->outcome != Coverage::Outcome::Found)
        return;
    const Location place = gaps_of(investigation).at(0).places.at(0);
    cause.summary +=
        fmt::format(" A statement may be missing near {}, as the findings say.", line_text(investigation, place));
    std::erase(cause.other_suspects, place);
    if (cause.kind == Unknown)
        cause.other_suspects.insert(cause.other_suspects.begin(), place);
    else
        cause.where = place;
}

} // namespace nanscope
