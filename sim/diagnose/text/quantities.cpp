#include "sim/diagnose/text/quantities.h"

#include "sim/user/binding/names.h"

#include <algorithm>
#include <regex>

namespace nanscope {

namespace {

/// Each carries the quantities one call further, in or out.
constexpr int passes_over_the_text = 4;

} // namespace

bool is_named_as_a_force(std::string_view name) {
    static const std::regex force(R"(forc|frc|acc(?!um)|^push|steer|^[fa]_?[xyz]?$)", std::regex::icase);
    name = name.substr(0, 100);
    return std::regex_search(name.begin(), name.end(), force);
}

QuantityKind quantity_of_member(std::string_view name) {
    const std::optional<FieldName> field = field_named(name);
    return field && field->quantity == Quantity::Position   ? QuantityKind::Place
           : field && field->quantity == Quantity::Velocity ? QuantityKind::Velocity
           : is_named_as_a_force(name)                      ? QuantityKind::Force
                                                            : QuantityKind::Unknown;
}

bool has_time_step(QuantityKind quantity) {
    return quantity == QuantityKind::Timed || quantity == QuantityKind::Move || quantity == QuantityKind::Impulse;
}

QuantityFlow::QuantityFlow(std::vector<FunctionText> outlines, const KernelUses& uses) : uses_(uses) {
    for (FunctionText& outline : outlines) {
        ParsedFunction& function = functions_.emplace_back(ParsedFunction{std::move(outline)});
        for (const Statement& statement : function.outline.statements)
            function.expressions.push_back(expression_of(statement));
        for (const std::span<const Word> parameter : function.outline.parameters)
            if (uses.launched.contains(function.outline.name))
                function.variables[parameter.back().text] = bound_to(parameter.back().text);
    }
    for (int pass = 0; pass < passes_over_the_text; ++pass)
        for (ParsedFunction& function : functions_)
            for (std::size_t number = 0; number < function.expressions.size(); ++number) {
                const Subexpression& whole = function.expressions[number];
                for_each_part(whole, [&](const ExpressionPath& path) { learn_from(*path.back(), function); });
                if (function.outline.statements[number].mentions("return") && function.result == QuantityKind::Unknown)
                    function.result = of(whole, function);
            }
}

QuantityKind QuantityFlow::bound_to(std::string_view name) const {
    return uses_.places.contains(name)       ? QuantityKind::Place
           : uses_.velocities.contains(name) ? QuantityKind::Velocity
           : uses_.time_steps.contains(name) ? QuantityKind::Timed
                                             : QuantityKind::Unknown;
}

bool QuantityFlow::is_bound(const Subexpression& access) const {
    return bound_to(access.name) != QuantityKind::Unknown ||
           (access.field() != access.name && quantity_of_member(access.field()) != QuantityKind::Unknown);
}

void QuantityFlow::learn_from(const Subexpression& expression, ParsedFunction& function) {
    if (expression.is({"=", "+="}) && expression.parts[0].kind == Subexpression::Kind::Access &&
        expression.parts[0].field() == expression.parts[0].name) {
        const QuantityKind given = of(expression.parts[1], function);
        QuantityKind& held = function.variables[expression.parts[0].name];
        const bool is_a_buffer = uses_.launched.contains(function.outline.name) &&
                                 std::ranges::any_of(function.outline.parameters, [&](auto each) {
                                     return each.back().text == expression.parts[0].name;
                                 });
        // A total of places or of velocities is neither.
        if (held == QuantityKind::Unknown && !is_a_buffer && (expression.is({"="}) || given == QuantityKind::Square))
            held = given;
        else if (held == QuantityKind::Unknown && expression.is({"="}) &&
                 (given == QuantityKind::Place || given == QuantityKind::Velocity))
            buffers_[expression.parts[0].name] = given;
    }
    if (expression.is({"="}) && expression.parts[0].field() != expression.parts[0].name &&
        of(expression.parts[1], function) == QuantityKind::Place)
        buffers_[expression.parts[0].field()] = QuantityKind::Place;
    // What is stored as a force is one.
    if (expression.is({"="}) && !expression.parts[0].parts.empty() &&
        of(expression.parts[0], function) == QuantityKind::Force && expression.parts[1].words.size() == 1 &&
        of(expression.parts[1], function) == QuantityKind::Unknown)
        function.variables[expression.parts[1].name] = QuantityKind::Force;
    const auto helper = std::ranges::find(functions_, expression.name, [](auto& each) { return each.outline.name; });
    if (expression.kind != Subexpression::Kind::Call || helper == functions_.end() ||
        helper->outline.parameters.size() != expression.parts.size())
        return;
    for (std::size_t number = 0; number < expression.parts.size(); ++number)
        if (const QuantityKind given = of(expression.parts[number], function); given != QuantityKind::Unknown) {
            QuantityKind& held = helper->variables[helper->outline.parameters[number].back().text];
            held = held == QuantityKind::Unknown || held == given ? given : QuantityKind::Mixed;
        }
}

QuantityKind QuantityFlow::of(const Subexpression& expression, const ParsedFunction& function) const {
    if (expression.kind == Subexpression::Kind::Access)
        return of_access(expression, function);
    if (expression.kind == Subexpression::Kind::Call)
        return of_call(expression, function);
    if (expression.is({"*", "/"}))
        return of_product(expression, function);
    return expression.is({"+", "-"}) ? of_sum(expression, function) : QuantityKind::Unknown;
}

QuantityKind QuantityFlow::of_access(const Subexpression& access, const ParsedFunction& function) const {
    if (const std::string_view member = access.field(); member != access.name) {
        const QuantityKind own =
            bound_to(member) != QuantityKind::Unknown ? bound_to(member) : quantity_of_member(member);
        return own == QuantityKind::Unknown && buffers_.contains(member) ? buffers_.at(member) : own;
    }
    const auto known = function.variables.find(access.name);
    if (known != function.variables.end() && known->second != QuantityKind::Unknown)
        return known->second;
    if (const auto stored = buffers_.find(access.name); stored != buffers_.end() && !access.parts.empty())
        return stored->second;
    return is_named_as_a_force(access.name) ? QuantityKind::Force : QuantityKind::Unknown;
}

QuantityKind QuantityFlow::of_call(const Subexpression& call, const ParsedFunction& function) const {
    if (call.calls({"length", "distance", "hypot", "norm3d"}))
        return QuantityKind::Distance;
    if (call.calls({"exp"}))
        return QuantityKind::Decay;
    if (call.calls({"dot"}))
        return call.parts[0] == call.parts.back() ? QuantityKind::Square : QuantityKind::Unknown;
    if (call.calls({"vload2", "vload3", "vload4"}))
        return of(call.parts.back(), function);
    if (call.calls({"{"}) || (call.name.starts_with("make_") && !call.parts.empty()))
        return of(call.parts[0], function);
    if (call.calls({"sqrt", "fabs"})) {
        const QuantityKind inner = of(call.parts[0], function);
        return (call.calls({"sqrt"}) ? inner == QuantityKind::Square
                                     : inner == QuantityKind::Separation || inner == QuantityKind::Place)
                   ? QuantityKind::Distance
                   : QuantityKind::Unknown;
    }
    const auto helper = std::ranges::find(functions_, call.name, [](auto& each) { return each.outline.name; });
    return helper == functions_.end() ? QuantityKind::Unknown : helper->result;
}

QuantityKind QuantityFlow::of_product(const Subexpression& product, const ParsedFunction& function) const {
    using enum QuantityKind;
    const std::vector<const Subexpression*> factors = factors_of(product);
    if (product.is({"*"}) && product.parts[0] == product.parts[1])
        return of(product.parts[0], function) == Decay ? Decay : Square;
    if (product.is({"/"}) && of(product.parts[1], function) == Timed && of(product.parts[0], function) == Separation)
        return Velocity;
    std::vector<QuantityKind> all;
    all.reserve(factors.size());
    for (const Subexpression* factor : factors) {
        const QuantityKind own = of(*factor, function);
        all.push_back(factor->is_negation() || (factor->is({"+", "-"}) && own != Force) ? Mixed : own);
    }
    const auto has = [&](QuantityKind quantity) { return std::ranges::count(all, quantity) > 0; };
    if (has(Move) || has(Impulse))
        return Timed;
    if (has(Timed))
        return has(Mixed) || has(Separation) || has(Place) ? Timed
               : has(Velocity)                             ? Move
               : has(Force)                                ? Impulse
                                                           : Timed;
    if (all.size() == 2 && has(Velocity) && has(Decay))
        return ScaledVelocity;
    if (std::ranges::count(all, Unknown) + 1 != std::ssize(all))
        return Unknown;
    return has(Force)                             ? Force
           : has(Distance) || has(ScaledDistance) ? ScaledDistance
           : has(Velocity)                        ? ScaledVelocity
                                                  : Unknown;
}

QuantityKind QuantityFlow::of_sum(const Subexpression& sum, const ParsedFunction& function) const {
    using enum QuantityKind;
    const QuantityKind left = of(sum.parts[0], function), right = of(sum.parts[1], function);
    if (left == Place)
        return right == Place && sum.is({"-"}) ? Separation : has_time_step(right) ? Place : Unknown;
    if (left == Velocity || left == ScaledVelocity)
        return has_time_step(right) || sum.parts[1].calls({"cross"}) ||
                       (left == Velocity && right != Velocity && sum.is({"+"}))
                   ? Velocity
                   : Unknown;
    if (left == Force)
        return Force;
    if (left == Square && sum.is({"+"}))
        return Square;
    return left == Separation && sum.is({"-"}) ? Separation : Unknown;
}

} // namespace nanscope
