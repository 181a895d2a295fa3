#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// A name, a number or an operator in a kernel's text.
struct Word {
    std::string_view text;
    /// 0 to 2 for the x of `p.x`, for `dx` where there is a `dy` too, and for the 0 of `r[0]`. Otherwise -1.
    int axis = -1;
    std::size_t letter = 0;      ///< where in the text the axis stands
    bool is_a_subscript = false; ///< such as `3 * i + 1`, of which `letter` is the length without the offset

    /// The same word for another axis.
    std::string along(int other) const;
};

/// A statement, the head of a loop or a test, or one of the terms, factors or arguments within those.
struct Phrase {
    std::span<const Word> words; ///< without the type that a declaration starts with
    /// Phrases are compared within this: the statements of a function share one, and so do the terms of a sum.
    std::size_t scope = 0;
    bool is_statement = false; ///< a semicolon follows

    /// As it stands in the source.
    std::string_view text() const;
};

bool has_word(std::span<const Word> words, std::string_view text);
/// A sign after such a word joins two terms.
bool ends_an_operand(const Word& word);

/// These are views of the source.
std::vector<Word> words_of(std::string_view source);
/// The same, but a subscript of a flat array, such as `3 * i + 1`, is one word with an axis.
std::vector<Word> with_flat_subscripts(std::span<const Word> words);
/// "pos[j].x" for the y of `pos[j].y`.
std::string family_of(std::span<const Word> words, std::size_t at);
/// The `dx = 1` of `const float dx = 1`.
std::span<const Word> without_type(std::span<const Word> words);
/// In the order of the text within each scope. Only brackets and operators are parsed, so any dialect will do.
std::vector<Phrase> phrases_of(std::span<const Word> words);

} // namespace nanscope
