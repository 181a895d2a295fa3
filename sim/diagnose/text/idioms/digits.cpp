// An index is taken apart as `i % 4`, `i / 4 % 4` and `i / 16`. The divisor of each digit is the span of those below.

#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>
#include <utility>

namespace nanscope {

namespace {

/// More are not those of a lattice.
constexpr std::size_t most_digits = 8;

struct Digit {
    const Subexpression *whole, *divisor, *modulus; ///< either literal may be null
};

/// With one literal taken as another number.
bool are_consistent(const std::vector<Digit>& digits, const Subexpression* changed = nullptr, long value = 0) {
    const auto value_of = [&](const Subexpression* literal, long absent) {
        return !literal ? absent : literal == changed ? value : literal->integer().value_or(0);
    };
    std::set<std::pair<long, long>> ordered;
    for (const Digit& digit : digits)
        ordered.emplace(value_of(digit.divisor, 1), value_of(digit.modulus, 0));
    long span = ordered.begin()->first;
    for (const auto& [divisor, modulus] : ordered)
        if (divisor != std::exchange(span, divisor * modulus))
            return false;
    return true;
}

void look_at_digits(IdiomReader& reader, const std::vector<Digit>& digits) {
    // Remainders alone may well be by unrelated numbers, as in a pattern. Of three, two must then agree.
    const bool has_a_quotient =
        std::ranges::any_of(digits, [](const Digit& digit) { return digit.divisor != nullptr; });
    if (digits.size() < (has_a_quotient ? 2 : 3) || digits.size() > most_digits || are_consistent(digits))
        return;
    for (const long change : {-1, 1})
        for (const Digit& digit : digits)
            for (const Subexpression* literal : {digit.divisor, digit.modulus})
                if (const long wanted = literal ? literal->integer().value_or(0) + change : 0;
                    wanted > 1 && are_consistent(digits, literal, wanted))
                    return reader.add_number(
                        *digit.whole, *literal, wanted,
                        {"The other quotients and remainders of this index do not fit it.", CauseClass::Neighbours});
}

/// As in `(s % 3 - 1, s / 3 % 3 - 1, s / 9 - 1)`.
void look_at_shifts(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& call = *path.back();
    if (call.kind != Subexpression::Kind::Call || call.parts.size() < 3 ||
        !std::all_of(call.parts.begin(), call.parts.begin() + 3, [](const Subexpression& lane) {
            return lane.is({"+", "-"}) && lane.parts[0].is({"%", "/"}) && lane.parts[1].integer();
        }))
        return;
    const Oddity oddity{"The other two axes are shifted otherwise.", CauseClass::Neighbours};
    for (std::size_t lane = 0; lane < 3; ++lane) {
        const Subexpression &own = call.parts[lane], &next = call.parts[(lane + 1) % 3],
                            &last = call.parts[(lane + 2) % 3];
        if (next.name != last.name || next.parts[1] != last.parts[1])
            continue;
        if (own.name != next.name)
            reader.add_other_sign(own, oddity);
        else if (own.parts[1] != next.parts[1])
            reader.add_number(own, own.parts[1], next.parts[1].integer().value_or(0), oddity);
    }
}

/// As in `i / 2 != j / 2`, which asks whether two particles are in one group.
void look_at_groups(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& test = *path.back();
    if (!test.is({"==", "!="}) || !test.parts[0].is({"/", "%", ">>"}) || !test.parts[1].is({test.parts[0].name}))
        return;
    const Subexpression &left = test.parts[0].parts[1], &right = test.parts[1].parts[1];
    if (left.integer() && right.integer() && left != right)
        reader.add_number(test, left.integer() > right.integer() ? left : right,
                          std::min(left.integer(), right.integer()).value_or(0),
                          {"The two sides count in groups of different sizes.", CauseClass::Neighbours});
}

/// Opposite values go to odd and even particles, and the partner in a pair differs in the lowest bit.
void look_at_parity(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression &split = *path.back(), &parent = parent_in(path);
    if (!split.is({"%", "&", "^"}) || !split.parts[1].integer() || !reader.is_an_integer_variable(split.parts[0]))
        return;
    const long number = split.parts[1].integer().value_or(0), parity = split.is({"%"}) ? 2 : 1;
    if (split.is({"%"}) && parent.is({"==", "!="}) && parent.parts[1].integer() == number)
        return reader.add_number(parent, parent.parts[1], number - 1,
                                 {"A remainder is always below its divisor.", CauseClass::Neighbours, sure_slip});
    const bool picks_a_sign = std::ranges::any_of(path, [](const Subexpression* choice) {
        if (!choice->is({"?"}) || !choice->parts[1].is({":"}))
            return false;
        const Subexpression &one = choice->parts[1].parts[0], &other = choice->parts[1].parts[1];
        return (one.is_negation() && one.parts[0] == other) || (other.is_negation() && other.parts[0] == one);
    });
    // The corners of a cube, and the rounds of a butterfly, take each bit in turn.
    const auto takes_the_lowest_bit = [&](const Subexpression& other) {
        return other.is({"%", "&", "^"}) && other.parts[1].integer() == (other.is({"%"}) ? 2 : 1);
    };
    if (number == parity + 1 && (picks_a_sign || !split.is({"%"})) && !reader.has_part(takes_the_lowest_bit))
        reader.add_number(split, split.parts[1], parity, {"This does not tell odd from even.", CauseClass::Neighbours});
}

} // namespace

void read_digits(IdiomReader& reader) {
    std::map<std::string_view, std::vector<Digit>> by_index;
    reader.for_each_statement([&](const Subexpression& whole) {
        for_each_part(whole, [&](const ExpressionPath& path) {
            const Subexpression& part = *path.back();
            const auto is_by_a_literal = [](const Subexpression& each, std::string_view sign) {
                return each.is({sign}) && each.parts[1].integer() > 1;
            };
            const bool is_a_remainder = is_by_a_literal(part, "%");
            const Subexpression& quotient = is_a_remainder ? part.parts[0] : part;
            const bool is_a_quotient = is_by_a_literal(quotient, "/");
            const Subexpression& index = is_a_quotient ? quotient.parts[0] : quotient;
            if ((is_a_remainder || (is_a_quotient && !is_by_a_literal(parent_in(path), "%"))) &&
                reader.is_an_integer_variable(index))
                by_index[index.text()].push_back(
                    {&part, is_a_quotient ? &quotient.parts[1] : nullptr, is_a_remainder ? &part.parts[1] : nullptr});
        });
    });
    for (const auto& [index, digits] : by_index)
        look_at_digits(reader, digits);
    reader.apply({look_at_shifts, look_at_groups, look_at_parity});
}

} // namespace nanscope
