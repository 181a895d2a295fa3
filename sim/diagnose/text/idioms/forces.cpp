#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>
#include <array>

namespace nanscope {

namespace {

bool is_a_cube(const Subexpression& meaning) {
    const Subexpression& value = meaning.is({"/"}) ? meaning.parts[1] : meaning;
    const std::vector<const Subexpression*> factors = factors_of(value);
    return value.calls({"pow", "pown"}) || (factors.size() == 3 && *factors[0] == *factors[2]);
}

/// As in `s6 * (2 * s6 - 1)`, and in Morse's `e * e - e`.
bool is_a_well(const IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression &left = path.back()->parts[0], &right = path.back()->parts[1];
    const Subexpression &power = *factors_of(left).back(), &meaning = reader.meaning_of(power);
    if (left.is({"*"}) && left.parts[0] == left.parts[1] && *factors_of(right).back() == power)
        return is_a_cube(meaning) || reader.quantity_of(power) == QuantityKind::Decay;
    const bool is_steep = reader.quantity_of(power) == QuantityKind::Decay || is_a_cube(meaning) ||
                          (meaning.is({"*"}) && is_a_cube(reader.meaning_of(meaning.parts[0])));
    return right.value() && parent_in(path).is({"*"}) && is_steep &&
           any_factor(parent_in(path), [&](const Subexpression& factor) { return factor == power; });
}

/// A force vanishes where some value is at rest: a density, an area, a temperature, or the well of a potential.
void look_at_balance(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern reference(R"(^\w*(rest|target|equil|desired|goal|cruise|prefer|bath)\w*$)");
    const Subexpression &sum = *path.back(), &parent = parent_in(path);
    if (!sum.is({"+"}) || is_a_divisor(path) ||
        !(parent.is({"*", "/", "="}) || parent.kind == Subexpression::Kind::Call))
        return;
    const auto are_value_and_reference = [](const Subexpression& one, const Subexpression& other) {
        return one.kind == Subexpression::Kind::Access && other.kind == Subexpression::Kind::Access &&
               (reference.is_in(one) != reference.is_in(other) ||
                (other.name.size() > 2 && other.name == std::string(one.name) + '0'));
    };
    const Subexpression &left = sum.parts[0], &right = sum.parts[1];
    const Subexpression& ratio = left.calls({"pow", "pown", "powr"}) ? left.parts[0] : left;
    const bool is_of_a_ratio = right.value() == 1 && ratio.is({"/"}) &&
                               (&ratio != &left || are_value_and_reference(ratio.parts[0], ratio.parts[1]));
    const bool is_of_a_decay =
        left.value() == 1 && reader.quantity_of(right) == QuantityKind::Decay && !parent.is({"="});
    if (is_of_a_ratio || is_of_a_decay || is_a_well(reader, path) ||
        (parent.is({"*", "/"}) && are_value_and_reference(left, right)))
        reader.add_other_sign(sum, {"Only the difference of these two can vanish."});
}

/// The slope of exp(-k r) / r has two terms of one sign, and a bounce both stops a particle and sends it back.
void look_at_allies(IdiomReader& reader, const ExpressionPath& path) {
    using enum QuantityKind;
    static const NamePattern restitution("^(e|cor)$|bounc|restit|elastic"), skin("skin");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-"}))
        return;
    const Subexpression &left = sum.parts[0], &right = sum.parts[1], &product = product_around(path);
    const auto decays_by = [&](const Subexpression& rate) {
        return rate.is_a_name() && reader.quantity_of(rate) == Unknown && any_factor(product, [&](const auto& factor) {
                   return reader.is_made_of(factor, [&](const Subexpression& call) {
                       return call.calls({"exp"}) && std::ranges::count(call.words, rate.name, &Word::text) > 0;
                   });
               });
    };
    if ((left.value() == 1 && reader.quantity_of(right) == ScaledDistance && any_factor(right, decays_by)) ||
        (right.is({"/"}) && right.parts[0].value() == 1 && reader.quantity_of(right.parts[1]) == Distance &&
         decays_by(left)))
        reader.add_other_sign(sum, {"Both terms of a screened force push the same way."});
    if (left.value() == 1 && restitution.is_in(right) &&
        any_factor(product, [&](const Subexpression& factor) { return reader.meaning_of(factor).calls({"dot"}); }))
        reader.add_other_sign(sum, {"A bounce takes away 1 + e times the speed of approach.", CauseClass::Boundary});
    if (right.is_a_name() && skin.is_in(right) && left.is_a_name())
        reader.add_other_sign(sum, {"A list reaches a skin beyond the cutoff.", CauseClass::Neighbours});
}

/// The masses, sizes, pressures or types of two particles enter their force alike.
void look_at_shares(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern size("rad|diam|sigma"), shared("mass|press|type|kind|species|lambda|^p_?[abij]?$"),
        pressure("^p"), density("rho|dens|vol");
    const Subexpression& sum = *path.back();
    if (!sum.is({"-"}))
        return;
    const auto is_given = [&](const Subexpression& side, const NamePattern& spelling) {
        const Subexpression &value = reader.meaning_of(side), &source = value.is({"/"}) ? value.parts[0] : value;
        return side.kind == Subexpression::Kind::Access && reader.quantity_of(side) == QuantityKind::Unknown &&
               ((source.kind == Subexpression::Kind::Access && spelling.is_in(source.field())) ||
                ((side.words.size() > 1 || value.is({"/"})) && spelling.is_in(side.field())));
    };
    // An outer radius less an inner one is a gap, so one of the two must be a particle's.
    const auto is_of_a_particle = [&](const Subexpression& side) {
        return reader.is_made_of(side, [](const Subexpression& part) {
            return part.kind == Subexpression::Kind::Access && !part.parts.empty();
        });
    };
    const Subexpression &left = sum.parts[0], &right = sum.parts[1];
    const auto is_over_a_density = [&](const Subexpression& side) {
        const Subexpression& value = reader.meaning_of(side);
        return value.is({"/"}) && density.is_in(value.parts[1]) && !any_part(value, [&](const auto& part) {
                   return reader.is_one_of(part, {QuantityKind::Place, QuantityKind::Velocity});
               });
    };
    const auto both = [&](const auto& holds) { return holds(left) && holds(right); };
    // A gas flows from a high pressure to a low one. It is in SPH, beside the densities, that two pressures add up.
    const auto is_a_flow = [&] {
        return pressure.is_in(left.field()) && !reader.has_part([](const Subexpression& part) {
            return part.kind == Subexpression::Kind::Access && density.is_in(part.name);
        });
    };
    const bool is_a_mean = left.name == right.name && left.parts.size() == 1 && right.parts.size() == 1 &&
                           left.kind == Subexpression::Kind::Access && left.parts[0].is_a_name() &&
                           right.parts[0].is_a_name() && reader.quantity_of(left) == QuantityKind::Unknown &&
                           is_half_of_a_name(parent_in(path)) && parent_in(path).parts[0].value();
    if (is_a_mean || both(is_over_a_density) ||
        (both(is_of_a_particle) && (both([&](const auto& side) { return is_given(side, size); }) ||
                                    (both([&](const auto& side) { return is_given(side, shared); }) && !is_a_flow()))))
        reader.add_other_sign(sum, {"What a pair shares is the same for both.", CauseClass::Momentum});
    else if (reader.quantity_of(left) == QuantityKind::Distance && is_given(right, size) && is_of_a_particle(right) &&
             parent_in(path).is({"-"}) && !is_of_a_particle(parent_in(path).parts[1]))
        reader.add_other_sign(sum, {"A particle touches a wall from a radius inside it.", CauseClass::Boundary});
}

void look_at_margin(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern wall(R"(^(wall|side|half_?(box|width|size))$)"), size("^(rad|diam|sigma)");
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}) || sum.parts[0].kind != Subexpression::Kind::Access)
        return;
    const Subexpression &face = sum.parts[0], &margin = sum.parts[1];
    // A position is counted from the lower face by adding half the edge, and a cell is found from that.
    const bool is_a_limit = reader.uses.walls.contains(face.name) && !reader.is_in_a_starter() &&
                            !reader.is_made_of(margin, [&](const Subexpression& part) {
                                return reader.quantity_of(part) == QuantityKind::Place;
                            });
    if (is_a_limit || (wall.is_in(face) && size.is_in(*factors_of(margin).back())))
        reader.add_other_sign(sum, {"A wall begins a margin inside the face of the box.", CauseClass::Boundary});
}

/// A diameter is two radii, and the variance of a diffusion is 2 D dt. Uniform noise needs another factor.
void look_at_factor(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern radius(R"(^rad(ius)?\b)"), normal("gauss|normal|randn");
    const Subexpression &product = *path.back(), &parent = parent_in(path);
    if (!product.is({"*", "/"}) || parent.is({"*", "/"}))
        return;
    const std::vector<const Subexpression*> factors = factors_of(product);
    if (factors[0]->integer() != 3)
        return;
    if (factors.size() == 2 && parent.is({"-"}) && radius.is_in(*factors[1]))
        reader.add_number(product, *factors[0], 2, {"Two particles touch at two radii."});
    if (parent.calls({"sqrt"}) && factors.size() > 2 && reader.has_part([&](const Subexpression& other) {
            return other.kind == Subexpression::Kind::Call && normal.is_in(other);
        }))
        reader.add_number(product, *factors[0], 2, {"The variance of a diffusion is 2 D dt."});
}

/// The smoothing kernels of Müller et al. (2003), and their counterparts in a plane, are known by their constants.
void look_at_norm(IdiomReader& reader, const ExpressionPath& path) {
    static constexpr std::array<std::pair<double, long>, 8> powers{
        {{315, 9}, {945, 9}, {45, 6}, {15, 6}, {15, 3}, {4, 8}, {30, 5}, {40, 5}}};
    const Subexpression& call = *path.back();
    if (!call.calls({"pow", "pown", "powr"}) || !call.parts.back().integer())
        return;
    const long power = call.parts.back().integer().value_or(0);
    const Subexpression& first = *factors_of(product_around(path))[0];
    const double norm = std::abs(first.value().value_or(0));
    for (const auto& [constant, wanted] : powers)
        if (is_a_divisor(path) && constant == norm && std::abs(power - wanted) == 1)
            reader.add_number(product_around(path), call.parts.back(), wanted,
                              {"With this constant, a smoothing kernel has that power of its length."});
    if (std::abs(power - 3) == 1 && norm == 4 && !is_a_divisor(path) &&
        any_part(product_around(path),
                 [](const Subexpression& other) { return other.is({"/"}) && other.parts[1].value() == 3; }))
        reader.add_number(product_around(path), call.parts.back(), 3, {"The volume of a sphere goes as the cube."});
    if (const Subexpression& named = path[0]->parts[0]; path[0]->is({"="}) && &path[0]->parts[1] == &call &&
                                                        named.is_a_name() && power > 3 &&
                                                        named.name.back() - '0' == power - 1)
        reader.add_number(call, call.parts.back(), power - 1, {"The name of the variable tells another power."});
    // Tait's equation has its exponent as a divisor too.
    if (std::abs(power - 7) == 1 && call.parts[0].is({"/"}) &&
        reader.has_part([](const Subexpression& other) { return other.is({"/"}) && other.parts[1].value() == 7; }))
        reader.add_number(call, call.parts.back(), 7, {"The stiffness is worked out for an exponent of 7."});
}

/// 1 if it grows with a distance or with dt, -1 if it falls, and 0 if that is not known. Other names are taken to be
/// positive.
int trend_of(const IdiomReader& reader, const Subexpression& expression) {
    using enum QuantityKind;
    if (expression.is_negation())
        return -trend_of(reader, expression.parts[0]);
    if (expression.is({"+", "-"})) {
        const int left = trend_of(reader, expression.parts[0]);
        return left != 0 ? left : trend_of(reader, expression.parts[1]) * (expression.is({"+"}) ? 1 : -1);
    }
    if (!expression.is({"*", "/"}))
        return reader.is_one_of(expression, {Distance, ScaledDistance, Timed}) ||
                       (expression.kind == Subexpression::Kind::Access && reader.quantity_of(expression) == Square)
                   ? 1
                   : 0;
    const std::vector<const Subexpression*> factors = factors_of(expression);
    int sign = 1;
    bool varies = factors.size() > 1 && *factors.back() == *factors[factors.size() - 2];
    for (const Subexpression* factor : factors) {
        const int trend = trend_of(reader, *factor);
        if (trend == 0 && (factor->kind == Subexpression::Kind::Call || factor->is({"+", "-"})))
            return 0;
        varies |= trend != 0;
        sign *= trend != 0 ? trend : factor->is_negation() || reader.uses.negative.contains(factor->name) ? -1 : 1;
    }
    return varies ? sign : 0;
}

void look_at_decay(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& call = *path.back();
    if (!call.calls({"exp"}) || !call.parts[0].is({"*", "/"}) || trend_of(reader, call.parts[0]) <= 0)
        return;
    const auto is_set_to_a_negative = [&](const Subexpression& factor) {
        return reader.quantity_of(factor) == QuantityKind::Unknown && !factor.is({"+", "-"}) &&
               reader.meaning_of(factor).text().find('-') != std::string::npos &&
               std::ranges::count(call.words, factor.name, &Word::text) == 1;
    };
    if (!any_factor(call.parts[0], is_set_to_a_negative))
        reader.add_minus(call, call.parts[0], {"This exponential grows with distance or time."});
}

} // namespace

void read_forces(IdiomReader& reader) {
    reader.apply(
        {look_at_balance, look_at_allies, look_at_shares, look_at_margin, look_at_factor, look_at_norm, look_at_decay});
}

} // namespace nanscope
