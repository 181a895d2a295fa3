#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/lines/source_of_cause.h"
#include "sim/diagnose/text/variables.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace nanscope {

namespace {

/// The names in an expression on this line, and those that they were computed from.
std::set<std::string_view> names_behind(const std::string& expression, const FunctionText& function, int line) {
    std::set<std::string_view> names;
    for (const Word& word : words_of(expression))
        names.insert(word.text);
    const std::vector<LocalVariable> variables = variables_of(function, false);
    for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable)
        if (names.contains(variable->name) && function.statements[variable->declaration].line <= line)
            for (const Word& word : variable->first_value)
                names.insert(word.text);
    return names;
}

/// The `r >= 0` of a test around the line, or the `r < 0` of one that leaves before it.
std::string_view test_that_admits_zero(const FunctionText& function, std::size_t number, int line,
                                       const std::set<std::string_view>& names) {
    const Statement& test = function.statements[number];
    const bool is_around = test.line <= line && line <= test.last_line;
    const bool leaves_before =
        test.last_line < line && test.end == number + 2 &&
        line <= function.statements[function.end_of_scope(number) - 1].last_line &&
        (function.statements[number + 1].mentions("continue") || function.statements[number + 1].mentions("return"));
    if (test.kind == Statement::Kind::Loop || !(is_around || leaves_before))
        return {};
    for (std::size_t at = 0; at + 2 < test.words.size(); ++at)
        if (names.contains(test.words[at].text) && test.words[at + 1].text == (is_around ? ">=" : "<") &&
            test.words[at + 2].text.find_first_not_of("0.f") == std::string_view::npos)
            return {test.words[at].text.begin(), test.words[at + 2].text.end()};
    return {};
}

} // namespace

void find_loose_guard(Investigation& investigation, Cause& cause) {
    if (cause.kind != CauseClass::DivisionByZero)
        return;
    const SourceOfCause source(investigation, cause);
    const std::string divisor = cause.expression.substr(cause.expression.rfind('/') + 1);
    for (const FunctionText& function : source.functions()) {
        const std::set<std::string_view> names = names_behind(divisor, function, cause.where.line);
        for (std::size_t number = function.statements.size(); number-- > 0;) {
            const std::string_view test = test_that_admits_zero(function, number, cause.where.line, names);
            if (test.empty())
                continue;
            const Location where{cause.where.file, function.statements[number].line};
            cause.summary += fmt::format(" The test {} on {} lets a zero through.", in_quotes(test),
                                         line_text(investigation, where));
            std::erase(cause.other_suspects, where);
            if (where != cause.where)
                cause.other_suspects.insert(cause.other_suspects.begin(), cause.where);
            cause.where = where;
            cause.expression = test;
            cause.operands.clear();
            return;
        }
    }
}

} // namespace nanscope
