#include "sim/formats/bare_table.h"

#include "sim/base/text.h"
#include "sim/formats/column_role.h"
#include "sim/formats/table_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

/// A line, as one delimiter parts it.
struct BareRow {
    char delimiter = ' ';
    Texts cells;
    std::vector<bool> is_word; ///< neither a number nor the mark of a missing one
    std::ptrdiff_t numbers = 0;

    BareRow(std::string_view line, char parted_by) : delimiter(parted_by) {
        TableCells parts;
        if (!parts.split(line, delimiter) || parts.words.size() > most_columns)
            return;
        for (const std::string_view cell : parts.words) {
            const bool is_number = number_in_cell(cell).has_value();
            cells.emplace_back(cell);
            is_word.push_back(!is_number && !marks_a_missing_number(cell));
            numbers += is_number ? 1 : 0;
        }
    }

    std::ptrdiff_t words() const { return std::ranges::count(is_word, true); }

    /// A row with a word where a number should be is still one of the table, and is refused as such.
    bool is_like(const BareRow& other) const {
        return is_word == other.is_word ||
               (cells.size() == other.cells.size() && numbers > words() && other.numbers > other.words());
    }

    /// pandas numbers the columns of a frame without names, after an empty cell above its index.
    bool numbers_the_columns(const BareRow& next) const {
        const std::size_t first = cells[0].empty() ? 1 : 0;
        for (std::size_t column = first; column < cells.size(); ++column)
            if (cells[column] != std::to_string(column - first))
                return false;
        const auto has_point = [](const std::string& cell) { return cell.find('.') != std::string::npos; };
        return delimiter != ' ' && (first > 0 || std::ranges::all_of(next.cells, has_point));
    }
};

/// By the delimiter that leaves the fewest words among at least two numbers.
std::optional<BareRow> row_of_numbers(std::string_view line) {
    std::optional<BareRow> best;
    for (const char delimiter : table_delimiters)
        if (BareRow row(line, delimiter); row.numbers >= 2 && (!best || row.words() < best->words()))
            best = std::move(row);
    return best;
}

bool next_table_line(InputStream& stream) {
    while (stream.next_filled_line())
        if (!is_table_comment(stream.line()) && stream.line().find_first_not_of(",; \t\r") != std::string_view::npos)
            return true;
    return false;
}

/// A delimiter may end each line. But so does a last column whose first values are missing.
bool is_last_cell_always_empty(InputStream& stream, const BareTable& table) {
    TableCells cells;
    stream.go_to(table.first_row);
    for (std::size_t row = 0; row < surveyed_rows && next_table_line(stream); ++row)
        if (cells.split(stream.line(), table.delimiter) && !cells[table.width - 1].empty())
            return false;
    return true;
}

} // namespace

BareTable find_bare_table(InputStream& stream) {
    Texts above;
    for (stream.go_to({}); std::ssize(above) < most_lines_above_table && next_table_line(stream);) {
        const std::string line(stream.line());
        const InputStream::Place start = stream.line_place(), below = stream.place();
        const Location where = stream.where();
        const std::optional<BareRow> row = row_of_numbers(line);
        // A title or a count of particles has numbers too, but the next line is not like it.
        const std::optional<BareRow> next =
            row && next_table_line(stream) ? std::optional(BareRow(stream.line(), row->delimiter)) : row;
        stream.go_to(below);
        if (!row || !next || !row->is_like(*next) || row->numbers_the_columns(*next)) {
            above.push_back(line);
            continue;
        }
        BareTable table{start, where, row->delimiter, row->cells.size()};
        table.ends_empty = is_last_cell_always_empty(stream, table);
        table.width -= table.ends_empty ? 1 : 0;
        const BareRow heading(above.empty() ? "" : above.back(), row->delimiter);
        const bool has_index = heading.cells.size() == table.width && heading.cells[0].empty();
        const bool has_names = heading.cells.size() >= table.width && heading.numbers == 0 && heading.words() > 1;
        if (has_names) {
            table.header = above.back();
            above.pop_back();
        } else if (row->words() == 0 || next->words() == 0) {
            table.guess = guessed_columns(table.width - (has_index ? 1 : 0));
            if (has_index && !table.guess.empty())
                table.guess.emplace(table.guess.begin(), skipped_column);
        }
        for (const std::string& title : above)
            table.heading_shapes.push_back(shape_of_line(title));
        if (!above.empty())
            table.notes.push_back(fmt::format("{}: ignoring {} above the table, from {} on", stream.name(),
                                              counted(std::ssize(above), "line"), in_quotes(above[0])));
        return table;
    }
    if (above.empty())
        throw TruncatedFile("the file is empty, or has only comments", {stream.name()});
    throw InputError("this is no table: among its first 50 lines is neither a header that names the columns x and y, "
                     "nor a row of numbers with another like it below",
                     {stream.name()});
}

} // namespace nanscope
