#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// The head of a `for` that sets a counter, compares it, and changes it.
struct CountedLoop {
    const Subexpression &head, &counter, &first, &test, &step;

    static std::optional<CountedLoop> of(const Subexpression& head) {
        if (!head.is({";"}) || !head.parts[0].is({";"}))
            return std::nullopt;
        const Subexpression &start = head.parts[0].parts[0], &test = head.parts[0].parts[1];
        if (!start.is({"="}) || !test.is({"<", "<=", ">", ">="}) || test.parts[0] != start.parts[0])
            return std::nullopt;
        return CountedLoop{head, start.parts[0], start.parts[1], test, head.parts[1]};
    }

    const Subexpression& limit() const { return test.parts[1]; }
    /// Nothing unless it is a literal.
    std::optional<long> stride() const {
        return std::ranges::count(step.words, "++", &Word::text) > 0 ? 1
               : step.is({"+="})                                     ? step.parts[1].integer()
                                                                     : std::nullopt;
    }
};

Oddity of_a_loop(const char* reason, double likelihood = likely_slip) {
    return {reason, CauseClass::Neighbours, likelihood};
}

/// Code that means to leave out the first element deals with it elsewhere, looks back at it, or counts from the
/// particle itself.
bool treats_the_first_apart(const IdiomReader& reader, const CountedLoop& loop) {
    const auto is_taken_by_the_loop = [&](const Subexpression& first) {
        return first.kind == Subexpression::Kind::Access && !first.parts.empty() && first.parts[0].value() == 0 &&
               reader.body_has([&](const Subexpression& part) {
                   return part.name == first.name && !part.parts.empty() && part.parts[0] == loop.counter;
               });
    };
    const auto is_a_lane_loop = loop.limit().integer() == 3;
    return reader.body_has([&](const Subexpression& part) {
        return (part.is({"-"}) && part.parts[0] == loop.counter && part.parts[1].value()) ||
               (part.is({"+", "^"}) && part.parts[1] == loop.counter &&
                reader.body_has([&](const Subexpression& other) {
                    return other.is({"%", "^"}) && (other == part || other.parts[0] == part);
                }));
    }) || (!is_a_lane_loop && std::ranges::any_of(reader.quantities.functions(), [&](const ParsedFunction& function) {
               return (&function == &reader.function || !reader.uses.starters.contains(function.outline.name)) &&
                      std::ranges::any_of(function.expressions, [&](const Subexpression& whole) {
                          return any_part(whole, is_taken_by_the_loop);
                      });
           }));
}

/// One over neighbouring cells, or over the two sides of something.
void look_at_two_sides(IdiomReader& reader, const CountedLoop& loop, long first, long limit, long stride) {
    const bool is_inclusive = loop.test.is({"<="});
    const long end = limit - (is_inclusive ? 0 : 1), last = first + (end - first) / stride * stride;
    // A cubic spline has the four points from -1 to 2.
    const bool may_be_a_spline = first == -1 && last == 2 && stride == 1 && !reader.has_part([&](const auto& other) {
        const std::optional<CountedLoop> twin = CountedLoop::of(other);
        return twin && twin->first == loop.first && twin->limit() != loop.limit();
    });
    const Oddity oddity = of_a_loop("The loop goes further to one side than to the other.",
                                    may_be_a_spline ? possible_slip : likely_slip);
    if (first == 1 && end == 1)
        reader.add_minus(loop.head, loop.first, of_a_loop("The loop goes round only once.", sure_slip));
    else if (first >= 0 || last + first == 0)
        return;
    else if (end + first == -1 && !is_inclusive)
        reader.add(loop.head, loop.test.name, "<=", oddity);
    else if (end + first == -1)
        reader.add_number(loop.head, loop.first, -end, oddity);
    else if (end + first == 1)
        reader.add_number(loop.head, loop.limit(), limit - 1, oddity);
    else if (end + first == 0 && stride > 1)
        reader.add_number(loop.head, loop.step.parts[1], stride - 1, oddity);
}

void look_at_count(IdiomReader& reader, const CountedLoop& loop) {
    const std::optional<long> first = loop.first.integer(), limit = loop.limit().integer(), stride = loop.stride();
    const bool is_inclusive = loop.test.is({"<="});
    if (first && limit && stride > 0 && (*first < 0 || (first == 1 && *limit == (is_inclusive ? 1 : 2))))
        return look_at_two_sides(reader, loop, *first, *limit, stride.value_or(1));
    // The odd members of a row are taken by a stride of 2.
    if (first == 1 && !is_inclusive && stride != 2 && !loop.limit().is({"+", "-", "<<"}) &&
        !treats_the_first_apart(reader, loop))
        reader.add_number(loop.head, loop.first, 0, of_a_loop("Nothing else deals with the round that it leaves out."));
    const bool only_repeats = !reader.body_has([&](const Subexpression& part) { return part == loop.counter; });
    const auto is_taken_apart = [&](const Subexpression& part) {
        return part.is({"%"}) && part.parts[0] == loop.counter && part.parts[1].integer() > 1;
    };
    long radix = 0;
    reader.body_has([&](const Subexpression& part) {
        return is_taken_apart(part) && (radix = part.parts[1].integer().value_or(0)) > 0;
    });
    const bool has_a_round_over = limit && radix > 0 && (*limit + (is_inclusive ? 1 : 0)) % radix == 1;
    const Oddity oddity = of_a_loop("The loop goes round once more than its limit says.",
                                    only_repeats || has_a_round_over ? likely_slip : unlikely_slip);
    if (first == 0 && is_inclusive && !loop.limit().is({"-"}) && limit != 1)
        reader.add(loop.head, loop.test.name, "<", oddity);
    else if (first == 0 && has_a_round_over)
        reader.add_number(loop.head, loop.limit(), limit.value_or(0) - 1,
                          of_a_loop("The last round starts a row of its own."));
}

/// As in `for (y = home - 1; y <= home + 1; ++y)`.
void look_at_block(IdiomReader& reader, const CountedLoop& loop) {
    const Subexpression &from = loop.first, &to = loop.limit();
    if (!from.is({"+", "-"}) || !to.is({"+", "-"}) || from.parts[0] != to.parts[0] || !from.parts[1].integer() ||
        !to.parts[1].integer())
        return;
    const Oddity oddity = of_a_loop("The loop goes further to one side than to the other.");
    const long back = from.parts[1].integer().value_or(0),
               ahead = to.parts[1].integer().value_or(0) - (loop.test.is({"<"}) ? 1 : 0);
    if (from.name == to.name && from.parts[1] == to.parts[1])
        reader.add_other_sign(from.is({"+"}) ? from : to, oddity.with(sure_slip));
    else if (from.name != to.name && back == ahead + 1 && loop.test.is({"<"}) && from.parts[1] == to.parts[1])
        reader.add(loop.head, loop.test.name, "<=", oddity);
    else if (from.name != to.name && back == ahead + 1)
        reader.add_number(loop.head, from.parts[1], ahead, oddity);
}

/// As in `for (k = 3 * i; k < 3 * i + 3; ++k)`.
void look_at_lanes(IdiomReader& reader, const CountedLoop& loop) {
    const Subexpression& end = loop.limit();
    if (!loop.first.is({"*"}) || !end.is({"+", "-"}) || !end.parts[0].is({"*"}) || !end.parts[1].integer() ||
        loop.first.parts[1] != end.parts[0].parts[1] || !loop.first.parts[0].integer())
        return;
    const Oddity oddity = of_a_loop("The loop takes the numbers of one particle.");
    const Subexpression &start = loop.first.parts[0], &stride = end.parts[0].parts[0], &count = end.parts[1];
    if (end.is({"-"}))
        reader.add_other_sign(end, oddity);
    else if (start == stride && stride == count && loop.test.is({"<="}))
        reader.add(loop.head, loop.test.name, "<", oddity);
    else if (start != stride)
        reader.add_number(loop.head, start == count ? stride : start, count.integer().value_or(0), oddity);
    else if (count.integer() > stride.integer())
        reader.add_number(loop.head, count, stride.integer().value_or(0), oddity);
}

/// As in `for (s = size / 2; s > 0; s >>= 1)`.
void look_at_halving(IdiomReader& reader, const CountedLoop& loop) {
    const auto is_by_two = [](const Subexpression& division) {
        return division.parts[1].value() == (division.name[0] == '/' ? 2 : 1);
    };
    if (!loop.first.is({">>", "/"}) || (!is_by_two(loop.step) && !is_by_two(loop.first)))
        return;
    const Oddity oddity = of_a_loop("A reduction halves its stride from half the size down to 1.");
    for (const Subexpression* division : {&loop.first, &loop.step})
        if (!is_by_two(*division) && division->parts[1].value())
            return reader.add_number(loop.head, division->parts[1], division->name[0] == '/' ? 2 : 1, oddity);
    if (loop.test.is({">"}) && loop.limit().value() == 1)
        reader.add_number(loop.head, loop.limit(), 0, oddity.with(possible_slip));
}

void look_at_loop(IdiomReader& reader, const ExpressionPath& path) {
    const std::optional<CountedLoop> loop = CountedLoop::of(*path.back());
    if (!loop)
        return;
    const bool goes_up = loop->test.is({"<", "<="});
    if (loop->step.is({">>=", "/="})) {
        look_at_halving(reader, *loop);
    } else if (goes_up && loop->step.is({"-="})) {
        reader.add_other_sign(loop->step, of_a_loop("The loop counts away from its limit.", sure_slip));
    } else if (goes_up && (loop->stride() || loop->step.is({"+="}))) {
        look_at_count(reader, *loop);
        look_at_block(reader, *loop);
        look_at_lanes(reader, *loop);
    }
}

/// One that counts a particle itself starts its totals with that particle too.
void look_at_tally(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& start = *path.back();
    if (!start.is({"=", ">"}) || start.parts[1].integer() != 1 || !start.parts[0].is_a_name() ||
        reader.statement().kind == Statement::Kind::Loop)
        return;
    const Subexpression& tally = start.parts[0];
    const auto counts_it = [&](const Statement& each) {
        return each.words.size() > 1 && (each.words[0].text == tally.name || each.words[1].text == tally.name) &&
               (each.mentions("++") || each.mentions("+="));
    };
    if (std::ranges::none_of(reader.function.outline.statements, counts_it))
        return;
    const auto is_a_mean = [&](const Subexpression& part) {
        return part.is({"/", "/="}) && part.parts[1] == tally && reader.starts_as_zero(part.parts[0]);
    };
    if (start.is({"="}))
        reader.add_number(start, start.parts[1], 0,
                          of_a_loop("A count starts from 0.",
                                    reader.has_part(is_a_mean) || reader.ends_as_a_subscript(path) || tally.axis() >= 0
                                        ? likely_slip
                                        : possible_slip));
    else if (reader.starts_as_zero(tally) && reader.body_has(is_a_mean))
        reader.add_number(start, start.parts[1], 0, of_a_loop("A mean can be taken of one neighbour too."));
}

} // namespace

void read_loops(IdiomReader& reader) {
    reader.apply({look_at_loop, look_at_tally});
}

} // namespace nanscope
