#include "sim/diagnose/text/step_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <regex>

namespace nanscope {

namespace {

struct StatementAt {
    const ParsedFunction* function;
    std::size_t number;

    const Statement& statement() const { return function->outline.statements[number]; }
    const Subexpression& expression() const { return function->expressions[number]; }
};

/// A sum that adds something with dt in it.
struct Advance {
    StatementAt at;
    const Subexpression* amount;
};

/// As in `p += correction + v * dt`.
bool has_a_timed_term(const Subexpression& amount, const ParsedFunction& function, const QuantityFlow& quantities) {
    return has_time_step(quantities.of(amount, function)) || amount.calls({"cross"}) ||
           (amount.is({"+", "-"}) && (has_a_timed_term(amount.parts[0], function, quantities) ||
                                      has_a_timed_term(amount.parts[1], function, quantities)));
}

std::vector<Advance> advances_of(QuantityKind quantity, const ParsedFunction& function,
                                 const QuantityFlow& quantities) {
    std::vector<Advance> advances;
    for (std::size_t number = 0; number < function.expressions.size(); ++number)
        for_each_part(function.expressions[number], [&](const ExpressionPath& path) {
            const Subexpression& sum = *path.back();
            if (sum.is({"+", "-", "+=", "-="}) && quantities.of(sum.parts[0], function) == quantity &&
                has_a_timed_term(sum.parts[1], function, quantities))
                advances.push_back({{&function, number}, &sum.parts[1]});
        });
    return advances;
}

/// The first or the last statement that gives a variable such a quantity.
std::optional<StatementAt> making_of(std::initializer_list<QuantityKind> wanted, const ParsedFunction& function,
                                     const QuantityFlow& quantities, bool is_last = false) {
    std::optional<StatementAt> found;
    for (std::size_t number = 0; number < function.expressions.size() && (is_last || !found); ++number)
        if (const Subexpression& each = function.expressions[number];
            each.is({"="}) && std::ranges::count(wanted, quantities.of(each.parts[1], function)) > 0)
            found = {&function, number};
    return found;
}

bool is_a_parameter(std::string_view name, const ParsedFunction& function) {
    return std::ranges::any_of(function.outline.parameters, [&](auto each) { return each.back().text == name; });
}

/// The last statement that may write into a buffer of this quantity. A call may write whatever it is given whole.
std::optional<StatementAt> store_of(QuantityKind quantity, const ParsedFunction& function,
                                    const QuantityFlow& quantities) {
    std::optional<StatementAt> found;
    for (std::size_t number = 0; number < function.expressions.size(); ++number)
        for_each_part(function.expressions[number], [&](const ExpressionPath& path) {
            const Subexpression& part = *path.back();
            if (path.size() < 2 || part.kind != Subexpression::Kind::Access ||
                quantities.of(part, function) != quantity || !quantities.is_bound(part) ||
                !(is_a_parameter(part.name, function) || part.text().find("->") != std::string_view::npos))
                return;
            const Subexpression& parent = *path[path.size() - 2];
            const bool is_assigned = parent.is({"=", "+=", "-=", "*=", "/="}) && &part == parent.parts.data();
            const bool is_handed_on = (part.words.size() == 1 && !parent.name.starts_with("vload")) ||
                                      (parent.kind == Subexpression::Kind::Unary && parent.name == "&");
            if (is_assigned || is_handed_on)
                found = {&function, number};
        });
    return found;
}

bool is_halved(const Subexpression& amount, const ParsedFunction& function) {
    const auto is_half = [](const Subexpression& product) {
        return std::ranges::any_of(factors_of(product),
                                   [](const Subexpression* factor) { return factor->value() == 0.5; });
    };
    const std::vector<const Subexpression*> factors = factors_of(amount);
    // The mean of two is whole.
    if (std::ranges::any_of(factors, [](const Subexpression* factor) { return factor->is({"+"}); }))
        return false;
    return is_half(amount) || std::ranges::any_of(function.expressions, [&](const Subexpression& each) {
               return each.is({"="}) && is_half(each.parts[1]) &&
                      std::ranges::any_of(factors,
                                          [&](const Subexpression* factor) { return *factor == each.parts[0]; });
           });
}

class StepReader {
public:
    StepReader(const QuantityFlow& quantities, const KernelUses& uses) : quantities_(quantities), uses_(uses) {
        for (const ParsedFunction& function : quantities.functions())
            if (!uses.starters.contains(function.outline.name) && !function.expressions.empty())
                functions_.push_back(&function);
    }

    std::vector<MissingPart> find() {
        const std::vector<Advance> kicks = all_advances_of(QuantityKind::Velocity),
                                   moves = all_advances_of(QuantityKind::Place);
        look_for_store(QuantityKind::Velocity, "velocities", kicks);
        look_for_store(QuantityKind::Place, "positions", moves);
        look_for_second_half(QuantityKind::Velocity, "velocities", kicks);
        look_for_second_half(QuantityKind::Place, "positions", moves);
        if (kicks.empty())
            look_for_kick(moves);
        if (!moves.empty() || kicks.empty() || uses_.places.empty() || moves_something_unknown())
            return std::move(parts_);
        // Of two half kicks, the move follows the first.
        const StatementAt last_of_the_first_kick =
            std::ranges::find(kicks.rbegin(), kicks.rend(), kicks[0].at.function, [](const Advance& kick) {
                return kick.at.function;
            })->at;
        parts_.push_back({last_of_the_first_kick.function,
                          {last_of_the_first_kick.statement().last_line + 1},
                          "No statement was seen to move the positions by a time step.",
                          has_no_other_use_of_dt(kicks)});
        return std::move(parts_);
    }

private:
    std::vector<Advance> all_advances_of(QuantityKind quantity) const {
        std::vector<Advance> all;
        for (const ParsedFunction* function : functions_)
            std::ranges::copy(advances_of(quantity, *function, quantities_), std::back_inserter(all));
        return all;
    }

    /// Positions are stored last, beside the velocities.
    void look_for_store(QuantityKind quantity, const char* name, const std::vector<Advance>& advances) {
        const QuantityKind other = quantity == QuantityKind::Place ? QuantityKind::Velocity : QuantityKind::Place;
        // A struct is stored whole, with both in it.
        if (advances.empty() || std::ranges::any_of(functions_, [&](const ParsedFunction* function) {
                return store_of(quantity, *function, quantities_) ||
                       (uses_.velocities.empty() && store_of(other, *function, quantities_));
            }))
            return;
        const ParsedFunction* home = advances.back().at.function;
        for (const ParsedFunction* function : functions_)
            home = store_of(other, *function, quantities_) && !store_of(other, *home, quantities_) ? function : home;
        const std::optional<StatementAt> beside = store_of(other, *home, quantities_);
        parts_.push_back({home,
                          {beside ? beside->statement().line : home->outline.statements.back().last_line},
                          fmt::format("The {} are advanced, but no kernel was seen to store them.", name),
                          uses_.launched.contains(home->outline.name) && beside.has_value()});
    }

    void look_for_second_half(QuantityKind quantity, const char* name, const std::vector<Advance>& advances) {
        if (advances.size() != 1)
            return;
        const StatementAt& at = advances[0].at;
        const Subexpression* amount = advances[0].amount;
        const std::string_view kernel = at.function->outline.name;
        // The second half may be added to something that is no longer known for a velocity, as after a magnetic turn.
        const auto repeats_it = [&](const Subexpression& whole) {
            return &whole != &at.expression() &&
                   any_part(whole, [&](const Subexpression& part) { return part == *amount; });
        };
        if (std::ranges::any_of(at.function->expressions, repeats_it) || !is_halved(*amount, *at.function) ||
            !uses_.launched.contains(kernel) || uses_.repeated.contains(kernel))
            return;
        // The two halves lie on either side of one other statement, or in two kernels.
        const std::optional<StatementAt> store = store_of(quantity, *at.function, quantities_);
        MissingPart part{at.function,
                         {},
                         fmt::format("The {} are advanced by half a step only, on line {}.", name, at.statement().line),
                         true};
        if (store && store->number > at.number)
            part.lines = {store->statement().line};
        if (const std::optional<int> middle = line_of_a_thermostat(*at.function))
            part.lines.insert(part.lines.begin(), 2 * *middle - at.statement().line);
        for (const ParsedFunction* function : functions_)
            if (function != at.function && takes_an_idle_time_step(*function)) {
                part.function = function;
                part.lines = {function->outline.statements.back().last_line};
            }
        if (part.function == at.function)
            part.lines.push_back(std::max(at.function->outline.statements[0].line, at.statement().line - 2));
        parts_.push_back(std::move(part));
    }

    /// As that of `v = c1 * v + c2 * noise`. A step is the same before and after it, in reverse.
    std::optional<int> line_of_a_thermostat(const ParsedFunction& function) const {
        for (std::size_t number = 0; number < function.expressions.size(); ++number)
            if (const Subexpression& each = function.expressions[number];
                each.is({"="}) && each.parts[1].is({"+"}) &&
                quantities_.of(each.parts[1].parts[0], function) == QuantityKind::ScaledVelocity)
                return function.outline.statements[number].line;
        return std::nullopt;
    }

    /// A force that is stored and never read has lost its kick, which comes before the move.
    void look_for_kick(const std::vector<Advance>& moves) {
        std::set<std::string_view> stored, read;
        for (const ParsedFunction* function : functions_)
            for (const Subexpression& whole : function->expressions)
                for_each_part(whole, [&](const ExpressionPath& path) {
                    const Subexpression& part = *path.back();
                    if (part.kind == Subexpression::Kind::Access && part.words.size() > 1 && part.field().size() > 2 &&
                        is_named_as_a_force(part.field()) && (!part.parts.empty() || part.field() != part.name))
                        (whole.is({"="}) && &part == whole.parts.data() ? stored : read).insert(part.field());
                });
        if (!moves.empty() && !stored.empty() && read.empty())
            parts_.push_back({moves[0].at.function,
                              {moves[0].at.statement().line},
                              fmt::format("No statement was seen to kick the velocities with {}.", *stored.begin()),
                              true});
    }

    /// As `g->where += g->vel * dt` does, where only the struct as a whole is known to hold the positions.
    bool moves_something_unknown() const {
        for (const ParsedFunction* function : functions_)
            for (const Subexpression& whole : function->expressions)
                if (whole.is({"+="}) && quantities_.of(whole.parts[0], *function) == QuantityKind::Unknown &&
                    quantities_.of(whole.parts[1], *function) == QuantityKind::Move)
                    return true;
        return false;
    }

    /// A move that is written in a way that is not understood here would still have dt in it.
    bool has_no_other_use_of_dt(const std::vector<Advance>& kicks) const {
        for (const ParsedFunction* function : functions_)
            for (const Subexpression& whole : function->expressions) {
                const auto has = [&](std::initializer_list<QuantityKind> wanted) {
                    return any_part(whole, [&](const Subexpression& part) {
                        return std::ranges::count(wanted, quantities_.of(part, *function)) > 0;
                    });
                };
                using enum QuantityKind;
                if (std::ranges::none_of(kicks, [&](const Advance& kick) { return &kick.at.expression() == &whole; }) &&
                    (has({Move}) || (has({Timed, Impulse}) && has({Place, Velocity}) && !whole.is({"*="})) ||
                     (whole.is({"*="}) && has({Place}))))
                    return false;
            }
        return true;
    }

    bool takes_an_idle_time_step(const ParsedFunction& function) const {
        return std::ranges::any_of(uses_.time_steps, [&](const std::string& name) {
            return is_a_parameter(name, function) &&
                   std::ranges::none_of(function.outline.statements,
                                        [&](const Statement& each) { return each.mentions(name); });
        });
    }

    const QuantityFlow& quantities_;
    const KernelUses& uses_;
    std::vector<const ParsedFunction*> functions_;
    std::vector<MissingPart> parts_;
};

} // namespace

std::optional<int> usual_line_for(std::string_view argument, const ParsedFunction& function,
                                  const QuantityFlow& quantities) {
    using enum QuantityKind;
    const auto is_named = [&, name = std::string(argument.substr(0, 100))](const char* pattern) {
        return std::regex_search(name, std::regex(pattern, std::regex::icase));
    };
    const auto after = [](const std::optional<StatementAt>& at) {
        return at ? std::optional(at->statement().last_line + 1) : std::nullopt;
    };
    const std::vector<Advance> kicks = advances_of(Velocity, function, quantities),
                               moves = advances_of(Place, function, quantities);
    // A kick is the first thing that a step changes.
    std::optional<int> first_change;
    for (std::size_t number = function.expressions.size(); number-- > 0;)
        if (const Statement& each = function.outline.statements[number];
            function.expressions[number].is({"=", "+=", "-=", "*="}) &&
            without_type(each.words).size() == each.words.size())
            first_change = each.line;
    if (!moves.empty())
        first_change = std::min(first_change.value_or(INT_MAX), moves[0].at.statement().line);
    if (is_named_as_a_force(argument))
        return !kicks.empty()                                                          ? kicks[0].at.statement().line
               : !moves.empty() && making_of({Square, Distance}, function, quantities) ? moves[0].at.statement().line
                                                                                       : first_change;
    if (is_named("^g$|grav|drag|damp|fric|^gamma|max_?(speed|v)|v_?max") && !moves.empty())
        return kicks.empty() ? first_change : kicks.back().at.statement().last_line + 1;
    if (is_named("cut|^r_?c2?$|range|sight|soft|^eps"))
        return after(making_of({Square, Distance}, function, quantities));
    if (is_named("^box|^l[xyz]?$|period|_length$"))
        return moves.empty() ? after(making_of({Separation}, function, quantities, true))
                             : moves.back().at.statement().last_line + 1;
    return std::nullopt;
}

std::vector<MissingPart> missing_parts(const QuantityFlow& quantities, const KernelUses& uses) {
    return StepReader(quantities, uses).find();
}

} // namespace nanscope
