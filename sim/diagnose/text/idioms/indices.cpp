#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

Oddity of_an_index(const char* reason) {
    return {reason, CauseClass::Neighbours};
}

bool is_in_an_index(const IdiomReader& reader, const ExpressionPath& path) {
    static const NamePattern index("index|idx|hash|^cell|linear|flat");
    return reader.ends_as_a_subscript(path) ||
           (reader.statement().mentions("return") && index.is_in(reader.function.outline.name));
}

/// As in `row * width + column`, and in the `id - row * width` that undoes it.
void look_at_row(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+", "-"}))
        return;
    const Subexpression &left = sum.parts[0], &right = sum.parts[1];
    const bool takes_whole_rows =
        right.is({"*"}) && any_factor(right, [&](const Subexpression& factor) {
            const Subexpression& row = reader.meaning_of(factor);
            return row.is({"/"}) && row.parts[0] == left && std::ranges::count(right.parts, row.parts[1]) > 0;
        });
    if (sum.is({"+"}) && takes_whole_rows && reader.is_an_integer_variable(left))
        reader.add_other_sign(sum, of_an_index("A column is what the whole rows leave."));
    const auto is_whole = [&](const Subexpression& part) {
        return !any_part(part, [&](const Subexpression& leaf) {
            return (leaf.value() && !leaf.integer()) ||
                   !reader.is_one_of(leaf, {QuantityKind::Unknown, QuantityKind::Force, QuantityKind::Square});
        });
    };
    const bool is_of_a_row = left.is({"*"}) || (right.is({"*"}) && left.axis() >= 0) ||
                             (reader.is_an_integer_variable(left) && reader.meaning_of(right).calls({"get_local_id"}));
    if (sum.is({"-"}) && is_of_a_row && !right.value() && !right.is({"&", "%"}) && !takes_whole_rows && is_whole(sum) &&
        !left.calls({"get_global_id"}) && !reader.meaning_of(left).calls({"get_global_id", "get_local_size"}) &&
        (is_in_an_index(reader, path) ||
         (right.axis() >= 0 && reader.is_an_integer_variable(right) && right.words.size() == 3)))
        reader.add_other_sign(sum, of_an_index("An index adds its column to the start of its row."));
}

/// As in `(i + n - 1) % n`.
void look_at_ring(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& wrap = *path.back();
    if (!wrap.is({"%"}) || !wrap.parts[0].is({"+", "-"}))
        return;
    const Subexpression &sum = wrap.parts[0], &period = wrap.parts[1], &inner = sum.parts[0];
    const Oddity oddity = of_an_index("A period is added so that a step back leaves no negative remainder.");
    const bool has_period_within = inner.is({"+", "-"}) && inner.parts[1] == period;
    const bool goes_below_zero = sum.is({"-"}) && sum.parts[1].integer() && reader.is_an_integer_variable(inner) &&
                                 reader.ends_as_a_subscript(path) && reader.comparisons_on_the_way().empty(),
               needs_no_period = sum.parts[1] == period && inner.is({"+"}) && inner.parts[1].integer() &&
                                 !reader.has_part([&](const Subexpression&other) {
                                     return other.is({"-"}) && other.parts == inner.parts;
                                 });
    if ((sum.is({"-"}) && sum.parts[1] == period) || goes_below_zero ||
        (sum.is({"+"}) && sum.parts[1].integer() && has_period_within && inner.is({"+"})))
        reader.add_other_sign(sum, oddity);
    else if ((has_period_within && inner.is({"-"})) || needs_no_period)
        reader.add_other_sign(inner, oddity);
}

/// A step from an index to a partner, as the `- 1` of `pos[i - 1]` and of `(i + n - 1) % n`.
struct Offset {
    const Subexpression* sum;

    long size() const { return sum->parts[1].integer().value_or(0); }
    bool is_forward() const { return sum->is({"+"}); }
    const Subexpression& start() const { return sum->parts[0].is({"+"}) ? sum->parts[0].parts[0] : sum->parts[0]; }
};

std::vector<Offset> offsets_in(const IdiomReader& reader, const Subexpression& whole) {
    std::vector<Offset> offsets;
    for_each_part(whole, [&](const ExpressionPath& path) {
        const Subexpression &sum = *path.back(), &parent = parent_in(path);
        const bool picks = parent.kind == Subexpression::Kind::Access || parent.is({"%"}) ||
                           (parent.kind == Subexpression::Kind::Call && !parent.calls({"clamp", "{"}) &&
                            !(parent.calls({"min", "max"}) && &sum != parent.parts.data()));
        if (sum.is({"+", "-"}) && sum.parts[1].integer() && picks &&
            reader.is_an_integer_variable(Offset{&sum}.start()))
            offsets.push_back({&sum});
    });
    return offsets;
}

/// Code that reaches for the next particle again and again does not mean another just once. Nor does a ring skip one.
void look_for_odd_offset(IdiomReader& reader, const std::vector<Offset>& offsets) {
    const auto is_the_next = [](const Offset& offset) { return offset.is_forward() && offset.size() == 1; };
    const auto others = std::ssize(offsets) - std::ranges::count_if(offsets, is_the_next);
    if (others != 1)
        return;
    const Offset& odd = *std::ranges::find_if_not(offsets, is_the_next);
    const bool is_of_a_ring = offsets.size() == 1 && reader.has_part([&](const Subexpression& wrap) {
        return wrap.is({"%"}) && wrap.parts.data() == odd.sum && wrap.parts[1].integer().value_or(4) > 3;
    });
    const Oddity oddity{"The partner is the next particle elsewhere.", CauseClass::Momentum};
    if (odd.is_forward() && odd.size() == 2 && (offsets.size() > 3 || is_of_a_ring))
        reader.add_number(*odd.sum, odd.sum->parts[1], 1, oddity);
    else if (odd.size() == 1 && offsets.size() > 3)
        reader.add_other_sign(*odd.sum, oddity);
}

/// A particle has partners as far before it as after it.
void look_at_partners(IdiomReader& reader) {
    std::map<std::string_view, std::vector<Offset>> by_start;
    for (const Subexpression& whole : reader.function.expressions)
        for (const Offset& offset : offsets_in(reader, whole))
            by_start[offset.start().text()].push_back(offset);
    for (const auto& [start, offsets] : by_start) {
        look_for_odd_offset(reader, offsets);
        if (offsets.size() != 2)
            continue;

        const Offset &first = offsets[0], &second = offsets[1], &longer = first.size() > second.size() ? first : second;
        if (first.is_forward() != second.is_forward() && first.size() + second.size() == 3)
            reader.add_number(*longer.sum, longer.sum->parts[1], 1,
                              {"The partner on the other side is the next one.", CauseClass::Momentum});
    }
}

/// As in `if (i > 0) f += pull(pos[i - 1])`.
void look_at_chain_end(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& test = *path.back();
    if (path.size() > 1 || reader.statement().kind != Statement::Kind::Test || !test.is({"<", ">", ">="}) ||
        !reader.is_an_integer_variable(test.parts[0]))
        return;
    std::vector<Offset> offsets;
    for (std::size_t inner = reader.number() + 1; inner < reader.statement().end; ++inner)
        for (const Offset& offset : offsets_in(reader, reader.function.expressions[inner]))
            if (const Subexpression& site = reader.meaning_of(test.parts[0]);
                test.parts[0] == offset.start() || (site.is({"%"}) && site.parts[0] == offset.start()))
                offsets.push_back(offset);
    const Subexpression& limit = test.parts[1];
    const bool is_upper = test.is({"<"});
    const std::optional<long> margin = !is_upper         ? limit.integer()
                                       : limit.is({"-"}) ? limit.parts[1].integer()
                                                         : std::nullopt;
    if (offsets.size() != 1 || !margin)
        return;
    const Offset& offset = offsets[0];
    const long room = *margin + (test.is({">"}) ? 1 : 0);
    const Oddity oddity{"The test leaves room for another partner than the one that is taken.", CauseClass::Momentum};
    // A helper may take a bond, which reaches one particle further.
    const bool is_direct = reader.body_has([&](const Subexpression& part) {
        return (part.kind == Subexpression::Kind::Access || part.name.starts_with("vload")) && !part.parts.empty() &&
               part.parts.data() == offset.sum;
    });
    if (offset.is_forward() != is_upper && (is_direct || room > 0))
        reader.add_other_sign(*offset.sum, oddity);
    else if (room == 0 && offset.size() == 1 && !is_upper)
        reader.add(test, test.name, ">", oddity);
    else if (offset.size() == room + 1)
        reader.add_number(*offset.sum, offset.sum->parts[1], room, oddity);
    else if (offset.size() + (is_upper && !is_direct ? 2 : 1) == room)
        reader.add_number(test, is_upper ? limit.parts[1] : limit, *margin - 1, oddity);
}

/// As in `(c.z * n + c.y) * n + c.x`.
void look_at_cell(IdiomReader& reader, const ExpressionPath& path) {
    const Subexpression& sum = *path.back();
    if (!sum.is({"+"}) || parent_in(path).is({"+", "*"}))
        return;
    std::vector<const Subexpression*> lanes;
    for_each_part(sum, [&](const ExpressionPath& inner) {
        if (const Subexpression& lane = *inner.back();
            lane.words.size() == 3 && lane.axis() >= 0 && (lanes.empty() || lane.name == lanes[0]->name))
            lanes.push_back(&lane);
    });
    if (lanes.size() != 3 || !reader.is_an_integer_variable(*lanes[0]))
        return;
    for (const bool rises : {true, false}) {
        std::vector<int> odd;
        for (int turn = 0; turn < 3; ++turn)
            if (lanes[static_cast<std::size_t>(turn)]->axis() != (rises ? turn : 2 - turn))
                odd.push_back(turn);
        if (odd.size() == 1) {
            const Word& word = lanes[static_cast<std::size_t>(odd[0])]->words.back();
            return reader.add(sum, word.text, word.along(rises ? odd[0] : 2 - odd[0]),
                              of_an_index("The number of a cell has each axis once."));
        }
    }
}

} // namespace

void read_indices(IdiomReader& reader) {
    reader.apply({look_at_row, look_at_ring, look_at_chain_end, look_at_cell});
    look_at_partners(reader);
}

} // namespace nanscope
