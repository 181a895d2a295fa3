#pragma once

#include "sim/formats/words.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace nanscope {

/// In the order in which they are tried.
inline constexpr std::array table_delimiters{'\t', ';', ',', ' '};
inline constexpr int most_lines_above_table = 50;
/// So many are looked at to find out how a table is laid out.
inline constexpr std::size_t surveyed_rows = 1000;

/// The cells of one line of a table. They last until the line changes or the next is split.
class TableCells {
public:
    /// False where a quote is left open. A blank as the delimiter stands for any number of them.
    bool split(std::string_view line, char delimiter);
    bool are_empty() const;
    bool has_quotes() const { return !unquoted_.empty(); }
    /// Empty beyond the last.
    std::string_view operator[](std::size_t column) const { return column < words.size() ? words[column] : ""; }

    Words words;

private:
    std::string unquoted_; ///< what quoted cells point into
};

/// Writers put an apostrophe before text that a spreadsheet would take for a formula.
std::string_view unguarded_cell(std::string_view cell);

/// With a decimal point or comma. This is for looking at a table, and too slow for reading it.
std::optional<double> number_in_cell(std::string_view cell);

/// The line's words, with all its numbers made alike. "t=0.5, n=27" and "t=1, n=26" have one shape.
std::string shape_of_line(std::string_view line);

/// It starts with #, though not as a spreadsheet's #NUM! does.
bool is_table_comment(std::string_view line);

} // namespace nanscope
