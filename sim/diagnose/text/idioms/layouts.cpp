#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

bool is_a_digit(const Subexpression& part) {
    return part.is({"%"});
}

/// The box lies around the origin, so a layout takes away half its extent: n - 1 spacings, for n in a row.
void look_at_centre(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+", "-"}))
        return;
    const Oddity oddity{"A row is centred by taking half its length away.", CauseClass::Symmetry};
    const Subexpression &site = sum.parts[0], &half = sum.parts[1];
    const auto is_centred_by_it = [&](const Subexpression& digit) {
        return is_a_digit(digit) && digit.parts[1].integer() > 2 &&
               digit.parts[1].value() == 2 * half.value().value_or(0) + 1;
    };
    if (sum.is({"+"}) && reader.is_made_of(site, is_centred_by_it))
        reader.add_other_sign(sum, oddity);
    if (!is_half_of_a_name(half))
        return;
    const Subexpression& extent = half.is({"/"}) ? half.parts[0] : *factors_of(half)[1];
    const bool counts_gaps = extent.is({"+", "-"}) && extent.parts[1].value();
    if (sum.is({"+"}) && (counts_gaps || (any_part(site, is_a_digit) && factors_of(half).size() <= 2 &&
                                          site.text().find(extent.text()) == std::string_view::npos)))
        reader.add_other_sign(sum, oddity);
    else if (counts_gaps && extent.is({"+"}) && extent.parts[1].value() <= 1)
        reader.add_other_sign(extent, oddity);
    else if (counts_gaps && extent.is({"-"}) && extent.parts[1].value() == 2)
        reader.add_number(extent, extent.parts[1], 1, oddity);
}

/// Sites count from 0, so the middle of the first is at 0.5.
void look_at_middle(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"-"}) || sum.parts[1].value() != 0.5 || !parent_in(path).is({"*", "/"}))
        return;
    const Subexpression &site = sum.parts[0], &meaning = reader.meaning_of(site);
    // A half is all that a row of two needs, to be centred.
    if (meaning.calls({"get_global_id"}) ||
        (meaning.is({"%", "/"}) && !meaning.parts[1].integer() && reader.is_an_integer_variable(meaning.parts[0])))
        reader.add_other_sign(sum, {"The middle of a site is half a spacing past its start.", CauseClass::Symmetry});
}

/// Particles that are set on a circle as (cos, sin) go round it as (-sin, cos).
void look_at_orbit(IdiomReader& reader) {
    struct Wave {
        const Subexpression *call, *product;
    };
    std::vector<Wave> places, velocities;
    reader.for_each_statement([&](const Subexpression& whole) {
        if (!whole.is({"="}) || !reader.is_one_of(whole.parts[0], {QuantityKind::Place, QuantityKind::Velocity}))
            return;
        for_each_part(whole, [&](const ExpressionPath& path) {
            ExpressionPath signed_path = path;
            if (parent_in(path).is_negation())
                signed_path.pop_back();
            if (path.back()->calls({"sin", "cos"}))
                (reader.quantity_of(whole.parts[0]) == QuantityKind::Place ? places : velocities)
                    .push_back({path.back(), &product_around(signed_path)});
        });
    });
    if (places.empty())
        return;
    std::erase_if(velocities, [&](const Wave& wave) { return wave.call->parts != places[0].call->parts; });
    if (velocities.size() == 2 && velocities[0].call->name != places[0].call->name &&
        velocities[1].call->name == places[0].call->name && std::ranges::none_of(velocities, [](const Wave& wave) {
            return std::ranges::count(wave.product->words, "-", &Word::text) > 0;
        }))
        reader.add_minus(*velocities[0].product, *velocities[0].product,
                         {"The velocity on a circle is (-sin, cos).", CauseClass::Symmetry});
}

/// At the nearest point of an orbit, the distance goes as 1 - e and the square of the speed as 1 + e over that.
void look_at_ellipse(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+", "-"}) || std::ranges::none_of(path, [](const auto* part) { return part->calls({"sqrt"}); }))
        return;
    const Oddity oddity{"The speed on an ellipse has the other sign here.", CauseClass::Symmetry};
    if (sum.is({"+"}) && sum.parts[0].is({"/"}) && sum.parts[1].is({"/"}) && sum.parts[0].parts[0].value() == 2 &&
        sum.parts[1].parts[0].value() == 1)
        return reader.add_other_sign(sum, oddity);
    const Subexpression& product = product_around(path);
    if (sum.parts[0].value() != 1 || !sum.parts[1].is_a_name() || !product.is({"/"}) || is_a_divisor(path))
        return;
    reader.is_made_of(product.parts[1], [&](const Subexpression& other) {
        if (other == sum) {
            reader.add_other_sign(sum.is({"-"}) ? sum : other, oddity);
            reader.add_other_sign(sum.is({"-"}) ? other : sum, oddity.with(possible_slip));
        }
        return other == sum;
    });
}

} // namespace

void read_layouts(IdiomReader& reader) {
    if (!reader.is_in_a_starter())
        return;
    reader.apply({look_at_centre, look_at_middle, look_at_ellipse});
    look_at_orbit(reader);
}

} // namespace nanscope
