#include "sim/diagnose/text/phrases.h"

#include "sim/user/frontend/tokens.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <set>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// Deeper brackets are not looked into, which bounds the recursion.
constexpr std::size_t deepest_split = 200;

bool is_name(std::string_view text) {
    return std::isalpha(static_cast<unsigned char>(text[0])) != 0 || text[0] == '_';
}

/// The letter whose exchange gives the most other names of the source.
void find_axis_in_name(Word& word, const std::set<std::string_view>& names) {
    int most = 1;
    for (std::size_t letter = 0; letter < word.text.size(); ++letter) {
        const Word reading{word.text, std::tolower(static_cast<unsigned char>(word.text[letter])) - 'x', letter};
        int kin = 0;
        for (int axis = 0; axis < 3 && reading.axis >= 0 && reading.axis < 3; ++axis)
            kin += names.contains(reading.along(axis)) ? 1 : 0;
        if (kin > most) {
            most = kin;
            word = reading;
        }
    }
}

bool sounds_like_a_row(std::string_view name) {
    return std::ranges::any_of(std::array{"grid", "Grid", "GRID", "ells", "ELLS", "num", "dim", "Dim"},
                               [&](const char* part) { return name.find(part) != std::string_view::npos; });
}

/// As y and iy do. Either may follow the length of its row, as in `[8 * y + x]`.
bool sounds_like_a_coordinate(std::string_view name) {
    return name.size() == 1 || (name.size() == 2 && name.find_first_of("cijk") == 0);
}

int depth_change(const Word& word) {
    return word.text == "(" || word.text == "[" ? 1 : word.text == ")" || word.text == "]" ? -1 : 0;
}

class PhraseFinder {
public:
    std::vector<Phrase> find(Words words) {
        std::size_t start = 0, function = 0;
        for (int blocks = 0, brackets = 0; const Word& word : words) {
            const auto at = static_cast<std::size_t>(&word - words.data());
            const Words before = words.subspan(start, at - start);
            brackets = word.text == "{" || word.text == "}" ? 0 : brackets + depth_change(word);
            const bool ends_head =
                word.text == ")" &&
                std::ranges::any_of(before.first(std::min<std::size_t>(2, at - start)), [](const Word& first) {
                    return first.text == "if" || first.text == "for" || first.text == "while";
                });
            if (brackets != 0 || !(ends_head || word.text == ";" || word.text == "{" || word.text == "}"))
                continue;
            if (blocks > 0)
                add({without_type(words.subspan(start, before.size() + (ends_head ? 1 : 0))), function,
                     word.text == ";"},
                    0);
            if (word.text == "{" && blocks++ == 0)
                function = ++scopes_;
            blocks -= word.text == "}" && blocks > 0 ? 1 : 0;
            start = at + 1;
        }
        return std::move(phrases_);
    }

private:
    void add(const Phrase& phrase, std::size_t depth) {
        if (depth > deepest_split || std::ranges::all_of(phrase.words, [](const Word& word) { return word.axis < 0; }))
            return;
        phrases_.push_back(phrase);
        split(phrase.words, depth + 1);
    }

    /// At the operators that bind least, or else into what its brackets hold.
    void split(Words words, std::size_t depth) {
        static const std::array<std::set<std::string_view>, 5> levels{
            {{",", ";"}, {"=", "+=", "-=", "*=", "/="}, {"||", "&&"}, {"+", "-"}, {"*"}}};
        for (const std::set<std::string_view>& operators : levels) {
            std::vector<std::size_t> ends;
            for (int brackets = 0, at = 0; const Word& word : words) {
                brackets += depth_change(word);
                if (at++ > 0 && brackets == 0 && operators.contains(word.text))
                    ends.push_back(static_cast<std::size_t>(at - 1));
            }
            if (ends.empty())
                continue;
            ends.push_back(words.size());
            const std::size_t scope = ++scopes_;
            for (std::size_t start = 0; const std::size_t end : ends) {
                add({without_type(words.subspan(start, end - start)), scope}, depth);
                start = end + 1;
            }
            return;
        }
        std::size_t start = 0;
        for (int brackets = 0; const Word& word : words) {
            const auto at = static_cast<std::size_t>(&word - words.data());
            brackets += depth_change(word);
            if (depth_change(word) > 0 && brackets == 1)
                start = at + 1;
            else if (depth_change(word) < 0 && brackets == 0 && depth <= deepest_split)
                split(words.subspan(start, at - start), depth + 1);
        }
    }

    std::vector<Phrase> phrases_;
    std::size_t scopes_ = 0;
};

} // namespace

std::string Word::along(int other) const {
    if (is_a_subscript)
        return std::string(text.substr(0, letter)) + (other == 0 ? "" : " + " + std::to_string(other));
    std::string result(text);
    if (axis >= 0)
        result[letter] = static_cast<char>(result[letter] + other - axis);
    return result;
}

std::string_view Phrase::text() const {
    return {words.front().text.begin(), words.back().text.end()};
}

bool has_word(Words words, std::string_view text) {
    return std::ranges::count(words, text, &Word::text) > 0;
}

bool ends_an_operand(const Word& word) {
    return std::isalnum(static_cast<unsigned char>(word.text.back())) != 0 || word.text == ")" || word.text == "]";
}

std::vector<Word> words_of(std::string_view source) {
    const std::vector<std::string_view> lexemes = lexemes_of(source);
    // The positions may be called x beside a member y.
    std::set<std::string_view> names, members;
    const auto is_a_member = [&](std::size_t at) {
        return at > 0 && (lexemes[at - 1] == "." || lexemes[at - 1] == "->");
    };
    for (std::size_t at = 0; at < lexemes.size(); ++at)
        (is_a_member(at) ? members : names).insert(lexemes[at]);
    int subscripts = 0;
    std::vector<Word> words;
    for (std::size_t at = 0; at < lexemes.size(); ++at) {
        // The lexer gives shifts, and some operators that assign, in pieces.
        static const std::set<std::string_view> first_pieces{"<", ">", ">>", "^", "|", "&", "%"};
        if (!words.empty() && first_pieces.contains(words.back().text) &&
            words.back().text.end() == lexemes[at].begin() &&
            (lexemes[at].ends_with('=') ||
             (lexemes[at] == words.back().text && lexemes[at].find_first_of("<>") == 0))) {
            words.back().text = {words.back().text.begin(), lexemes[at].end()};
            continue;
        }
        Word& word = words.emplace_back(Word{lexemes[at]});
        subscripts = word.text == "["   ? subscripts + 1
                     : word.text == "]" ? subscripts - 1
                     : word.text == ";" ? 0
                                        : subscripts;
        const auto is_between = [&](std::string_view before, std::string_view after) {
            return at > 0 && lexemes[at - 1] == before &&
                   (after.empty() || (at + 1 < lexemes.size() && lexemes[at + 1] == after));
        };
        const auto read_as = [&](const std::array<std::string_view, 3>& axes) {
            if (const auto axis = std::ranges::find(axes, word.text); axis != axes.end())
                word = {word.text, static_cast<int>(axis - axes.begin()), word.text.size() - 1};
        };
        if (at > 1 && (lexemes[at - 2].ends_with("Idx") || lexemes[at - 2].ends_with("Dim")) && is_between(".", ""))
            continue; // CUDA's launches mostly have one axis
        if (is_a_member(at)) {
            read_as({"x", "y", "z"});
            read_as({"s0", "s1", "s2"});
        } else if (is_between("[", "]") && !(at + 2 < lexemes.size() && lexemes[at + 2] == ".")) {
            read_as({"0", "1", "2"});
        }
        // The length of a row, as in `[row * NX + column]`, is the same for the code of every axis.
        const bool is_a_stride = is_between("*", "") && !sounds_like_a_coordinate(word.text) &&
                                 (subscripts > 0 || sounds_like_a_row(word.text));
        const bool is_a_swizzle = is_a_member(at) && word.text.find_first_not_of("xyzw") == std::string_view::npos;
        if (word.axis < 0 && is_name(word.text) && !is_a_stride && !is_a_swizzle)
            find_axis_in_name(word, is_a_member(at) ? members : names);
    }
    return words;
}

std::vector<Word> with_flat_subscripts(Words words) {
    const auto text_at = [&](std::size_t at) { return at < words.size() ? words[at].text : ""; };
    const auto is_a_stride = [](std::string_view text) { return text == "2" || text == "3" || text == "4"; };
    const auto is_a_product = [&](std::size_t at) {
        return text_at(at + 1) == "*" && (is_a_stride(text_at(at)) || is_a_stride(text_at(at + 2)));
    };
    std::set<std::string_view> bases;
    for (std::size_t at = 0; at < words.size(); ++at)
        if (text_at(at + 1) == "=" && is_a_product(at + 2) && (text_at(at + 5) == ";" || text_at(at + 5) == ","))
            bases.insert(words[at].text);
    std::vector<Word> merged;
    for (std::size_t at = 0; at < words.size(); ++at) {
        merged.push_back(words[at]);
        const std::size_t stem_end = at + (is_a_product(at + 1) ? 3 : 1);
        if (words[at].text != "[" || !(stem_end > at + 1 || bases.contains(text_at(stem_end))))
            continue;
        const std::string_view offset = text_at(stem_end + 1) == "+" ? text_at(stem_end + 2) : "";
        const std::size_t last = stem_end + (offset.empty() ? 0 : 2);
        if (text_at(last + 1) != "]" || !(offset.empty() || offset == "0" || offset == "1" || offset == "2"))
            continue;
        merged.push_back({Phrase{words.subspan(at + 1, last - at)}.text(), offset.empty() ? 0 : offset[0] - '0',
                          Phrase{words.subspan(at + 1, stem_end - at)}.text().size(), true});
        at = last;
    }
    return merged;
}

std::string family_of(std::span<const Word> words, std::size_t at) {
    std::string family = words[at].along(0);
    int depth = at > 0 && words[at - 1].text == "[" ? 1 : 0;
    for (bool goes_on = at > 0 && (depth > 0 || words[at - 1].text == "." || words[at - 1].text == "->");
         goes_on && at-- > 0;) {
        const std::string_view text = words[at].text;
        depth += text == "]" ? 1 : text == "[" ? -1 : 0;
        family.insert(0, words[at].along(0));
        goes_on = depth > 0 || text == "." || text == "->" || text == "[";
    }
    return family;
}

Words without_type(Words words) {
    while (words.size() > 1 && is_name(words[0].text) && is_name(words[1].text))
        words = words.subspan(1);
    return words;
}

std::vector<Phrase> phrases_of(std::span<const Word> words) {
    return PhraseFinder().find(words);
}

} // namespace nanscope
