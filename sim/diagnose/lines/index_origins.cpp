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
    bool is_the_id = false;
    for (const FunctionText& function : source.functions())
        for (const LocalVariable& variable : variables_of(function, false)) {
            const auto is_the_access = [&](std::size_t read) {
                return function.statements[read].line == cause.where.line &&
                       is_an_index(function.statements[read], variable.name);
            };
            const int line = function.statements[variable.last_write()].line;
            if (line > latest && line < cause.where.line && std::ranges::any_of(variable.reads, is_the_access)) {
                latest = line;
                is_the_id =
                    has_word(variable.first_value, "get_global_id") || has_word(variable.first_value, "blockIdx");
            }
        }
    if (latest == 0)
        return;
    cause.other_suspects.push_back({cause.where.file, latest});
    cause.summary += fmt::format(" The index comes from {}.", line_text(investigation, cause.other_suspects[0]));
    // A launch may well have more work-items than there are particles.
    if (const Location next{cause.where.file, latest + 1}; is_the_id && next != cause.where) {
        cause.other_suspects.push_back(next);
        cause.summary += " A test of it against the count may be missing after that.";
    }
}

} // namespace nanscope
