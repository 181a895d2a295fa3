#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// A literal below this only softens a distance, and is no length of the model.
constexpr double largest_softening = 0.05;

bool is_softening(const Subexpression& term) {
    static const NamePattern softening("eps|soft|tiny|small|^eta");
    const double size = factors_of(term)[0]->value().value_or(1);
    return softening.is_in(term) || (size > 0 && size < largest_softening);
}

/// Whoever writes both the sum and the difference of two things means both. But nobody multiplies those out by hand.
void add_difference(IdiomReader& reader, const ExpressionPath& path, const Oddity& oddity) {
    const Subexpression& sum = *path.back();
    const auto is_the_difference = [&](const Subexpression& other) {
        return other.is({"-"}) && other.parts == sum.parts;
    };
    const bool has_both = reader.has_part(is_the_difference) && !any_factor(product_around(path), is_the_difference);
    reader.add_other_sign(sum, has_both ? oddity.with(possible_slip) : oddity);
}

/// A midpoint is halved, and a sum of three is a centre or a step of Verlet.
void look_at_pair(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}) || parent_in(path).is({"+"}) || sum.parts[0].is({"+"}) || sum.parts[0] == sum.parts[1])
        return;
    const QuantityKind quantity = reader.quantity_of(sum.parts[0]);
    if (quantity == QuantityKind::Place && sum.parts[1].calls({"clamp"}) && sum.parts[1].parts[0] == sum.parts[0])
        return reader.add_other_sign(sum, {"The depth in a wall is what a clamp takes off.", CauseClass::Boundary});
    if ((quantity != QuantityKind::Place && quantity != QuantityKind::Velocity) ||
        reader.quantity_of(sum.parts[1]) != quantity)
        return;
    if (any_part(product_around(path), [](const Subexpression& part) {
            return part.value() == 0.5 || (part.is({"/"}) && part.parts[1].value() == 2);
        }))
        return;
    add_difference(reader, path,
                   {quantity == QuantityKind::Place ? "A sum of two positions depends on where the origin is."
                                                    : "A sum of two velocities depends on who watches.",
                    CauseClass::Symmetry});
}

void look_at_image(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+", "+=", "-", "-="}))
        return;
    for (const Subexpression* factor : factors_of(sum.parts[1])) {
        if (!factor->calls({"round", "rint", "nearbyint", "floor"}))
            continue;
        const Subexpression &inner = factor->parts[0], &periods = inner.is({"+", "-"}) ? inner.parts[0] : inner;
        if (!periods.is({"/", "*"}) || periods.parts[0] != sum.parts[0])
            continue;
        if (sum.name[0] == '+')
            reader.add_other_sign(
                sum, {"The nearest image is found by taking whole periods away.", CauseClass::Symmetry, sure_slip});
        else if (inner.is({"-"}) && inner.parts[1].value() == 0.5)
            reader.add_other_sign(inner, {"A floor rounds once a half is added.", CauseClass::Symmetry, sure_slip});
    }
    const Subexpression& share = sum.parts[0];
    if (sum.is({"-"}) && sum.parts[1].value() == 0.5 && share.is({"/"}) && parent_in(path).is({"*"}) &&
        reader.quantity_of(share.parts[0]) == QuantityKind::Place && path.size() > 2 &&
        path[path.size() - 3]->calls({"floor"}))
        reader.add_other_sign(sum, {"Cells are counted from the lower face.", CauseClass::Neighbours});
}

/// As in `if (x > half) x -= period;`.
void look_at_wrap(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& test = *path.back();
    if (path.size() > 1 || reader.statement().kind != Statement::Kind::Test ||
        reader.statement().end == reader.number() + 1 || !test.is({"<", ">", "<=", ">="}) || test.parts[1].value())
        return;
    const Subexpression& change = reader.function.expressions[reader.number() + 1];
    if (!change.is({"+=", "-="}) || change.parts[0] != test.parts[0] ||
        change.parts[1].kind != Subexpression::Kind::Access)
        return;
    const bool is_upper = test.name[0] == '>';
    if (is_upper == change.is({"+="}))
        reader.add_other_sign(change,
                              {"It moves further past the limit that is tested.", CauseClass::Symmetry, sure_slip});
    else if (const Subexpression& half = test.parts[1];
             half.is({"/"}) && half.parts[0].words.back().text == change.parts[1].name && half.parts[1].integer() == 3)
        reader.add_number(test, half.parts[1], 2, {"A periodic face lies half a period out.", CauseClass::Symmetry});
    else if (!is_upper && reader.has_part([&](const Subexpression& other) {
                 return other.is({">", ">="}) && other.parts == test.parts;
             }))
        reader.add_minus(test, test.parts[1],
                         {"The lower face is tested at the place of the upper one.", CauseClass::Symmetry});
}

/// As in `if (x < -side) x = -side;`.
void look_at_stop(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& stop = *path.back();
    if (path.size() > 1 || !stop.is({"="}) || reader.statement().parent == Statement::none)
        return;
    const Subexpression& test = reader.function.expressions[reader.statement().parent];
    const auto wraps = [&](const Subexpression& other) {
        return other.is({"="}) && other.parts[0] == stop.parts[0] && other.parts[1] == test.parts[1];
    };
    if (test.is({"<", "<="}) && test.parts[0] == stop.parts[0] && test.parts[1].is_negation() &&
        test.parts[1].parts[0] == stop.parts[1] && !reader.has_part(wraps))
        reader.add_minus(stop, stop.parts[1],
                         {"A particle is put back at the wall that it crossed.", CauseClass::Boundary, sure_slip});
}

/// A stretch, an overlap and a fading weight all compare a distance with a length, by their difference.
void look_at_distance(IdiomReader& reader, const ExpressionPath& path) {
    using enum QuantityKind;
    const Subexpression &sum = *path.back(), &parent = parent_in(path);
    if (!sum.is({"+"}) || is_a_divisor(path) || std::ranges::any_of(sum.parts, is_softening))
        return;
    for (const Subexpression* test : reader.comparisons_on_the_way()) {
        const bool adds_its_sides =
            std::ranges::is_permutation(sum.parts, test->parts) ||
            (sum.parts[0].value() == 1 && sum.parts[1].is({"/"}) && sum.parts[1].parts == test->parts);
        if (adds_its_sides && reader.is_one_of(test->parts[0], {Distance, ScaledDistance, Square, Place}))
            return add_difference(reader, path,
                                  {"A test compares these two, and their sum does not vanish where it switches.",
                                   CauseClass::EnergySource, sure_slip});
    }
    // A radius may be added before the result is compared with a wall.
    if (parent.is({"+", "-", "<", ">", "<=", ">="}) && &sum == parent.parts.data())
        return;
    const bool is_clamped = parent.calls({"fmax", "max"}) &&
                            std::ranges::count(parent.parts, std::optional(0.0), &Subexpression::value) > 0;
    const auto is_distance = [&](const Subexpression& term) {
        return reader.quantity_of(term) == Distance ||
               (is_clamped && (reader.is_one_of(term, {ScaledDistance, Place}) ||
                               (reader.quantity_of(term) == Square && !term.is({"*"}))));
    };
    const Subexpression& first = sum.parts[0].is({"+"}) ? sum.parts[0].parts[0] : sum.parts[0];
    if (is_distance(first) == is_distance(sum.parts[1]) || sum.parts[0].is({"-"}) || reader.ends_as_a_divisor(path))
        return;
    const Oddity oddity{"A distance is compared with a length by their difference, and their sum is never 0."};
    if (is_clamped)
        return reader.add_other_sign(sum, oddity.with(sure_slip));
    // A smoothing kernel such as (1 - r)² (2 + r) has a difference too, and a bound takes the largest of such sums.
    const Subexpression& distance = is_distance(first) ? first : sum.parts[1];
    const bool may_be_meant = parent.calls({"fmax", "max"}) || reader.has_part([&](const Subexpression& other) {
        return other.is({"-"}) && other.parts[0].value() && other.parts[1] == distance;
    });
    add_difference(reader, path, may_be_meant ? oddity.with(possible_slip) : oddity);
}

/// As `1 - r / h` and `h * h - r2` do. One that is only a factor may belong to a polynomial, or to a screened force.
void look_at_fading(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}))
        return;
    const Subexpression &left = sum.parts[0], &right = sum.parts[1];
    const auto is_a_ratio = [&](const Subexpression& term) {
        return reader.quantity_of(term) == QuantityKind::ScaledDistance &&
               (term.is({"/"}) || !reader.has_part([](const Subexpression& part) { return part.calls({"exp"}); }));
    };
    const bool is_whole = path.size() == 1 || (path.size() == 2 && path[0]->is({"="})),
               is_an_exponent =
                   std::ranges::any_of(path, [](const Subexpression*part) { return part->calls({"exp"}); }),
               is_of_a_ratio = (left.value() == 1 && is_a_ratio(right)) || (right.value() == 1 && is_a_ratio(left)),
               is_of_squares = left.is({"*"}) && left.parts[0] == left.parts[1] &&
                               reader.is_an_argument(left.parts[0]) &&
                               reader.quantity_of(left.parts[0]) == QuantityKind::Unknown && !is_softening(left) &&
                               right.is_a_name() && reader.quantity_of(right) == QuantityKind::Square;
    if (((is_of_a_ratio && (is_whole || is_an_exponent)) || (is_of_squares && is_whole)) &&
        (is_an_exponent || !reader.ends_as_a_divisor(path)))
        reader.add_other_sign(sum, {"This vanishes at the length that it is scaled by only as a difference."});
}

void look_at_squares(IdiomReader& reader, const ExpressionPath& path) {
    using enum QuantityKind;
    static const NamePattern cosine("^(cos|sin|ct$|mu$)");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-", "-=", "+"}))
        return;
    const Subexpression &left = sum.parts[0], &right = sum.parts[1];
    if (sum.is({"+"})) {
        if (left.value() == 1 && right.is({"*"}) && right.parts[0] == right.parts[1] && cosine.is_in(right.parts[0]) &&
            parent_in(path).calls({"sqrt"}))
            reader.add_other_sign(sum, {"The squares of a sine and a cosine add up to 1.", CauseClass::Symmetry});
        return;
    }
    const bool is_a_length = reader.is_one_of(left, {Square, Distance}) && !left.is({"*"}),
               may_be_a_test = sum.is({"-"}) && !is_a_divisor(path) && !parent_in(path).calls({"sqrt", "pow"}) &&
                               reader.quantity_of(left) == Distance;
    // A stretch or a gap to a surface may be divided by too, but those are no squares.
    const bool softens =
        is_softening(right) ||
        (reader.quantity_of(left) == Square && !parent_in(path).is({"*"}) && factors_of(right).back()->is_a_name() &&
         !reader.is_made_of(right,
                            [&](const Subexpression& part) {
                                return reader.is_one_of(part, {Place, Velocity, Separation});
                            }) &&
         reader.ends_as_a_divisor(path));
    if (is_a_length && softens && !may_be_a_test)
        reader.add_other_sign(sum,
                              {"A softening keeps a distance from 0 only if it is added.", CauseClass::DomainError});
    else if (sum.is({"-="}) && reader.quantity_of(right) == Square && reader.starts_as_zero(left))
        reader.add_other_sign(sum, {"This sum of squares is never positive.", CauseClass::DomainError});
}

/// It is meant to keep a particle from meeting itself.
void look_at_guard(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& test = *path.back();
    if (test.is({">=", "<"}) && test.parts[1].value() == 0 && test.parts[0].is_a_name() &&
        reader.is_one_of(test.parts[0], {QuantityKind::Square, QuantityKind::Distance}))
        reader.add(
            test, test.name, test.is({"<"}) ? "<=" : ">",
            {"A distance is never negative, so the test decides nothing.", CauseClass::DivisionByZero, plausible_slip});
}

/// As in `r2 < cutoff * cutoff`.
void look_at_cutoff(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern length("^(r_?c|(r_?)?cut(_?off)?(_?r(adius)?)?|radius|range|h)$");
    const Subexpression& test = *path.back();
    if (!test.is({"<", "<=", ">", ">="}) || !test.parts[1].is_a_name() || !length.is_in(test.parts[1]) ||
        reader.quantity_of(test.parts[0]) != QuantityKind::Square ||
        &reader.meaning_of(test.parts[1]) != &test.parts[1])
        return;
    // The host may have squared it, unless it is squared or compared with a distance here too.
    const Subexpression& cutoff = test.parts[1];
    const bool is_a_length = !reader.is_an_argument(cutoff) || reader.has_part([&](const Subexpression& other) {
        return other.kind == Subexpression::Kind::Binary && std::ranges::count(other.parts, cutoff) > 0 &&
               (other.parts[0] == other.parts[1] || std::ranges::any_of(other.parts, [&](const auto& side) {
                    return reader.quantity_of(side) == QuantityKind::Distance;
                }));
    });
    const std::string name(cutoff.name);
    reader.add(test, cutoff.name, name + " * " + name,
               {"A squared distance is compared with the square of a length.", CauseClass::Neighbours,
                is_a_length ? likely_slip : plausible_slip});
}

} // namespace

void read_geometry(IdiomReader& reader) {
    reader.apply({look_at_pair, look_at_image, look_at_wrap, look_at_stop, look_at_distance, look_at_fading,
                  look_at_squares, look_at_guard, look_at_cutoff});
}

} // namespace nanscope
