#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

constexpr Oddity of_a_range{"An index runs from 0 to one less than its count.", CauseClass::Neighbours};

/// The k of `count + k`, where the count has a name.
std::optional<long> offset_from_count(const Subexpression& limit) {
    if (limit.kind == Subexpression::Kind::Access)
        return 0;
    if (!limit.is({"+", "-"}) || limit.parts[0].kind != Subexpression::Kind::Access || !limit.parts[1].integer())
        return std::nullopt;
    return limit.parts[1].integer().value_or(0) * (limit.is({"+"}) ? 1 : -1);
}

/// As in `clamp(c, 0, n - 1)`, `min(c + 1, n - 1)` and `max(c - 1, 0)`.
void look_at_clamp(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& call = *path.back();
    if (!call.calls({"clamp", "min", "max"}) || call.name[0] == 'f' ||
        call.parts.size() != (call.calls({"clamp"}) ? 3 : 2))
        return;
    const Subexpression &value = call.parts[0], &limit = call.parts.back();
    const std::optional<long> top = offset_from_count(limit), bottom = call.parts[1].integer();
    const bool steps =
        value.is({"+", "-"}) && value.parts[1].integer() && reader.is_an_integer_variable(value.parts[0]);
    if (top == 1 && (bottom == 0 || (steps && call.calls({"min"}))))
        reader.add_other_sign(limit, of_a_range);
    else if (top == -2 && (bottom == 0 || (steps && call.calls({"min"}))))
        reader.add_number(call, limit.parts[1], 1,
                          of_a_range.with(reader.is_in_a_starter() ? possible_slip : likely_slip));
    else if (bottom == 1 &&
             (top == -1 || (steps && call.calls({"max"}) &&
                            (reader.ends_as_a_subscript(path) || reader.statement().kind == Statement::Kind::Loop))))
        reader.add_number(call, call.parts[1], 0, of_a_range);
    else if (steps && (call.calls({"min"}) ? value.is({"-"}) && top == -1
                                           : call.calls({"max"}) && value.is({"+"}) && bottom == 0))
        reader.add_other_sign(value, {"The limit is at the other end than this step goes to.", CauseClass::Neighbours});
}

/// The first and the last index that two tests let through, or pick out, should be as far from either end.
void look_at_two_tests(IdiomReader& reader, const Subexpression& lower, const Subexpression& upper) {
    const std::optional<long> bottom = lower.parts[1].integer(), top = offset_from_count(upper.parts[1]);
    if (!bottom || !top || lower.parts[0] != upper.parts[0] ||
        lower.name[0] == (upper.is({"=="}) ? '!' : upper.name[0]) || lower.is({"=="}) != upper.is({"=="}) ||
        !reader.is_an_integer_variable(lower.parts[0]))
        return;
    const long first = *bottom + (lower.is({">", "<="}) ? 1 : 0), last = *top - (upper.is({"<", ">="}) ? 1 : 0);
    const auto other_strictness = [](const Subexpression& test) {
        return test.name.size() == 1 ? std::string(test.name) + '=' : std::string(test.name.substr(0, 1));
    };
    if (first == 1 && last == -1 && bottom == 1)
        reader.add_number(lower, lower.parts[1], 0, of_a_range);
    else if (first == 1 && last == -1)
        reader.add(lower, lower.name, other_strictness(lower), of_a_range);
    else if (first == 0 && last == 0 && !upper.is({"=="}))
        reader.add(upper, upper.name, other_strictness(upper), of_a_range);
    else if (first == 0 && top == 1)
        reader.add_other_sign(upper.parts[1], of_a_range);
    else if (first == 0 && top == -2 && upper.is({"=="}))
        reader.add_number(upper, upper.parts[1].parts[1], 1, of_a_range);
}

void look_at_range(IdiomReader& reader, const Subexpression& whole) {
    constexpr std::size_t most_tests = 12;
    std::vector<const Subexpression*> tests;
    for_each_part(whole, [&](const ExpressionPath& path) {
        if (path.back()->is({"<", "<=", ">", ">=", "=="}) && tests.size() < most_tests)
            tests.push_back(path.back());
    });
    for (const Subexpression* lower : tests)
        for (const Subexpression* upper : tests)
            look_at_two_tests(reader, *lower, *upper);
}

void look_at_lone_test(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& test = *path.back();
    if (!test.is({"<", "<=", ">", ">="}) || !test.parts[0].is_a_name() || !reader.is_an_integer_variable(test.parts[0]))
        return;
    const Subexpression &index = test.parts[0], &limit = test.parts[1];
    const bool is_of_a_loop = reader.statement().kind == Statement::Kind::Loop;
    const auto is_looked_up = [&](const Subexpression& part) {
        return part.kind == Subexpression::Kind::Access && std::ranges::count(part.parts, index) > 0;
    };
    const auto is_the_next_link = [&](const Subexpression& part) {
        return part.is({"="}) && part.parts[0] == index && is_looked_up(part.parts[1]);
    };
    // The end of a linked list, and the lack of a partner, are marked by -1.
    const bool is_a_link = is_of_a_loop ? any_part(*path[0], is_the_next_link) || reader.body_has(is_the_next_link)
                                        : !reader.meaning_of(index).parts.empty() &&
                                              reader.meaning_of(index).kind == Subexpression::Kind::Access;
    if (test.is({">=", ">"}) && limit.integer() == (test.is({">"}) ? 0 : 1) && is_a_link &&
        reader.body_has(is_looked_up))
        return reader.add(test, test.is({">"}) ? test.name : limit.text(), test.is({">"}) ? ">=" : "0",
                          {"Particle 0 is taken for none.", CauseClass::Neighbours});
    if (is_of_a_loop)
        return;
    if (test.is({"<"}) && offset_from_count(limit) == 1)
        return reader.add_other_sign(limit, of_a_range);
    const auto is_stricter = [&](const Subexpression& other) {
        return other.is({"<", ">="}) && other.parts[1] == limit && reader.is_an_integer_variable(other.parts[0]);
    };
    if (test.is({"<=", ">"}) && limit.is_a_name() && &reader.meaning_of(limit) == &limit &&
        reader.has_part(is_stricter))
        reader.add(test, test.name, test.is({">"}) ? ">=" : "<",
                   {"Another test takes this count for one past the last.", CauseClass::Neighbours});
}

/// As in `head[cell] = -1`, and `k == count - 1`.
void look_at_mark(IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern link("^(head|first|best|partner|nearest|closest)");
    const Subexpression& part = *path.back();
    if (part.is({"="}) && part.parts[1].integer() == 1 && link.is_in(part.parts[0].name) &&
        reader.has_part([&](const Subexpression& other) {
            return other.is({"="}) && other.parts[0].name == part.parts[0].name &&
                   reader.is_an_integer_variable(other.parts[1]);
        }))
        reader.add_minus(part, part.parts[1], {"No particle is marked by -1.", CauseClass::Neighbours});
    if (part.is({"=="}) && offset_from_count(part.parts[1]) == 1) {
        const Subexpression& index = reader.meaning_of(part.parts[0]);
        if (index.is({"%"}) && index.parts[1] == part.parts[1].parts[0])
            reader.add_other_sign(part.parts[1], of_a_range);
    }
}

} // namespace

void read_ranges(IdiomReader& reader) {
    reader.apply({look_at_clamp, look_at_lone_test, look_at_mark});
    reader.for_each_statement([&](const Subexpression& whole) { look_at_range(reader, whole); });
}

} // namespace nanscope
