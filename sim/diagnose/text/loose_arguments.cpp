#include "sim/diagnose/text/idioms/idiom_reader.h"
#include "sim/diagnose/text/loose_ends.h"
#include "sim/diagnose/text/step_parts.h"
#include "sim/diagnose/text/variables.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// The first statement that uses an argument, or with `stores`, that writes into it.
std::size_t first_use_of(const ParsedFunction& function, std::size_t parameter, bool stores) {
    const FunctionText& outline = function.outline;
    for (std::size_t number = 0; parameter < outline.parameters.size() && number < outline.statements.size();
         ++number) {
        const std::string_view name = outline.parameters[parameter].back().text;
        const Subexpression& whole = function.expressions[number];
        if (stores ? (whole.is({"=", "+=", "-="}) && whole.parts[0].name == name) ||
                         (whole.calls({"vstore2", "vstore3", "vstore4"}) && whole.parts.back().name == name)
                   : outline.statements[number].mentions(name))
            return number;
    }
    return Statement::none;
}

bool has_a_const_input(const ParsedFunction& function) {
    return std::ranges::any_of(function.outline.parameters,
                               [](const auto& each) { return has_word(each, "*") && !is_writable(each); });
}

/// Results are stored last, and in the order of their arguments.
OpeningFit fit_of_a_store(const ParsedFunction& function, std::size_t parameter) {
    std::size_t earlier = Statement::none, later = Statement::none;
    for (std::size_t other = 0; other < function.outline.parameters.size(); ++other)
        if (const std::size_t store = first_use_of(function, other, true);
            store != Statement::none && function.outline.loop_around(store) == Statement::none) {
            if (other < parameter)
                earlier = store;
            else if (later == Statement::none)
                later = store;
        }
    static const NamePattern list("next|list|member|neigh|^nb|order|slot|cell_?(atoms|part)");
    static const NamePattern count("count|size|num|occup");
    // A list is filled in the loop that finds its members.
    if (const std::string_view name = function.outline.parameters[parameter].back().text;
        list.is_in(name) && !count.is_in(name))
        return [&outline = function.outline](const Opening& opening) {
            const bool is_nested = opening.scope != Statement::none;
            return !is_nested ? 0.1 : outline.statements[opening.scope].kind == Statement::Kind::Test ? 10 : 2;
        };
    const OpeningFit order = between_uses(function.outline, earlier, later, 8);

    return [order, is_the_last = later == Statement::none](const Opening& opening) {
        return order(opening) * (opening.scope != Statement::none ? 0.3 : opening.is_last && is_the_last ? 3 : 1);
    };
}

/// Whoever marks some buffers as const means the rest to be written.
void look_for_unwritten_buffer(const FunctionInContext& context, std::size_t number, std::vector<LooseEnd>& ends) {
    const ParsedFunction& function = context.parsed;
    const std::string_view name = function.outline.parameters[number].back().text;
    const auto may_write_it = [&](const Subexpression& part) {
        const bool is_handed_on = part.is_a_name() && part.name == name;
        return is_handed_on ||
               (part.kind == Subexpression::Kind::Unary &&
                any_part(part, [&](const auto& inner) { return part.name != "-" && inner.name == name; })) ||
               (part.kind == Subexpression::Kind::Binary && part.name.ends_with('=') &&
                !part.is({"==", "!=", "<=", ">="}) && part.parts[0].name == name);
    };
    if (!context.uses.launched.contains(function.outline.name) || !is_writable(function.outline.parameters[number]) ||
        std::ranges::none_of(context.quantities.functions(), has_a_const_input) ||
        first_use_of(function, number, false) == Statement::none || context.in_macros.contains(name) ||
        std::ranges::any_of(function.outline.statements,
                            [&](const Statement& each) {
                                return each.mentions(name) && (each.mentions("++") || each.mentions("--"));
                            }) ||
        std::ranges::any_of(function.expressions,
                            [&](const Subexpression& whole) { return any_part(whole, may_write_it); }))
        return;
    ends.push_back({has_a_const_input(function) ? LooseEnd::Weight::Spare : LooseEnd::Weight::Hint, name,
                    fmt::format("It takes {} as writable, and only reads it.", name),
                    [store = fit_of_a_store(function, number), read = first_use_of(function, number, false),
                     is_kicked = context.uses.velocities.contains(name)](const Opening& opening) {
                        // A velocity is kicked just before it is used. Anything else is read first.
                        return opening.next > read ? store(opening) : is_kicked && opening.precedes(read) ? 10 : 0.3;
                    }});
}

/// A generator that only reads its state gives the same number for ever.
void look_at_state(const FunctionInContext& context, std::span<const Word> parameter, std::vector<LooseEnd>& ends) {
    static const NamePattern state("state|seed|rng");
    const std::string_view name = parameter.back().text;
    if (!is_writable(parameter) || !state.is_in(name) || context.uses.launched.contains(context.parsed.outline.name))
        return;
    bool is_read = false, may_change = false;
    for (const Subexpression& whole : context.parsed.expressions)
        for_each_part(whole, [&](const ExpressionPath& path) {
            if (path.back()->name != name)
                return;
            const bool is_a_value = parent_in(path).kind == Subexpression::Kind::Unary && parent_in(path).name == "*";
            is_read |= is_a_value;
            may_change |=
                !is_a_value || (whole.words.size() > 2 && whole.words[1].text == name) || has_word(whole.words, "++");
        });
    if (is_read && !may_change && std::ranges::count(ends, LooseEnd::Weight::Telling, &LooseEnd::weight) == 0)
        ends.push_back({LooseEnd::Weight::Telling, name, fmt::format("It reads {}, and never advances it.", name),
                        [](const Opening& opening) { return opening.next == 0 ? 100 : 1; }});
}

/// Counts, and the time step, are handed to kernels by habit.
void look_at_argument(const FunctionInContext& context, std::size_t number, std::vector<LooseEnd>& ends) {
    const ParsedFunction& function = context.parsed;
    const std::span<const Word> parameter = function.outline.parameters[number];
    const std::string_view name = parameter.back().text;
    if (first_use_of(function, number, false) != Statement::none || context.in_macros.contains(name) ||
        context.uses.time_steps.contains(name) ||
        (!has_word(parameter, "*") && is_whole_number_type(parameter) && parameter.back().axis < 0))
        return;
    LooseEnd end{LooseEnd::Weight::Spare, name, fmt::format("It takes {}, and never uses it.", name)};
    if (is_writable(parameter)) {
        end.fit = fit_of_a_store(function, number);
        if (context.uses.launched.size() == 1 && has_a_const_input(function))
            end.weight = LooseEnd::Weight::Telling;
    } else {
        const std::optional<int> line = usual_line_for(name, function, context.quantities);
        end.fit = [usual = near_lines(line ? std::vector{*line} : std::vector<int>(), 12),
                   order = between_uses(function.outline, first_use_of(function, number - 1, false),
                                        first_use_of(function, number + 1, false), 1.5)](const Opening& opening) {
            return usual(opening) * order(opening);
        };
    }
    ends.push_back(std::move(end));
}

} // namespace

void add_loose_arguments(const FunctionInContext& context, std::vector<LooseEnd>& ends) {
    for (std::size_t number = 0; number < context.parsed.outline.parameters.size(); ++number) {
        look_at_argument(context, number, ends);
        look_for_unwritten_buffer(context, number, ends);
        look_at_state(context, context.parsed.outline.parameters[number], ends);
    }
}

} // namespace nanscope
