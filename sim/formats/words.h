#pragma once

#include "sim/formats/input_stream.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace nanscope {

using Words = std::vector<std::string_view>;

/// Splits at blanks and tabs, into a list that is used again for each row.
void split_words(std::string_view line, Words& words);

/// A number as programs print it, with any spelling of NaN and Inf.
std::optional<double> parse_printed_number(std::string_view word);

/// What programs write where a number is missing or does not fit its place: nothing at all, NA, null, asterisks.
bool marks_a_missing_number(std::string_view word);

/// The number in a word of the stream's current line.
double number_in(const InputStream& stream, std::string_view word);
/// Likewise a whole number from 0 to `most`, which is called `what`.
std::int64_t count_in(const InputStream& stream, std::string_view word, std::string_view what, std::int64_t most);

/// Moves numbers from the start of a text to a list, until that has `count` or the text ends. Any blanks and line
/// breaks part them. Returns the word that it has stopped at if that is no number, and else nothing.
std::string_view scan_numbers(std::string_view& text, std::uint64_t count, Numbers& numbers);

struct RowCell {
    bool is_text = false;
    std::string_view word;
    double number = 0;
};

/// Fills the cells in one pass, and returns what follows them. It gives up on anything odd: a missing cell, a quote, a
/// comment, a rare spelling of a number. A blank as the delimiter stands for any number of blanks and tabs.
std::optional<std::string_view> scan_plain_cells(std::string_view line, char delimiter, std::span<RowCell> cells);

/// In columns of a fixed width, as Fortran prints them, a minus or the asterisks of an overflow may touch the field
/// before. Parts such words, and gives none unless that makes them `count`.
Words part_touching_fields(const Words& words, std::size_t count);

} // namespace nanscope
