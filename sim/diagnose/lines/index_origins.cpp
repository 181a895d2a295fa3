#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/source_of_cause.h"
#include "sim/diagnose/text/variables.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

bool is_an_index(const Statement& statement, std::string_view name) {
    int depth = 0;
    return std::ranges::any_of(statement.words, [&](const Word& word) {
        depth += word.text == "[" ? 1 : word.text == "]" ? -1 : 0;
        return depth > 0 && word.text == name;
    });
}

} // namespace

void follow_bad_index(Investigation& investigation, Cause& cause) {
    if (cause.kind != CauseClass::OutOfBounds || !cause.other_suspects.empty())
        return;
    const SourceOfCause source(investigation, cause);
    int latest = 0;
    for (const FunctionText& function : source.functions())
        for (const LocalVariable& variable : variables_of(function, false)) {
            const auto is_the_access = [&](std::size_t read) {
                return function.statements[read].line == cause.where.line &&
                       is_an_index(function.statements[read], variable.name);
            };
            const int line = function.statements[variable.last_write()].line;
            if (line < cause.where.line && std::ranges::any_of(variable.reads, is_the_access))
                latest = std::max(latest, line);
        }
    if (latest == 0)
        return;
    cause.other_suspects.push_back({cause.where.file, latest});
    cause.summary += fmt::format(" The index comes from {}.", line_text(investigation, cause.other_suspects[0]));
}

} // namespace nanscope
