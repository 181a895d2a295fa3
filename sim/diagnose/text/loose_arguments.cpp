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
    const OpeningFit order = between_uses(function.outline, earlier, later, 8);
    return [order, is_the_last = later == Statement::none](const Opening& opening) {
        return order(opening) * (opening.scope != Statement::none ? 0.3 : opening.is_last && is_the_last ? 3 : 1);
    };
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
        context.uses.time_steps.contains(name) || (!has_word(parameter, "*") && is_whole_number_type(parameter)))
        return;
    LooseEnd end{LooseEnd::Weight::Spare, name, fmt::format("It takes {}, and never uses it.", name)};
    if (is_writable(parameter)) {
        end.fit = fit_of_a_store(function, number);
        // Whoever marks the inputs as const means the rest to be written.
        if (context.uses.launched.size() == 1 &&
            std::ranges::any_of(function.outline.parameters,
                                [](const auto& other) { return has_word(other, "*") && !is_writable(other); }))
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
        look_at_state(context, context.parsed.outline.parameters[number], ends);
    }
}

} // namespace nanscope
