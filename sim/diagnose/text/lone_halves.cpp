#include "sim/diagnose/text/loose_ends.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace nanscope {

namespace {

/// As `if (i > 0) force += ...` is.
std::optional<bool> pulls_towards_the_start(const ParsedFunction& function, std::size_t number) {
    const Subexpression& test = function.expressions[number];
    if (function.outline.statements[number].kind != Statement::Kind::Test ||
        function.outline.statements[number].end != number + 2 ||
        !function.expressions[number + 1].is({"+=", "-=", "="}) || !test.is({"<", ">"}) || !test.parts[0].is_a_name())
        return std::nullopt;
    const bool is_lower = test.is({">"}) && test.parts[1].integer() == 0,
               is_upper = test.is({"<"}) && test.parts[1].is({"-"}) && test.parts[1].parts[1].integer();
    const bool has_a_partner = any_part(function.expressions[number + 1], [](const Subexpression& part) {
        return part.is({"+", "-"}) && part.parts[1].integer() == 1;
    });
    return is_upper || (is_lower && has_a_partner) ? std::optional(is_lower) : std::nullopt;
}

void look_for_one_sided_chain(const ParsedFunction& function, std::vector<LooseEnd>& ends) {
    std::vector<std::pair<std::size_t, bool>> sides;
    for (std::size_t number = 0; number < function.expressions.size(); ++number)
        if (const std::optional<bool> is_lower = pulls_towards_the_start(function, number))
            sides.emplace_back(number, *is_lower);
    if (sides.size() != 1)
        return;
    const auto [number, is_lower] = sides[0];
    // The partner before comes first. A chain may also be written for one bond each, which stores into both ends.
    if (const Subexpression& pull = function.expressions[number + 1]; pull.parts[0].is_a_name() && !pull.is({"="}))
        ends.push_back({LooseEnd::Weight::Telling,
                        {},
                        fmt::format("Line {} takes the partner on one side, and no line takes the other.",
                                    function.outline.statements[number].line),
                        between_uses(function.outline, is_lower ? number : Statement::none,
                                     is_lower ? Statement::none : number, 50)});
}

/// The two halves of a move or a kick have something between them.
void look_for_joined_halves(const ParsedFunction& function, std::size_t number, std::vector<LooseEnd>& ends) {
    const std::vector<Statement>& statements = function.outline.statements;
    if (number > 0 && function.expressions[number].is({"+="}) &&
        function.expressions[number] == function.expressions[number - 1] &&
        statements[number].parent == statements[number - 1].parent)
        ends.push_back({LooseEnd::Weight::Spare,
                        {},
                        fmt::format("Line {} only repeats the one before.", statements[number].line),
                        [number](const Opening& opening) { return opening.precedes(number) ? 100 : 1; }});
}

/// An init kernel that places a particle along two axes of three.
void look_for_unset_lane(const FunctionInContext& context, std::vector<LooseEnd>& ends) {
    std::array<std::size_t, 3> stores{Statement::none, Statement::none, Statement::none};
    for (std::size_t number = 0; number < context.parsed.expressions.size(); ++number) {
        const Subexpression& store = context.parsed.expressions[number];
        if (!store.is({"="}) || store.parts[0].parts.size() != 1 ||
            !context.uses.places.contains(store.parts[0].name) ||
            context.quantities.of(store.parts[0], context.parsed) != QuantityKind::Place)
            continue;
        const Subexpression &index = store.parts[0].parts[0], &row = index.is({"+"}) ? index.parts[0] : index;
        const bool is_flat =
            row.is({"*"}) && std::ranges::count(row.parts, std::optional(3L), &Subexpression::integer) > 0;
        const long axis = !is_flat          ? store.parts[0].axis()
                          : index.is({"+"}) ? index.parts[1].integer().value_or(-1)
                                            : 0;
        if (axis < 0 || axis > 2)
            return;
        stores.at(static_cast<std::size_t>(axis)) = number;
    }
    const auto unset = static_cast<std::size_t>(std::ranges::find(stores, Statement::none) - stores.begin());
    if (context.uses.starters.contains(context.parsed.outline.name) &&
        std::ranges::count(stores, Statement::none) == 1 && context.uses.dimensions == 3)
        ends.push_back({LooseEnd::Weight::Spare,
                        {},
                        fmt::format("It sets no position along {}.", "xyz"[unset]),
                        between_uses(context.parsed.outline, unset > 0 ? stores.at(unset - 1) : Statement::none,
                                     unset < 2 ? stores.at(unset + 1) : Statement::none, 50)});
}

/// As in `next[i] = head[cell]; head[cell] = i;`.
void look_for_half_an_insertion(const ParsedFunction& function, std::size_t number, std::vector<LooseEnd>& ends) {
    const Subexpression& link = function.expressions[number];
    if (!link.is({"="}) || link.parts[0].parts.empty() || link.parts[1].kind != Subexpression::Kind::Access ||
        link.parts[1].parts.empty() || !link.parts[1].name.starts_with("head") ||
        function.outline.loop_around(number) == Statement::none)
        return;
    if (std::ranges::none_of(function.expressions, [&](const Subexpression& each) {
            return each.is({"="}) && each.parts[0] == link.parts[1] && !each.parts[1].value();
        }))
        ends.push_back({LooseEnd::Weight::Telling, link.parts[1].name,
                        fmt::format("Line {} links a particle to a list, but nothing makes it the head.",
                                    function.outline.statements[number].line),
                        [number](const Opening& opening) { return opening.follows(number) ? 100 : 1; }});
}

/// A weight such as `1 - r / h` grows again beyond its reach, so a loop over all that uses one needs a cutoff.
void look_for_missing_cutoff(const FunctionInContext& context, std::size_t number, std::vector<LooseEnd>& ends) {
    using enum QuantityKind;
    const ParsedFunction& function = context.parsed;
    const std::vector<Statement>& statements = function.outline.statements;
    const auto is_a_distance = [&](const Subexpression& part, const ParsedFunction& home) {
        return std::ranges::count(std::array{Distance, ScaledDistance, Square}, context.quantities.of(part, home)) > 0;
    };
    const std::size_t loop = function.outline.loop_around(number);
    const Subexpression& measure = function.expressions[number];
    if (loop == Statement::none || !measure.is({"="}) || !is_a_distance(measure.parts[1], function) ||
        !any_part(measure, [](const Subexpression& part) {
            return part.calls({"length", "distance", "sqrt", "hypot"});
        }))
        return;
    const auto has = [&](const ParsedFunction& home, std::initializer_list<std::string_view> signs,
                         bool after_a_literal) {
        return std::ranges::any_of(home.expressions, [&](const Subexpression& whole) {
            return any_part(whole, [&](const Subexpression& part) {
                return part.is(signs) &&
                       (after_a_literal ? part.parts[0].value() && is_a_distance(part.parts[1], home) &&
                                              !has_word(whole.words, "fmax") && !has_word(whole.words, "max")
                                        : is_a_distance(part.parts[0], home));
            });
        });
    };
    const auto is_tested = [&](const ParsedFunction& home) { return has(home, {"<", "<=", ">", ">="}, false); };
    if (!is_tested(function) && std::ranges::any_of(context.quantities.functions(), [&](const ParsedFunction& home) {
            const bool is_on_the_way =
                &home == &function || std::ranges::any_of(statements, [&](const Statement& each) {
                    return each.mentions(home.outline.name);
                });
            return is_on_the_way && has(home, {"-"}, true) && !is_tested(home);
        }))
        ends.push_back({LooseEnd::Weight::Hint,
                        {},
                        fmt::format("Nothing cuts off the distance of line {}.", statements[number].line),
                        [number](const Opening& opening) { return opening.follows(number) ? 100 : 1; }});
}

/// A wall both puts a particle back and turns it round.
void look_for_half_a_wall(const FunctionInContext& context, std::size_t number, std::vector<LooseEnd>& ends) {
    const Statement& wall = context.parsed.outline.statements[number];
    const Subexpression& head = context.parsed.expressions[number];
    const Subexpression& test = head.is({"&&"}) ? head.parts[0] : head;
    const auto quantity_of = [&](const Subexpression& part) { return context.quantities.of(part, context.parsed); };
    if (wall.kind != Statement::Kind::Test || !wall.has_braces || !test.is({"<", ">", "<=", ">="}) ||
        quantity_of(test.parts[0]) != QuantityKind::Place || test.parts[0].axis() < 0)
        return;
    const auto changes = [&](bool the_place) {
        return std::ranges::any_of(std::span(context.parsed.expressions).first(wall.end).subspan(number),
                                   [&](const auto& each) {
                                       return each.is({"=", "*="}) && each.parts[0].axis() == test.parts[0].axis() &&
                                              (quantity_of(each.parts[0]) == QuantityKind::Place) == the_place;
                                   });
    };
    const bool puts_back = changes(true);
    if (puts_back == changes(false) || context.uses.is_periodic)
        return;
    // One that takes such trouble as to slow the sliding would not leave either out.
    const bool does_more = wall.end > number + 2;
    ends.push_back(
        {does_more ? LooseEnd::Weight::Telling : LooseEnd::Weight::Hint,
         {},
         fmt::format("The wall on line {} leaves the {} as it is.", wall.line, puts_back ? "velocity" : "position"),
         [number, puts_back](const Opening& opening) {
             return opening.scope != number ? 1 : puts_back == (opening.next == number + 1) ? 50 : 100;
         }});
}

} // namespace

void add_lone_halves(const FunctionInContext& context, std::vector<LooseEnd>& ends) {
    for (std::size_t number = 0; number < context.parsed.expressions.size(); ++number) {
        look_for_half_a_wall(context, number, ends);
        look_for_joined_halves(context.parsed, number, ends);
        look_for_half_an_insertion(context.parsed, number, ends);
        look_for_missing_cutoff(context, number, ends);
    }
    look_for_unset_lane(context, ends);
    look_for_one_sided_chain(context.parsed, ends);
}

} // namespace nanscope
