#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/source_of_cause.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/text/quantities.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// The innermost one around a line.
std::size_t loop_around_line(const FunctionText& function, int line) {
    for (std::size_t number = function.statements.size(); number-- > 0;)
        if (const Statement& each = function.statements[number];
            each.kind == Statement::Kind::Loop && each.line <= line && line <= each.last_line)
            return number;
    return Statement::none;
}

/// Such a test stands first in the loop, or else once the distance is known, where the cutoff is tested with it.
std::vector<int> lines_for_a_self_test(const QuantityFlow& quantities, const ParsedFunction& function, int line) {
    const std::size_t loop = loop_around_line(function.outline, line);
    if (loop == Statement::none)
        return {};
    const std::vector<Statement>& statements = function.outline.statements;
    int separation = 0, distance = 0;
    bool has_a_cutoff = false;
    for (std::size_t number = loop + 1; number < statements[loop].end; ++number) {
        const Subexpression& whole = function.expressions[number];
        const auto has = [&](std::initializer_list<QuantityKind> wanted) {
            return any_part(
                whole, [&](const auto& part) { return std::ranges::count(wanted, quantities.of(part, function)) > 0; });
        };
        if (statements[number].line <= line && any_part(whole, [](const auto& part) { return part.is({"==", "!="}); }))
            return {};
        if (separation == 0 && has({QuantityKind::Place}))
            separation = statements[number].line;
        if (distance == 0 && has({QuantityKind::Square, QuantityKind::Distance}))
            distance = statements[number].last_line + 1;
        has_a_cutoff |= statements[number].kind == Statement::Kind::Test;
    }
    if (separation == 0)
        return {};
    if (distance == 0)
        return {separation};
    return has_a_cutoff ? std::vector{separation, distance} : std::vector{distance + 1, separation};
}

} // namespace

void find_missing_self_test(Investigation& investigation, Cause& cause) {
    // Each particle meets itself at once, so the first few are all among those of the cause.
    const std::vector<std::int64_t> first_few = investigation.ids_of({0, 1, 2});
    if (cause.kind != CauseClass::DivisionByZero || cause.step > 1 || first_few.size() < 3 ||
        std::ranges::mismatch(first_few, cause.particles).in1 != first_few.end())
        return;
    const SourceOfCause source(investigation, cause);
    const KernelUses uses = uses_of_kernels(investigation);
    const QuantityFlow quantities(source.functions(), uses);
    std::vector<Location> ways{cause.where};
    ways.insert(ways.end(), cause.called_from.begin(), cause.called_from.end());
    for (const Location& way : ways)
        for (const ParsedFunction& function :
             way.file == cause.where.file ? std::span(quantities.functions()) : std::span<const ParsedFunction>()) {
            std::vector<Location> places;
            for (const int line : lines_for_a_self_test(quantities, function, way.line))
                places.push_back({way.file, line});
            std::erase(places, cause.where);
            if (places.empty())
                continue;
            cause.summary +=
                fmt::format(" No test in the loop keeps a particle from meeting itself; one belongs near {}.",
                            line_text(investigation, places[0]));
            std::erase_if(cause.other_suspects,
                          [&](const Location& where) { return std::ranges::count(places, where) > 0; });
            cause.other_suspects.insert(cause.other_suspects.begin(), places.begin(), places.end());
            return;
        }
}

} // namespace nanscope
