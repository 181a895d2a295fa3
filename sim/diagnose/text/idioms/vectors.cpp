#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// The axes of the words of a product, in their order.
std::vector<int> axes_of(const Subexpression& product) {
    std::vector<int> axes;
    for (const Word& word : product.is({"*"}) ? product.words : std::span<const Word>())
        if (word.axis >= 0)
            axes.push_back(word.axis);
    return axes;
}

std::string as_for_x(const Word& word) {
    return word.along(0);
}

/// Whether two terms are those of a cross product, or else of a dot product, whatever the sign between them.
bool are_terms_of_a_product(const Subexpression& sum, bool is_crossed) {
    const Subexpression& left = sum.parts[0].is({"+", "-"}) && !is_crossed ? sum.parts[0].parts[1] : sum.parts[0];
    const std::vector<int> first = axes_of(left), second = axes_of(sum.parts[1]);
    const auto is_pure = [](const std::vector<int>& axes) {
        return std::ranges::count(axes, axes[0]) == std::ssize(axes);
    };
    if (first.size() < 2 || first.size() != second.size())
        return false;
    if (!is_crossed)
        return first[0] != second[0] && is_pure(first) && is_pure(second) &&
               std::ranges::equal(left.words, sum.parts[1].words, {}, as_for_x, as_for_x);
    // Either the axes or the two vectors may change places.
    return first.size() == 2 && first[0] != first[1] && std::ranges::is_permutation(first, second) &&
           left != sum.parts[1] && std::ranges::is_permutation(left.words, sum.parts[1].words, {}, as_for_x, as_for_x);
}

/// Complex numbers have both of these, and mean them.
void look_at_products(IdiomReader& reader, const ExpressionPath& path) {
    const auto is_odd = [](const Subexpression& sum, bool is_crossed) {
        return sum.is({is_crossed ? "+" : "-"}) && are_terms_of_a_product(sum, is_crossed);
    };
    const Subexpression& sum = *path.back();
    for (const bool is_crossed : {false, true}) {
        if (!is_odd(sum, is_crossed) || (is_crossed && parent_in(path).is({"+", "-"})) ||
            reader.has_part([&](const Subexpression& other) { return is_odd(other, !is_crossed); }))
            continue;
        // A shear stress has such sums too, but no such differences beside them, and is not made of positions alone.
        const bool is_clear = !is_crossed || reader.quantity_of(sum.parts[1].parts[0]) == QuantityKind::Place ||
                              reader.has_part([](const Subexpression& other) {
                                  return other.is({"-"}) && are_terms_of_a_product(other, true);
                              });
        reader.add_other_sign(sum, {is_crossed ? "A cross product is a difference." : "A dot product is a sum.",
                                    CauseClass::Symmetry, is_clear ? likely_slip : plausible_slip});
    }
}

/// As in `dx * dx + dy * dx`.
void look_at_length(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}) || !sum.parts[0].is({"*"}) || !sum.parts[1].is({"*"}) ||
        !std::ranges::equal(sum.parts[0].words, sum.parts[1].words, {}, as_for_x, as_for_x))
        return;
    for (const int term : {0, 1}) {
        const Subexpression &square = sum.parts[term == 0 ? 1 : 0], &mixed = sum.parts[term == 0 ? 0 : 1];
        const std::vector<int> kept = axes_of(square), odd = axes_of(mixed);
        if (square.parts[0] != square.parts[1] || kept.size() != 2 || odd.size() != 2 || odd[0] == odd[1] ||
            kept[0] == term)
            continue;
        for (const Word& word : mixed.words)
            if (word.axis >= 0 && word.axis != term && std::ranges::count(odd, term) == 1)
                reader.add(sum, word.text, word.along(term), {"A length is a sum of squares.", CauseClass::Symmetry});
    }
}

/// As in `a.x * b.y - a.y * b.y`.
void look_at_area(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"-"}) || !std::ranges::is_permutation(sum.parts[0].words, sum.parts[1].words, {}, as_for_x, as_for_x))
        return;
    const std::vector<int> first = axes_of(sum.parts[0]), second = axes_of(sum.parts[1]);
    if (first.size() != 2 || second.size() != 2 || (first[0] == first[1]) == (second[0] == second[1]))
        return;
    const bool is_first_odd = first[0] == first[1];
    const std::vector<int>& mixed = is_first_odd ? second : first;
    const Subexpression& odd = sum.parts[is_first_odd ? 0 : 1];
    const int pure = axes_of(odd)[0];
    if (std::ranges::count(mixed, pure) == 0)
        return;
    // The factor that changes is that of the vector which has this axis in the other term too.
    for (const Subexpression& factor : odd.parts)
        if (std::ranges::count(sum.parts[is_first_odd ? 1 : 0].parts, factor) > 0 && factor.words.back().axis == pure)
            reader.add(sum, factor.words.back().text, factor.words.back().along(mixed[0] + mixed[1] - pure),
                       {"Each term of a cross product has two axes.", CauseClass::Symmetry});
}

/// Two that should differ by a minus sign: the choices of a test, the limits of a clamp, or a turned vector.
void look_at_twins(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& pair = *path.back();
    const auto are_alike = [](const Subexpression& one, const Subexpression& other) {
        return !one.words.empty() && one == other;
    };
    if (pair.is({":", "="}) && are_alike(pair.parts[0], pair.parts[1]))
        reader.add_minus(pair, pair.parts[1], {"Its two sides are the same.", CauseClass::Symmetry, sure_slip});
    if (pair.calls({"clamp"}) && pair.parts.size() == 3 && are_alike(pair.parts[1], pair.parts[2]))
        reader.add_minus(pair, pair.parts[1], {"Its two limits are the same.", CauseClass::Symmetry, sure_slip});
    if (pair.calls({"{"}) && pair.parts.size() > 1 && pair.parts[0].name == pair.parts[1].name &&
        pair.parts[0].axis() == 1 && pair.parts[1].axis() == 0)
        reader.add_minus(pair, pair.parts[0],
                         {"A vector is turned by a quarter with one lane negated.", CauseClass::Symmetry});
}

/// As in `v - dot(v, n) * n`, which leaves what lies across n, and with a factor of 2 reflects it.
void look_at_projection(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+", "+="}) || !sum.parts[1].is({"*"}) || sum.parts[1].text().find('-') != std::string_view::npos)
        return;
    for (const Subexpression* factor : factors_of(sum.parts[1])) {
        const Subexpression& dot = reader.meaning_of(*factor);
        if (!dot.calls({"dot"}) || dot.parts.size() != 2 || std::ranges::count(dot.parts, sum.parts[0]) != 1)
            continue;
        const Subexpression& direction = dot.parts[dot.parts[0] == sum.parts[0] ? 1 : 0];
        if (any_factor(sum.parts[1], [&](const Subexpression& other) { return other == direction; }))
            reader.add_other_sign(sum, {"The part of a vector along a direction is taken away from it."});
    }
}

/// The sign before the one term of a statement that comes from another axis than its target, if there is just one.
const Subexpression* crossing_in(const Subexpression& whole) {
    if (!whole.is({"=", "+=", "-="}) || whole.parts[0].axis() < 0)
        return nullptr;
    const auto crosses = [&](const Subexpression& term) {
        const auto has = [&](int axis) { return std::ranges::count(term.words, axis, &Word::axis) > 0; };
        return has(1 - whole.parts[0].axis()) && !has(whole.parts[0].axis());
    };
    const Subexpression& sum = whole.is({"="}) ? whole.parts[1] : whole;
    return whole.parts[0].axis() < 2 && sum.is({"+", "-", "+=", "-="}) && crosses(sum.parts[1]) ? &sum : nullptr;
}

/// A turn takes x from y and y from x with opposite signs. Two lines do not say which of them is wrong.
void look_at_turn(IdiomReader& reader, const ExpressionPath& path) {
    if (path.size() > 1 || reader.number() + 1 == reader.function.expressions.size())
        return;
    const Subexpression &own = *path[0], &next = reader.function.expressions[reader.number() + 1];
    const Subexpression *first = crossing_in(own), *second = crossing_in(next);
    const auto exchanged = [](const Word& word) { return word.along(word.axis == 2 ? 2 : 1 - word.axis); };
    if (!first || !second || !std::ranges::equal(own.words, next.words, {}, exchanged, &Word::text))
        return;
    const Oddity oddity{"A turn mixes x and y with opposite signs.", CauseClass::Symmetry};
    const bool is_first_rarer = first->name[0] == '+';
    reader.add_other_sign(is_first_rarer ? *first : *second, oddity);
    reader.add_other_sign(is_first_rarer ? *second : *first, oddity.with(plausible_slip));
}

/// As in `(c * x - s * y, s * x + c * y)`.
void look_at_rotation(IdiomReader& reader, const ExpressionPath& path) {
    const auto trigonometry_of = [&](const Subexpression& term, const char* function) {
        return term.is({"*"}) && axes_of(term).size() == 1 && any_factor(term, [&](const Subexpression& factor) {
                   return reader.meaning_of(factor).calls({function});
               });
    };
    const auto is_a_row = [&](const Subexpression& sum) {
        return sum.is({"+", "-"}) && ((trigonometry_of(sum.parts[0], "cos") && trigonometry_of(sum.parts[1], "sin")) ||
                                      (trigonometry_of(sum.parts[0], "sin") && trigonometry_of(sum.parts[1], "cos")));
    };
    const Subexpression& row = *path.back();
    if (!is_a_row(row))
        return;
    const Oddity oddity{"A rotation mixes two axes, and one of its four terms is negative.", CauseClass::Symmetry};
    if (axes_of(row.parts[0]) == axes_of(row.parts[1])) {
        const Word& word = *std::ranges::find_if(row.parts[0].words, [](const Word& each) { return each.axis >= 0; });
        return reader.add(row, word.text, word.along(word.axis == 0 ? 1 : 0), oddity);
    }
    const auto third = std::ranges::find(row.words, 2, &Word::axis);
    if (third != row.words.end() && reader.has_part([&](const Subexpression& other) {
            return is_a_row(other) && std::ranges::count(other.words, 2, &Word::axis) == 0 && &other != &row &&
                   std::ranges::count(other.words, 0, &Word::axis) == std::ranges::count(row.words, 0, &Word::axis) &&
                   std::abs(other.words.data() - row.words.data()) < 2 * std::ssize(row.words);
        }))
        return reader.add(row, third->text, third->along(1), oddity);
    int rows = 0, minuses = 0;
    reader.has_part([&](const Subexpression& other) {
        rows += is_a_row(other) ? 1 : 0;
        minuses += is_a_row(other) ? static_cast<int>(std::ranges::count(other.words, "-", &Word::text)) : 0;
        return false;
    });
    if (rows == 2 && minuses != 1)
        reader.add_other_sign(row, oddity);
}

} // namespace

void read_vectors(IdiomReader& reader) {
    reader.apply({look_at_products, look_at_length, look_at_area, look_at_twins, look_at_projection, look_at_turn,
                  look_at_rotation});
}

} // namespace nanscope
