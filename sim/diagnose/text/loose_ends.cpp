// Where a statement is missing can only be told from habits. A value is used soon after it is computed, a sum is fed at
// the end of its loop, results are stored last, and names that are declared side by side are used side by side.

#include "sim/diagnose/text/loose_ends.h"

#include "sim/diagnose/text/variables.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

OpeningFit within(std::size_t scope, double gain) {
    return [=](const Opening& opening) { return opening.scope == scope ? gain : 1; };
}

/// A test that is left empty beside an `else` is a way of writing, and a loop may do all its work in its head.
void look_for_empty_body(const FunctionText& function, std::size_t number, std::vector<LooseEnd>& ends) {
    const std::vector<Statement>& statements = function.statements;
    const Statement& head = statements[number];
    const bool has_else = number + 1 < statements.size() && statements[number + 1].mentions("else"),
               is_a_test = head.kind == Statement::Kind::Test && !has_else,
               is_a_loop = head.kind == Statement::Kind::Loop && head.mentions("for") &&
                           (head.has_braces || head.last_line > head.line);
    if (head.end == number + 1 && (is_a_test || is_a_loop))
        ends.push_back({LooseEnd::Weight::Telling,
                        {},
                        fmt::format(fmt::runtime(is_a_test ? "The test on line {} guards nothing."
                                                           : "The loop on line {} does nothing."),
                                    head.line),
                        within(number, 1000)});
}

/// The first statement that may fill an array, and the first that reads it.
std::pair<std::size_t, std::size_t> first_uses_of(std::string_view array, const ParsedFunction& function,
                                                  std::size_t declaration) {
    std::size_t fill = Statement::none, read = Statement::none;
    for (std::size_t later = declaration + 1; later < function.outline.end_of_scope(declaration); ++later)
        for_each_part(function.expressions[later], [&](const ExpressionPath& path) {
            if (path.back()->kind != Subexpression::Kind::Access || path.back()->name != array)
                return;
            const Subexpression& parent = *path[path.size() - (path.size() > 1 ? 2 : 1)];
            const bool may_fill = path.back()->parts.empty() || parent.name == "&" || path.size() == 1 ||
                                  (parent.is({"="}) && path.back() == parent.parts.data());
            (may_fill ? fill : read) = std::min(may_fill ? fill : read, later);
        });
    return {fill, read};
}

/// A tile is filled just before the barrier that its readers wait at.
void look_for_unfilled_arrays(const FunctionInContext& context, std::vector<LooseEnd>& ends) {
    const FunctionText& function = context.parsed.outline;
    std::vector<std::tuple<std::string_view, std::size_t, std::size_t>> arrays;
    for (std::size_t number = 0; number < function.statements.size(); ++number)
        if (const Statement& statement = function.statements[number]; statement.is_a_declaration())
            for (const std::span<const Word> bare : split_at_commas(without_type(statement.words)))
                if (bare.size() > 1 && bare[1].text == "[" && assignment_in(bare) == bare.size() &&
                    !context.in_macros.contains(bare[0].text))
                    arrays.push_back(
                        std::tuple_cat(std::tuple(bare[0].text), first_uses_of(bare[0].text, context.parsed, number)));
    for (std::size_t at = 0; at < arrays.size(); ++at) {
        const auto [name, fill, first_read] = arrays[at];
        if (fill != Statement::none || first_read == Statement::none)
            continue;
        const OpeningFit order =
            between_uses(function, at > 0 ? std::get<1>(arrays[at - 1]) : Statement::none,
                         at + 1 < arrays.size() ? std::get<1>(arrays[at + 1]) : Statement::none, 10);
        ends.push_back({LooseEnd::Weight::Telling, name, fmt::format("Nothing fills the array {}.", name),
                        [&function, order, read = first_read](const Opening& opening) {
                            const bool waits = !opening.is_last && is_barrier(function.statements[opening.next]);
                            return opening.next > read ? 0.001 : order(opening) * (waits ? 8 : 1);
                        }});
    }
}

} // namespace

bool is_writable(std::span<const Word> parameter) {
    return has_word(parameter, "*") && std::ranges::none_of(parameter, [](const Word& word) {
               return word.text == "const" || word.text.ends_with("constant");
           });
}

OpeningFit between_uses(const FunctionText& function, std::size_t earlier, std::size_t later, double gain) {
    return [&function, earlier, later, gain](const Opening& opening) {
        // Just after a use, or after the block that holds it.
        const auto closeness_to = [&](std::size_t use, bool is_earlier) {
            if (use == Statement::none)
                return 0.0;
            const std::size_t around = function.outermost_around(use, opening.scope);
            const bool is_beside = is_earlier ? opening.follows(around) : opening.precedes(around);
            return !is_beside ? 0 : around == use ? 1 : 0.4;
        };
        const bool is_in_order = (earlier == Statement::none || opening.next > earlier) && opening.next <= later;
        return (is_in_order ? 1.5 : 1) + gain * (closeness_to(earlier, true) + closeness_to(later, false));
    };
}

std::vector<LooseEnd> loose_ends_of(const FunctionInContext& context) {
    std::vector<LooseEnd> ends;
    for (std::size_t number = 0; number < context.parsed.expressions.size(); ++number)
        look_for_empty_body(context.parsed.outline, number, ends);
    look_for_unfilled_arrays(context, ends);
    add_lone_halves(context, ends);
    add_loose_variables(context, ends);
    add_loose_arguments(context, ends);
    return ends;
}

} // namespace nanscope
