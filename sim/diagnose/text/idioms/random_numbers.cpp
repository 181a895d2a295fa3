#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

bool is_a_draw(const Subexpression& value) {
    static const NamePattern generator("rand|rnd|uniform|gauss|philox");
    return value.kind == Subexpression::Kind::Call && generator.is_in(value.name);
}

void look_at_mean(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern normal("gauss|normal|randn");
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}))
        return;
    const Subexpression& left = sum.parts[0];
    const bool is_doubled = left.is({"*"}) && (left.parts[0].value() == 2 || left.parts[1].value() == 2);
    const Subexpression& draw = reader.meaning_of(is_doubled ? left.parts[left.parts[0].value() ? 1 : 0] : left);
    if (sum.parts[1].value() == (is_doubled ? 1 : 0.5) && is_a_draw(draw) && !normal.is_in(draw.name) &&
        !parent_in(path).is({"/"}))
        reader.add_other_sign(sum, {"A uniform number is centred by taking its mean away.", CauseClass::Symmetry});
}

/// The lanes of a vector of random numbers are used once each, in their order.
void look_at_draws(IdiomReader& reader) {
    std::map<const Subexpression*, std::vector<const Subexpression*>> lanes_by_draw;
    reader.for_each_statement([&](const Subexpression& whole) {
        std::set<std::string_view> in_this_statement;
        for_each_part(whole, [&](const ExpressionPath& path) {
            const Subexpression &lane = *path.back(), &draw = reader.meaning_of(lane);
            const bool is_squared = parent_in(path).is({"*"}) && !in_this_statement.insert(lane.text()).second;
            if (lane.words.size() == 3 && lane.axis() >= 0 && is_a_draw(draw) && !is_squared)
                lanes_by_draw[&draw].push_back(&lane);
        });
    });
    for (const auto& [draw, lanes] : lanes_by_draw) {
        std::vector<int> out_of_order;
        for (int turn = 0; const Subexpression* lane : lanes)
            if (lane->axis() != turn++)
                out_of_order.push_back(turn - 1);
        if (lanes.size() > 3 || out_of_order.size() != 1)
            continue;
        const Subexpression& odd = *lanes[static_cast<std::size_t>(out_of_order[0])];
        if (std::ranges::count(lanes, odd.axis(), &Subexpression::axis) > 1)
            reader.add(odd, odd.words.back().text, odd.words.back().along(out_of_order[0]),
                       {"One random number is used twice, and another not at all.", CauseClass::Symmetry});
    }
}

/// The bits that a shift leaves of 32 are divided by their range.
void look_at_scale(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& shift = *path.back();
    const long bits = shift.is({">>"}) ? 32 - shift.parts[1].integer().value_or(0) : 0;
    if (bits < 16 || bits > 25)
        return;
    for (const long wanted : {bits - 1, bits + 1})
        if (any_part(*path[0], [&](const Subexpression& part) {
                return part.is({"/"}) && part.parts[1].value() == static_cast<double>(1L << wanted);
            }))
            reader.add_number(shift, shift.parts[1], 32 - wanted,
                              {"The divisor is the range of another number of bits.", CauseClass::Symmetry});
}

} // namespace

void read_random_numbers(IdiomReader& reader) {
    reader.apply({look_at_mean, look_at_scale});
    look_at_draws(reader);
}

} // namespace nanscope
