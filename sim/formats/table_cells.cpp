#include "sim/formats/table_cells.h"

#include "sim/base/text.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

namespace nanscope {

bool TableCells::split(std::string_view line, char delimiter) {
    unquoted_.clear();
    if (delimiter == ' ') {
        split_words(line, words);
        return true;
    }
    words.clear();
    unquoted_.reserve(line.size());
    for (std::size_t at = 0; at <= line.size(); ++at) {
        while (at < line.size() && line[at] == ' ')
            ++at;
        const std::size_t start = unquoted_.size();
        const bool is_quoted = at < line.size() && line[at] == '"';
        for (at += is_quoted ? 1 : 0;
             is_quoted && (at == line.size() || line[at] != '"' || line.substr(at++, 2) == "\"\""); ++at) {
            if (at == line.size())
                return false;
            unquoted_ += line[at];
        }
        const std::size_t end = std::min(line.find(delimiter, at), line.size());
        words.push_back(is_quoted ? std::string_view(unquoted_).substr(start) : line.substr(at, end - at));
        while (!is_quoted && words.back().ends_with(' '))
            words.back().remove_suffix(1);
        at = end;
    }
    return true;
}

bool TableCells::are_empty() const {
    return std::ranges::all_of(words, &std::string_view::empty);
}

std::string_view unguarded_cell(std::string_view cell) {
    return cell.size() > 1 && cell[0] == '\'' && std::string_view("=+-@'#").find(cell[1]) != std::string_view::npos
               ? cell.substr(1)
               : cell;
}

std::optional<double> number_in_cell(std::string_view cell) {
    std::string text(unguarded_cell(cell));
    std::ranges::replace(text, ',', '.');
    return cell.ends_with(',') ? std::nullopt : parse_printed_number(text);
}

std::string shape_of_line(std::string_view line) {
    std::string shape;
    for (const std::string_view word : split(line, " \t\r,;:="))
        shape.append(parse_printed_number(word) ? "0" : word) += ' ';
    return shape;
}

bool is_table_comment(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('#') && !parse_printed_number(line.substr(0, line.find_first_of(",; \t")));
}

} // namespace nanscope
