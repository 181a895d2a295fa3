#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// The j of a `pos[j]` in the loop around this statement that is set within that loop; null if there is none.
const Subexpression* partner_in_loop(const IdiomReader& reader) {
    const FunctionText& outline = reader.function.outline;
    const std::size_t loop = outline.loop_around(reader.number());
    const Subexpression* partner = nullptr;
    for (std::size_t number = loop; loop != Statement::none && number < outline.statements[loop].end; ++number)
        for_each_part(reader.function.expressions[number], [&](const ExpressionPath& path) {
            const Subexpression& place = *path.back();
            if (place.kind == Subexpression::Kind::Access && place.parts.size() == 1 && place.parts[0].is_a_name() &&
                reader.quantity_of(place) == QuantityKind::Place &&
                !reader.meaning_of(place.parts[0]).calls({"get_global_id"}) &&
                !has_word(reader.meaning_of(place.parts[0]).words, "blockIdx"))
                partner = place.parts.data();
        });
    return partner;
}

/// As `mass[i]` is.
const Subexpression* subscript_of_a_property(const Subexpression& part) {
    const Subexpression& property = part.is({"/"}) ? part.parts[0] : part;
    return property.kind == Subexpression::Kind::Access && property.parts.size() == 1 && property.parts[0].is_a_name()
               ? property.parts.data()
               : nullptr;
}

/// As in `radius[i] + radius[i]`.
void look_at_double(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    const Subexpression* index =
        sum.is({"+", "-"}) && sum.parts[0] == sum.parts[1] ? subscript_of_a_property(sum.parts[1]) : nullptr;
    if (const Subexpression* partner = index ? partner_in_loop(reader) : nullptr; partner && *partner != *index)
        reader.add(sum, index->text(), std::string(partner->text()),
                   {"One of the two belongs to the partner.", CauseClass::Momentum, sure_slip});
}

/// A pull goes with the mass of the other particle, and so does its share of a density.
void look_at_own_mass(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern source("^(m|mass(es)?|q|charges?)$");
    const Subexpression& own = *path.back();
    const Subexpression* index = own.is({"/"}) ? nullptr : subscript_of_a_property(own);
    if (!index || !parent_in(path).is({"*"}) || is_a_divisor(path) || !source.is_in(own.field()))
        return;
    const Subexpression* partner = partner_in_loop(reader);
    if (partner && *partner != *index && !reader.has_part([&](const Subexpression& other) {
            return other.field() == own.field() && other.parts.size() == 1 && other.parts[0] != *index;
        }))
        reader.add(own, index->text(), std::string(partner->text()),
                   {"The loop over partners never takes the partner's.", CauseClass::Momentum, plausible_slip});
}

} // namespace

void read_partners(IdiomReader& reader) {
    reader.apply({look_at_double, look_at_own_mass});
}

} // namespace nanscope
