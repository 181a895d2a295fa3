#include "sim/diagnose/text/idioms/rules.h"
#include "sim/diagnose/text/variables.h"

#include <algorithm>

namespace nanscope {

namespace {

/// A total that only ever has things taken from it. A drag, a gradient and a separation are rightly taken away.
void look_at_total(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern amount(
        "rho|dens|weight|^sum_?(sin|cos|w|m)|heading|align|cent(re|er)|cohes|mean|avg|average"),
        opposed("drag|fric|damp|grad|deriv|^d_?[uvw]|^de_?d"), density("rho|dens");
    const Subexpression& sum = *path.back();
    if (path.size() > 1 || !sum.is({"-="}))
        return;
    const Subexpression &total = sum.parts[0], &share = sum.parts[1];
    if (total.name == share.name && total.parts.size() == 1 && share.parts.size() == 1 && share.parts[0].is({"+"}) &&
        share.parts[0].parts[0] == total.parts[0] && !share.parts[0].parts[1].value())
        return reader.add_other_sign(sum, {"A reduction adds its parts."});
    if (!reader.starts_as_zero(total) || share.is_negation() || opposed.is_in(total))
        return;
    const bool is_stored_as_a_density = reader.has_part([&](const Subexpression& other) {
        return other.is({"="}) && other.parts[1] == total && density.is_in(other.parts[0].name);
    });
    if (amount.is_in(total) || is_stored_as_a_density)
        reader.add_other_sign(sum, {"A density or a mean is summed by adding."});
    else if (share.kind != Subexpression::Kind::Binary && !opposed.is_in(share.name) &&
             !reader.is_one_of(share, {QuantityKind::Separation, QuantityKind::Velocity}))
        reader.add_other_sign(
            sum, {"A force that is worked out elsewhere is added as it is.", CauseClass::EnergySource, plausible_slip});
}

/// One helper gives the pull of either neighbour on the same particle.
void look_at_like_forces(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (path.size() > 1 || !sum.is({"-="}))
        return;
    const Subexpression& call = reader.meaning_of(sum.parts[1]);
    if (call.kind != Subexpression::Kind::Call || call.parts.empty())
        return;
    // The bond before a particle pulls the other way than the one after it, where both are told by their numbers.
    const auto is_by_number = [&](const Subexpression& argument) {
        return argument.integer() ||
               reader.is_an_integer_variable(argument.is({"+", "-"}) ? argument.parts[0] : argument);
    };
    if (std::ranges::none_of(call.parts, is_by_number) && reader.has_part([&](const Subexpression& other) {
            return other.is({"+="}) && other.parts[0] == sum.parts[0] && other.parts[1].name == sum.parts[1].name &&
                   (other.parts[1].parts.empty() || other.parts[1].parts[0] == call.parts[0]);
        }))
        reader.add_other_sign(sum, {"Another line adds what the same helper gives.", CauseClass::Momentum});
}

/// A force that is set in a loop keeps only the last partner, and one that is set after another loses that.
void look_at_overwriting(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& setting = *path.back();
    const Statement& statement = reader.statement();
    if (path.size() > 1 || !setting.is({"="}) || !setting.parts[0].is_a_name() ||
        statement.kind != Statement::Kind::Simple || statement.is_a_declaration() ||
        reader.quantity_of(setting.parts[0]) != QuantityKind::Force)
        return;
    const Subexpression &total = setting.parts[0], &share = setting.parts[1], &earlier = reader.meaning_of(total);
    const FunctionText& outline = reader.function.outline;
    const std::size_t loop = outline.loop_around(reader.number());
    const auto uses_in_the_loop =
        loop == Statement::none
            ? 0
            : std::ranges::count_if(std::span(outline.statements).first(outline.statements[loop].end).subspan(loop),
                                    [&](const Statement& each) { return each.mentions(total.name); });
    const bool keeps_the_last = uses_in_the_loop == 1 && reader.starts_as_zero(total) && share.is({"*", "/"}),
               drops_the_first =
                   &earlier != &total && !is_zero(earlier.words) && share.kind == Subexpression::Kind::Call &&
                   share.name != "{" && reader.has_part([&](const Subexpression&other) {
                       return other.is({"+="}) && other.parts[0] == total && other.parts[1].name == share.name;
                   });
    if ((keeps_the_last || drops_the_first) && !has_word(share.words, total.name))
        reader.add(setting, setting.name, "+=", {"Forces add up.", CauseClass::Momentum});
}

} // namespace

void read_totals(IdiomReader& reader) {
    reader.apply({look_at_total, look_at_like_forces, look_at_overwriting});
}

} // namespace nanscope
