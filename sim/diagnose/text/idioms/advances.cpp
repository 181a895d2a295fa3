#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// Beside other factors, `f` or `a` may be the size of a pull, which is rightly taken away.
bool is_of_a_whole_force(const IdiomReader& reader, const Subexpression& impulse) {
    return !any_factor(impulse, [&](const Subexpression& factor) {
        return !factor.value() && reader.quantity_of(factor) == QuantityKind::Unknown;
    }) || any_factor(impulse, [&](const Subexpression& factor) {
        return reader.quantity_of(factor) == QuantityKind::Force && factor.text().size() > 1;
    });
}

/// Whether a step is dt times something that was worked out for this particle, with nothing that gives it a sign. A
/// gradient, a loss, and anything in proportion to the state are rightly taken away.
bool is_of_a_rate(const IdiomReader& reader, const Subexpression& advanced, const Subexpression& step) {
    using enum QuantityKind;
    static const NamePattern opposed(
        "grad|drag|fric|damp|decay|loss|press|div|cool|sink|^g$|grav|weight|^d_?[uvp]|^de_?d");
    bool has_a_rate = false;
    for (const Subexpression* factor : factors_of(step)) {
        if (factor->value() || has_time_step(reader.quantity_of(*factor)))
            continue;
        if (factor->is_negation() || opposed.is_in(factor->field()) || factor->field() == advanced.field() ||
            reader.is_one_of(*factor, {Place, Separation, Distance, Square}))
            return false;
        if (reader.quantity_of(advanced) != Place && factor->kind != Subexpression::Kind::Call &&
            any_part(*factor, [&](const Subexpression& part) {
                return reader.is_one_of(part, {Velocity, Place});
            }))
            return false;
        const Subexpression& meaning = reader.meaning_of(*factor);
        const bool is_stored = meaning.kind == Subexpression::Kind::Access && !meaning.parts.empty(),
                   is_worked_out = meaning.kind == Subexpression::Kind::Call && meaning.parts.size() > 1 &&
                                   !meaning.calls({"dot", "fmax", "fmin", "max", "min", "pow", "clamp", "copysign"});
        has_a_rate |= is_stored || is_worked_out || factor->is({"+"}) || reader.starts_as_zero(*factor) ||
                      reader.quantity_of(*factor) == Velocity;
    }
    return has_a_rate && factors_of(step).size() <= 4;
}

void look_at_advance(IdiomReader& reader, const ExpressionPath& path) {
    using enum QuantityKind;
    static const NamePattern earlier("old|prev|last|before|back");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-", "-="}) || reader.is_conditional() || (path[0]->is({"="}) && earlier.is_in(path[0]->parts[0])))
        return;
    const Subexpression& step = sum.parts[1];
    const QuantityKind advanced = reader.quantity_of(sum.parts[0]), by = reader.quantity_of(step);
    const auto adds_it_too = [&](const Subexpression& other) {
        return other.is({"+", "+="}) && other.parts[1] == step && reader.quantity_of(other.parts[0]) == advanced &&
               (other.parts[0] == sum.parts[0] || other.parts[0].name != sum.parts[0].name);
    };
    const auto add = [&](const char* reason, double likelihood = likely_slip) {
        reader.add_other_sign(sum, {reason, CauseClass::Integrator, likelihood});
    };
    const Subexpression& parent = parent_in(path);
    if (by == Move && (advanced == Place || (parent.is({"+="}) && reader.quantity_of(parent.parts[0]) == Place)))
        add("It moves a particle against its velocity.", sure_slip);
    else if (advanced == Velocity && (by == Impulse || by == Timed) && reader.has_part(adds_it_too))
        add("It takes back a kick that another line gives.");
    else if (advanced == Velocity && by == Impulse && is_of_a_whole_force(reader, step))
        add("It kicks a particle against its force.");
    else if (reader.uses.clocks.contains(sum.parts[0].name) && by == Timed)
        add("The stages of a step lie ahead in time.");
    else if (has_time_step(by) && !sum.parts[0].value() && !sum.parts[0].is({"*", "/"}) &&
             is_of_a_rate(reader, sum.parts[0], step))
        add("A step adds dt times a rate.");
}

/// As in `v.y -= g * dt`. A program that has no dt counts in steps.
void look_at_kick(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern acceleration("^(g|grav(ity)?|acc(el(eration)?)?|forces?)$");
    const Subexpression& kick = *path.back();
    if (!kick.is({"+=", "-="}) || reader.quantity_of(kick.parts[0]) != QuantityKind::Velocity ||
        reader.is_conditional())
        return;
    const Subexpression& rate = kick.parts[1];
    const auto dt = std::ranges::find_if(reader.uses.time_steps, [&](const std::string& name) {
        return std::ranges::any_of(reader.function.outline.statements,
                                   [&](const Statement& each) { return each.mentions(name); });
    });
    const double size = rate.value().value_or(0);
    if (dt != reader.uses.time_steps.end() && &reader.meaning_of(rate) == &rate &&
        ((rate.kind == Subexpression::Kind::Access && acceleration.is_in(rate.field())) ||
         (size >= 9.8 && size < 9.83)))
        reader.add(kick, rate.text(), std::string(rate.text()) + " * " + *dt,
                   {"A kick is an acceleration times dt.", CauseClass::Integrator});
}

/// As in `k1 + 2 * k2`, or `0.5f * dt * (a0 + a1)`. A difference of two stages is an error, or a term of higher order.
void look_at_stages(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern age("[0-4]$|^k[1-4]|old|new|prev|next");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-"}))
        return;
    const Subexpression &first = *factors_of(sum.parts[0].is({"+"}) ? sum.parts[0].parts[1] : sum.parts[0]).back(),
                        &second = *factors_of(sum.parts[1]).back();
    ExpressionPath whole = path;
    while (parent_in(whole).is({"+"}))
        whole.pop_back();
    const Subexpression& product = product_around(whole);
    const bool is_a_mean = any_part(product, [](const Subexpression& part) {
        return (part.is({"/"}) && (part.parts[1].value() == 2 || part.parts[1].value() == 6)) ||
               (part.is({"*"}) && part.parts[0].value() == 0.5);
    });
    if (first.kind == Subexpression::Kind::Access && second.kind == Subexpression::Kind::Access && is_a_mean &&
        first.name[0] == second.name[0] && (age.is_in(first.name) || age.is_in(second.name)) &&
        has_time_step(reader.quantity_of(product)))
        reader.add_other_sign(sum, {"A step takes a mean of its stages.", CauseClass::Integrator});
}

void look_at_damping(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern lifetime("life|ttl|remain");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-", "+", "+="}))
        return;
    const Subexpression &left = sum.parts[0], &right = sum.parts[1], &parent = parent_in(path);
    const bool is_the_divisor =
        sum.is({"-"}) && left.value() == 1 && parent.is({"/", "/="}) && &sum == &parent.parts[1];
    const Subexpression& square = reader.meaning_of(right);
    if (is_the_divisor && reader.quantity_of(right) == QuantityKind::Timed)
        reader.add_other_sign(sum, {"A drag divides by more than 1."});
    else if (is_the_divisor && factors_of(parent.parts[0])[0]->value() == 2 &&
             (reader.quantity_of(square) == QuantityKind::Square || reader.quantity_of(right) == QuantityKind::Square))
        reader.add_other_sign(sum, {"A turn by 2 t / (1 + t²) keeps the speed.", CauseClass::Integrator});
    else if (sum.name[0] == '+' && lifetime.is_in(left.field()) && reader.uses.time_steps.contains(right.name) &&
             reader.has_part([](const Subexpression& test) {
                 return test.is({"<", "<="}) && test.parts[1].value() == 0;
             }))
        reader.add_other_sign(sum, {"A lifetime that is tested against 0 counts down.", CauseClass::Integrator});
}

/// As in `2 * x - old + a * dt * dt`, and in the `(x - old) / dt` that gives its velocity.
void look_at_verlet(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression &sum = *path.back(), &parent = parent_in(path);
    if (!sum.is({"+"}))
        return;
    const auto is_a_place = [&](const Subexpression& part) { return reader.quantity_of(part) == QuantityKind::Place; };
    const Subexpression& first = sum.parts[0];
    if (parent.is({"/"}) && reader.uses.time_steps.contains(parent.parts[1].name) &&
        std::ranges::any_of(sum.parts, is_a_place))
        reader.add_other_sign(sum, {"A velocity is a difference of two positions over dt.", CauseClass::Integrator});
    else if (first.is({"*"}) && first.parts[0].value() == 2 && is_a_place(first.parts[1]) && parent.is({"+"}) &&
             has_time_step(reader.quantity_of(parent.parts[1])))
        reader.add_other_sign(sum, {"Verlet's step takes the old position away.", CauseClass::Integrator});
}

/// Both halves of a Boris turn go the same way round.
void look_at_half_turns(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (sum.is({"-", "-="}) && sum.parts[1].calls({"cross"}) && reader.has_part([&](const Subexpression& other) {
            return other.is({"+", "+="}) && other.parts[0] == sum.parts[0] && other.parts[1].calls({"cross"});
        }))
        reader.add_other_sign(sum, {"Both halves of a turn go the same way round.", CauseClass::Integrator});
}

} // namespace

void read_advances(IdiomReader& reader) {
    // Leapfrog and Verlet start with a step backwards.
    if (!reader.is_in_a_starter())
        reader.apply(
            {look_at_advance, look_at_kick, look_at_stages, look_at_damping, look_at_verlet, look_at_half_turns});
}

} // namespace nanscope
