#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/source_of_cause.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

void find_missing_barrier(Investigation& investigation, Cause& cause) {
    const std::optional<TraceSite> other = cause.chain.empty() ? std::nullopt : cause.chain[0].other_site;
    if (cause.kind != CauseClass::Race || !other || other->operation != "read" || other->where.file != cause.where.file)
        return;
    const int first = std::min(cause.where.line, other->where.line),
              last = std::max(cause.where.line, other->where.line);
    const SourceOfCause source(investigation, cause);
    for (const FunctionText& function : source.functions()) {
        const std::vector<Statement>& statements = function.statements;
        const auto barrier = std::ranges::find_if(statements, [&](const Statement& each) {
            return is_barrier(each) && first < each.line && each.line < last;
        });
        if (const auto reading = std::ranges::find_if(statements,
                                                      [&](const Statement& each) {
                                                          return each.line > cause.where.line &&
                                                                 each.line <= other->where.line &&
                                                                 other->where.line <= each.last_line;
                                                      });
            barrier == statements.end() && reading != statements.end() && reading != statements.begin()) {
            // It belongs after the last store, and before the loop that reads.
            if (const Location place{cause.where.file, std::prev(reading)->last_line};
                place != cause.where && std::ranges::any_of(statements, is_barrier)) {
                cause.summary += fmt::format(" A barrier may be missing after {}.", line_text(investigation, place));
                cause.other_suspects.insert(cause.other_suspects.begin(), place);
            }
            return;
        }
        if (barrier == statements.end() || barrier->parent == Statement::none)
            continue;
        // The two are parted within a round, so it is the next round that comes too soon.
        const Statement& loop = statements[barrier->parent];
        if (loop.kind != Statement::Kind::Loop || loop.line > first || loop.last_line < last)
            continue;
        const Location end{cause.where.file, loop.last_line};
        cause.summary += fmt::format(
            " The barrier on {} parts them within a round of the loop, but none does before it ends, on {}.",
            line_text(investigation, {end.file, barrier->line}), line_text(investigation, end));
        cause.other_suspects.insert(cause.other_suspects.begin(), end);
        return;
    }
}

} // namespace nanscope
