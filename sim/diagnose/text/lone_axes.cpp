#include "sim/diagnose/text/axis_counts.h"

#include <algorithm>
#include <array>
#include <optional>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// Among words that keep to one axis.
struct LoneWord {
    const Word* word;
    std::vector<const Word*> others;

    int usual() const { return others[0]->axis; }
};

std::optional<LoneWord> lone_word_in(Words words) {
    std::array<std::vector<const Word*>, 3> by_axis;
    for (const Word& word : words)
        if (word.axis >= 0)
            by_axis.at(static_cast<std::size_t>(word.axis)).push_back(&word);
    std::ranges::sort(by_axis, {}, [](const std::vector<const Word*>& each) { return each.size(); });
    if (!by_axis[0].empty() || by_axis[1].size() != 1 || by_axis[2].size() < 2)
        return std::nullopt;
    return LoneWord{by_axis[1][0], by_axis[2]};
}

Words words_from(const FunctionText& function, std::size_t first, std::size_t end) {
    const Words last = function.statements[end - 1].words;
    return {function.statements[first].words.data(), last.data() + last.size()};
}

/// With the name before it, if it is a member.
OddLine made_usual(const SourceFile& file, Words around, const LoneWord& lone, double likelihood) {
    const bool is_a_member = lone.word - around.data() > 1 && lone.word[-1].text == "." && lone.word[-2].text != "]";
    return with_axis(file, Phrase{{lone.word - (is_a_member ? 2 : 0), lone.word + 1}}.text(), *lone.word, lone.usual(),
                     likelihood);
}

/// As in `d.x -= box.y * rint(d.x / box.x)`, beside a line that is like it and keeps to its axis.
bool has_a_pure_copy(const FunctionText& function, Words words, int axis) {
    const auto as_for_x = [](const Word& word) { return word.along(0); };
    return std::ranges::any_of(function.statements, [&](const Statement& other) {
        const auto first = std::ranges::find_if(other.words, [](const Word& word) { return word.axis >= 0; });
        return std::ranges::equal(other.words, words, {}, as_for_x, as_for_x) && first != other.words.end() &&
               first->axis != axis && std::ranges::all_of(other.words, [&](const Word& word) {
                   return word.axis < 0 || word.axis == first->axis;
               });
    });
}

/// As `box.x` is, where the box is a cube.
bool is_always_along_x(const FunctionText& function, Words home, const Word& word) {
    const std::string family = family_of(home, static_cast<std::size_t>(&word - home.data()));
    const Words words = words_from(function, 0, function.statements.size());
    for (std::size_t at = 0; at < words.size(); ++at)
        if (words[at].axis > 0 && family_of(words, at) == family)
            return false;
    return true;
}

/// A wall tests, moves and turns along one axis. Along another it only rubs, and so takes that lane twice or scales it.
void look_at_wall(const SourceFile& file, const FunctionText& function, std::size_t number,
                  std::vector<OddLine>& lines) {
    const Statement& test = function.statements[number];
    if (!test.mentions("if") || test.end == number + 1 || test.end > number + 5 ||
        std::ranges::count_if(test.words, [](const Word& word) { return word.axis >= 0; }) != 1)
        return;
    const Words words = words_from(function, number, test.end);
    if (const std::optional<LoneWord> lone = lone_word_in(words);
        lone && (lone->word == &words.back() || lone->word[1].text != "*="))
        lines.push_back(made_usual(file, words, *lone, likely_slip));
}

/// A floor, and the gravity towards it, single out y or z. A wind or a belt along x is meant.
void look_at_upright(const SourceFile& file, const FunctionText& function, std::vector<OddLine>& lines) {
    const Words words = words_from(function, 0, function.statements.size());
    const std::optional<LoneWord> lone = lone_word_in(words);
    const auto owner_of = [&](const Word* word) {
        return family_of(words, static_cast<std::size_t>(word - words.data()));
    };
    // The lanes of one vector may be random numbers, and no directions.
    if (lone && lone->usual() > 0 &&
        (lone->others.size() > 2 ||
         std::ranges::any_of(lone->others, [&](const Word* other) { return owner_of(other) != owner_of(lone->word); })))
        lines.push_back(made_usual(file, words, *lone, lone->word->axis == 0 ? possible_slip : likely_slip));
}

} // namespace

std::vector<OddLine> lone_axes(const SourceFile& file, const FunctionText& function) {
    std::vector<OddLine> lines;
    for (std::size_t number = 0; number < function.statements.size(); ++number) {
        const Words words = function.statements[number].words;
        if (const std::optional<LoneWord> lone = lone_word_in(words);
            lone && has_a_pure_copy(function, words, lone->usual()) && !is_always_along_x(function, words, *lone->word))
            lines.push_back(
                with_axis(file, Phrase{without_type(words)}.text(), *lone->word, lone->usual(), likely_slip));
        look_at_wall(file, function, number, lines);
    }
    look_at_upright(file, function, lines);
    return lines;
}

} // namespace nanscope
