#include "sim/diagnose/text/axis_counts.h"
#include "sim/diagnose/text/expressions.h"

#include <algorithm>
#include <array>
#include <map>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// The first word with an axis, if all others in the expression have the same.
const Word* only_axis_of(const Subexpression& expression) {
    const auto first = std::ranges::find_if(expression.words, [](const Word& word) { return word.axis >= 0; });
    const auto has_another = [&](const Word& word) { return word.axis >= 0 && word.axis != first->axis; };
    return first == expression.words.end() || std::ranges::any_of(expression.words, has_another) ? nullptr : &*first;
}

std::string family_in(const Subexpression& expression, const Word* word) {
    return family_of(expression.words, static_cast<std::size_t>(word - expression.words.data()));
}

/// As in `(float2)(p.y, p.y)`. Functions that compare or multiply rightly take one number twice.
void add_twin_lanes(const SourceFile& file, const Subexpression& call, std::vector<OddLine>& lines) {
    if (call.kind != Subexpression::Kind::Call ||
        call.calls({"dot", "min", "max", "fmin", "fmax", "clamp", "mix", "select", "copysign", "fma", "mad", "printf"}))
        return;
    for (std::size_t lane = 0; lane + 1 < call.parts.size(); ++lane) {
        const Word *first = only_axis_of(call.parts[lane]), *second = only_axis_of(call.parts[lane + 1]);
        const auto is_a_twin = [&](const Subexpression& part) {
            const Word* word = only_axis_of(part);
            return word && !part.is({"?"}) && word->axis == first->axis &&
                   family_in(part, word) == family_in(call.parts[lane], first);
        };
        if (!first || !is_a_twin(call.parts[lane]) || !is_a_twin(call.parts[lane + 1]) ||
            std::ranges::count_if(call.parts, is_a_twin) > 2)
            continue;
        const bool is_first_wrong = first->axis > 0 && !call.parts[lane].is_negation();
        const int axis = is_first_wrong ? first->axis - 1 : first->axis == 0 ? 1 : 0;
        lines.push_back(with_axis(file, call.text(), is_first_wrong ? *first : *second, axis, likely_slip));
    }
}

/// As in `f.x -= k * p.z`, where no line for another axis is like it. A shear flow means it.
void add_lone_mixture(const SourceFile& file, const Subexpression& whole, std::span<const Subexpression> all,
                      std::vector<OddLine>& lines) {
    const auto mixes = [](const Subexpression& each) {
        if (!each.is({"=", "+=", "-="}) || each.parts[0].words.empty())
            return false;
        const Word *target = only_axis_of(each.parts[0]), *source = only_axis_of(each.parts[1]);
        return target && source && target->axis != source->axis;
    };
    if (!mixes(whole) || std::ranges::count_if(all, mixes) > 1)
        return;
    const Word &target = *only_axis_of(whole.parts[0]), &source = *only_axis_of(whole.parts[1]);
    // Where the others keep to x and y, the one for z is what is left.
    const bool is_target_wrong = source.axis == 2;
    lines.push_back(with_axis(file, whole.text(), is_target_wrong ? target : source,
                              is_target_wrong ? source.axis : target.axis, plausible_slip));
}

/// As in `noise.y = draw(); noise.y = draw();`. Copies are written in the order x, y, z.
void add_lane_set_twice(const SourceFile& file, const Subexpression& first, const Subexpression& second,
                        std::vector<OddLine>& lines) {
    if (!first.is({"="}) || !second.is({"="}) || first.parts[0] != second.parts[0] || first.parts[0].axis() < 0 ||
        any_part(second.parts[1], [&](const Subexpression& part) { return part.name == first.parts[0].name; }))
        return;
    const int axis = first.parts[0].axis();
    const Subexpression& odd = axis > 0 ? first : second;
    const auto word = std::ranges::find(odd.parts[0].words.rbegin(), odd.parts[0].words.rend(), axis, &Word::axis);
    lines.push_back(with_axis(file, odd.text(), *word, axis > 0 ? axis - 1 : 1, likely_slip));
}

/// As in `c = column + step.y; r = row + step.y;`, where nothing takes `step.x`.
void add_lane_read_twice(const SourceFile& file, const Subexpression& first, const Subexpression& second,
                         std::span<const Subexpression> all, std::vector<OddLine>& lines) {
    const Word *one = only_axis_of(first), *other = only_axis_of(second);
    if (!first.is({"="}) || !second.is({"="}) || first.words.size() != second.words.size() ||
        one != &first.words.back() || other != &second.words.back() || one->axis != 1 || other->axis != 1 ||
        family_in(first, one) != family_in(second, other) || first.parts[1].name != second.parts[1].name)
        return;
    for (const Subexpression& whole : all)
        for (const Word& word : whole.words)
            if (word.axis == 0 && family_in(whole, &word) == family_in(first, one))
                return;
    lines.push_back(with_axis(file, first.text(), *one, 0, likely_slip));
}

} // namespace

OddLine with_axis(const SourceFile& file, std::string_view context, const Word& word, int axis, double likelihood) {
    return OddLine::of_word(file, OddLine::Kind::SameAxis, context, word.text, word.along(axis), likelihood);
}

std::vector<OddLine> odd_lanes(const SourceFile& file, const FunctionText& function) {
    std::vector<Subexpression> all;
    std::ranges::transform(function.statements, std::back_inserter(all),
                           [](const Statement& each) { return expression_of(each); });
    std::vector<OddLine> lines;
    for (const Subexpression& whole : all) {
        for_each_part(whole, [&](const ExpressionPath& path) { add_twin_lanes(file, *path.back(), lines); });
        add_lone_mixture(file, whole, all, lines);
    }
    for (std::size_t number = 1; number < all.size(); ++number)
        if (function.statements[number - 1].parent == function.statements[number].parent) {
            add_lane_set_twice(file, all[number - 1], all[number], lines);
            add_lane_read_twice(file, all[number - 1], all[number], all, lines);
        }

    return lines;
}

std::vector<OddLine> lone_third_axis(const SourceFile& file, Words words) {
    std::map<std::string, std::array<int, 3>> counts;
    std::vector<std::size_t> thirds;
    for (std::size_t at = 0; at < words.size(); ++at)
        if (words[at].axis >= 0) {
            ++counts[family_of(words, at)].at(static_cast<std::size_t>(words[at].axis));
            if (words[at].text == "z" && at > 1 && words[at - 1].text == ".")
                thirds.push_back(at);
        }
    if (thirds.size() != 1)
        return {};
    // It may be the third of some random numbers, ride along in a vector that has no x, or be set to 0.
    const std::size_t at = thirds[0];
    const bool is_cleared =
        at + 2 < words.size() && words[at + 1].text == "=" && expression_of(words.subspan(at + 2, 1)).value() == 0;
    const std::array<int, 3>& uses = counts[family_of(words, at)];
    if (is_cleared || uses[0] + uses[1] == 0 || uses == std::array{1, 1, 1})
        return {};
    return {with_axis(file, Phrase{words.subspan(at - 1, 2)}.text(), words[at], 1, likely_slip)};
}

} // namespace nanscope
