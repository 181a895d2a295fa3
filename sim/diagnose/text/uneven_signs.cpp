#include "sim/diagnose/text/axis_counts.h"
#include "sim/diagnose/text/expressions.h"

#include <algorithm>
#include <array>
#include <map>

namespace nanscope {

namespace {

/// A place in a phrase where a slip leaves its shape as it is. The text is empty where a minus sign could stand.
struct Slot {
    std::string_view text;
    bool is_an_integer = false;
    bool may_differ = false;      ///< the sign of a term along another axis, as in a cross product
    bool adds_to_a_total = false; ///< as the sign in `v = v + dt * a` does, and not that in `d = p - q`
};

struct Copy {
    const Phrase* phrase;
    std::vector<Slot> slots;
};

int first_axis_in(std::span<const Word> words) {
    const auto word = std::ranges::find_if(words, [](const Word& each) { return each.axis >= 0; });
    return word == words.end() ? -1 : word->axis;
}

/// Whether a sign stands in no bracket, and before a product or something of another kind than what it follows.
bool adds_to_a_total(const Phrase& phrase, std::size_t at) {
    const Subexpression whole = expression_of(phrase.words);
    const Subexpression* sum = whole.is({"="}) ? &whole.parts[1] : &whole;
    while (sum->is({"+", "-"}) && sum->name.data() != phrase.words[at].text.data())
        sum = sum->parts.data();
    if (!sum->is({"+", "-"}) || any_part(sum->parts[1], [](const auto& part) {
            return part.calls({"rint", "round", "floor"});
        }))
        return false;
    return sum->parts[1].is({"*"}) || (whole.is({"="}) && (whole.parts[0] == sum->parts[0] || sum != &whole.parts[1]));
}

/// The phrase without its axes and its slots, and those slots.
std::pair<std::string, Copy> shape_of(const Phrase& phrase, int axes) {
    std::string shape;
    Copy copy{&phrase};
    const int first = first_axis_in(phrase.words);
    // (cos, sin) is a direction, and (-sin, cos) lies across it.
    const auto wave =
        std::ranges::find_if(phrase.words, [](const Word& word) { return word.text == "sin" || word.text == "cos"; });
    const bool lies_across = wave != phrase.words.end() && (wave->text == "sin") == (first == 0);
    auto next_with_axis = phrase.words.begin();
    for (std::size_t at = 0; at < phrase.words.size(); ++at) {
        const Word& word = phrase.words[at];
        const std::string_view text = word.text;
        while (next_with_axis != phrase.words.end() && (next_with_axis->axis < 0 || &*next_with_axis < &word))
            ++next_with_axis;
        const bool is_crossed = next_with_axis != phrase.words.end() && next_with_axis->axis != first;
        if (at > 0 && !ends_an_operand(phrase.words[at - 1]) && phrase.words[at - 1].text != ".") {
            copy.slots.push_back({text.substr(0, text == "-" ? 1 : 0), false, is_crossed || lies_across});
            at += text == "-" && at + 1 < phrase.words.size() ? 1 : 0;
        }
        const Word& kept = phrase.words[at];
        const bool is_a_sign = kept.text == "+" || kept.text == "-" || kept.text == "+=" || kept.text == "-=";
        const bool is_an_integer = kept.axis < 0 && kept.text.find_first_not_of("0123456789") == std::string_view::npos;
        if (is_a_sign || is_an_integer || kept.text == "<" || kept.text == "<=" || kept.text == ">" ||
            kept.text == ">=") {
            copy.slots.push_back(
                {kept.text, is_an_integer, is_a_sign && is_crossed, is_a_sign && adds_to_a_total(phrase, at)});
            shape += is_an_integer ? "0"
                     : is_a_sign   ? '+' + std::string(kept.text.substr(1))
                                   : std::string(kept.text.substr(0, 1));
        } else {
            shape += (kept.text == "sin" ? "cos" : kept.along(0)) +
                     (kept.axis < 0 ? ' ' : "012"[(kept.axis - first + axes) % axes]);
        }
    }
    return {shape, std::move(copy)};
}

OddLine made_like(const SourceFile& file, const Copy& odd, const Copy& other, std::size_t slot, double likelihood) {
    return OddLine::of_word(file, OddLine::Kind::OtherSign, odd.phrase->text(), odd.slots[slot].text,
                            other.slots[slot].text, likelihood);
}

/// Two copies do not say which is wrong. But sound code mostly adds to a total, and subtracts within a term.
bool is_the_rarer(const Slot& slot, const Slot& other) {
    return slot.is_an_integer
               ? slot.text > other.text
               : slot.text == "-=" || slot.text == (slot.adds_to_a_total ? "-" : "+") || slot.text.empty();
}

/// `copies` has one for each axis.
void compare(const SourceFile& file, const std::vector<const Copy*>& copies, std::vector<OddLine>& lines) {
    std::vector<std::size_t> differing;
    for (std::size_t slot = 0; slot < copies[0]->slots.size(); ++slot)
        if (!copies[0]->slots[slot].may_differ && std::ranges::any_of(copies, [&](const Copy* copy) {
                return copy->slots[slot].text != copies[0]->slots[slot].text;
            }))
            differing.push_back(slot);
    if (differing.size() != 1)
        return;
    const std::size_t slot = differing[0];
    // Axes draw from different streams of random numbers, and are laid out by different strides.
    const bool is_an_integer = copies[0]->slots[slot].is_an_integer;
    for (std::size_t row = 0; row < copies.size(); ++row) {
        const Copy &own = *copies[row], &next = *copies[(row + 1) % copies.size()];
        if (copies.size() == 2) {
            const bool is_rarer = is_the_rarer(own.slots[slot], next.slots[slot]);
            lines.push_back(made_like(file, own, next, slot,
                                      is_an_integer ? (is_rarer ? possible_slip : unlikely_slip)
                                                    : (is_rarer ? likely_slip : possible_slip)));
        } else if (next.slots[slot].text == copies[(row + 2) % 3]->slots[slot].text) {
            lines.push_back(made_like(file, own, next, slot, is_an_integer ? possible_slip : likely_slip));
        }
    }
}

} // namespace

std::vector<OddLine> uneven_signs(const SourceFile& file, std::span<const Phrase> phrases, int axes) {
    std::map<std::pair<std::size_t, std::string>, std::array<std::vector<Copy>, 3>> groups;
    for (const Phrase& phrase : phrases) {
        auto [shape, copy] = shape_of(phrase, axes);
        groups[{phrase.scope, shape}]
            .at(static_cast<std::size_t>(first_axis_in(phrase.words)))
            .push_back(std::move(copy));
    }
    std::vector<OddLine> lines;
    for (const auto& [key, by_axis] : groups) {
        const auto used = std::span(by_axis).first(by_axis[2].empty() ? 2 : static_cast<std::size_t>(axes));
        // The lanes of a turned vector stand the other way round, and differ by a sign.
        const bool is_turned = !used[0].empty() && !used[1].empty() && !used[0][0].phrase->is_statement &&
                               used[0][0].phrase > used[1][0].phrase;
        if (is_turned ||
            std::ranges::any_of(used, [&](const std::vector<Copy>& each) { return each.size() != used[0].size(); }))
            continue;
        // The two faces of an axis may be written in either order, so one row must be all that differs.
        std::vector<OddLine> of_group;
        std::size_t odd_rows = 0;
        for (std::size_t row = 0; row < used[0].size(); ++row) {
            std::vector<const Copy*> copies;
            for (const std::vector<Copy>& each : used)
                copies.push_back(&each[row]);
            const std::size_t before = of_group.size();
            compare(file, copies, of_group);
            odd_rows += of_group.size() > before ? 1 : 0;
        }
        // Where z has no copy, the two may be the ends of something, as `face[0]` and `face[1]` are.
        for (OddLine& odd : of_group)
            odd.likelihood = std::ssize(used) < axes || (axes == 2 && key.second.find("[ 0") != std::string::npos)
                                 ? std::min(odd.likelihood, plausible_slip)
                                 : odd.likelihood;
        if (odd_rows == 1)
            std::ranges::move(of_group, std::back_inserter(lines));
    }
    return lines;
}

} // namespace nanscope
