#include "sim/core/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/row_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

/// Reads the rows of a table as frames: one, or one for each run of equal values in a `frame` or `step` column.
class CsvParser {
public:
    bool operator()(InputStream& stream, ParticleFile* file) {
        const bool is_first = stream.place().offset == 0;
        if (is_first && !find_header(stream))
            return false;
        ParticleFile unwanted;
        RowReader rows(stream, roles_, file ? *file : unwanted);
        std::optional<std::string> frame;
        bool has_rows = false;
        while (stream.next_line()) {
            // Until a decimal point is met, each row is searched for one.
            if (has_points_ && rows.scan(delimiter_) == "" && (!frame || *frame == rows.scanned(frame_column_))) {
                rows.keep();
                continue;
            }
            if (!split_cells(stream.line(), delimiter_))
                stream.refuse_line("a quoted cell does not end on its line");
            if (std::ranges::all_of(cells_, &std::string_view::empty) || stream.line().starts_with('#'))
                continue;
            if (frame_column_ < cells_.size() &&
                (frame ? *frame : frame.emplace(cells_[frame_column_])) != cells_[frame_column_]) {
                stream.go_to(stream.line_place());
                break;
            }
            has_rows = true;
            if (file)
                read_row(stream, rows);
        }
        rows.finish();
        if (file && !frame)
            question_time_column(stream, *file);
        if (file && frame && lower_case(roles_[frame_column_].name) != "frame")
            file->step = parse_integer(*frame);
        return is_first || has_rows;
    }

private:
    /// A time may be that of a frame, or one that each particle has for itself.
    static void question_time_column(const InputStream& stream, ParticleFile& file) {
        const auto time = std::ranges::find_if(file.extras, [](const ExtraColumn& column) {
            return column.name == "t" || lower_case(column.name) == "time";
        });
        if (time == file.extras.end() ||
            std::ranges::adjacent_find(time->numbers, std::not_equal_to()) == time->numbers.end())
            return;
        const std::string advice = fmt::format("if the column {} parts frames, name it frame", in_quotes(time->name));
        if (const auto& ids = file.particles.ids; !ids.empty() && std::ranges::count(ids, ids[0]) > 1)
            throw InputError(fmt::format("the id {} comes more than once; {}", ids[0], advice), {stream.name()});
        file.notes.push_back(fmt::format("{}: all rows are read as one frame; {}", stream.name(), advice));
    }

    /// False where a quote is left open. A blank as the delimiter stands for any number of them.
    bool split_cells(std::string_view line, char delimiter) {
        if (delimiter == ' ') {
            split_words(line, cells_);
            return true;
        }
        cells_.clear();
        unquoted_.clear();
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
            cells_.push_back(is_quoted ? std::string_view(unquoted_).substr(start) : line.substr(at, end - at));
            while (!is_quoted && cells_.back().ends_with(' '))
                cells_.back().remove_suffix(1);
            at = end;
        }
        return true;
    }

    /// Writers put an apostrophe before text that a spreadsheet would take for a formula.
    static std::string_view unguarded(std::string_view cell) {
        return cell.size() > 1 && cell[0] == '\'' && std::string_view("=+-@'#").find(cell[1]) != std::string_view::npos
                   ? cell.substr(1)
                   : cell;
    }

    bool is_header(std::string_view line, char delimiter) {
        roles_.clear();
        if (!split_cells(line.starts_with('#') ? line.substr(1) : line, delimiter) || cells_.size() > most_columns)
            return false;
        for (const std::string_view cell : cells_) {
            // A unit may follow, as in "x (nm)".
            ColumnRole& role =
                roles_.emplace_back(ColumnRole::named(trimmed(cell.substr(0, cell.find_first_of("([/")))));
            role.name = unguarded(cell);
            role.field = cell.empty()                                 ? ColumnRole::Field::Skipped
                         : cell.find("[1]") != std::string_view::npos ? ColumnRole::Field::Extra
                                                                      : role.field;
        }
        const auto has_axis = [&](int axis) {
            return std::ranges::any_of(roles_, [&](const ColumnRole& role) {
                return role.field == ColumnRole::Field::Position && role.axis == axis;
            });
        };
        return has_axis(0) && has_axis(1);
    }

    /// A title may speak of x and y too, so a header is known by the numbers below it.
    bool has_numbers_below(InputStream& stream) {
        const InputStream::Place below = stream.place();
        const auto x = static_cast<std::size_t>(
            std::ranges::find(roles_, ColumnRole::Field::Position, &ColumnRole::field) - roles_.begin());
        bool found = true;
        while (stream.next_line())
            if (split_cells(stream.line(), delimiter_) && !std::ranges::all_of(cells_, &std::string_view::empty)) {
                found = x < cells_.size() &&
                        std::ranges::none_of(cells_,
                                             [](std::string_view cell) {
                                                 return ColumnRole::named(cell).field == ColumnRole::Field::Position &&
                                                        cell != "X" && cell != "Y";
                                             }) &&
                        (cells_[x].empty() || cells_[x].find_first_of("0123456789nNiI#") != std::string_view::npos);
                break;
            }
        stream.go_to(below);
        return found;
    }

    bool find_header(InputStream& stream) {
        int tried = 0;
        for (; tried < 50 && stream.next_filled_line(); ++tried) {
            const std::string line(stream.line());
            for (const char delimiter : {'\t', ';', ',', ' '}) {
                delimiter_ = delimiter;
                if (!is_header(line, delimiter) || !has_numbers_below(stream))
                    continue;
                frame_column_ = SIZE_MAX;
                for (const char* name : {"timestep", "step", "frame"})
                    for (std::size_t column = 0; column < roles_.size(); ++column)
                        frame_column_ = lower_case(roles_[column].name) == name ? column : frame_column_;
                if (frame_column_ < roles_.size())
                    roles_[frame_column_].field = ColumnRole::Field::Skipped;
                return true;
            }
        }
        if (tried > 0)
            throw InputError(
                "no row among the first 50 is a header that names the columns x and y, with numbers below it",
                {stream.name()});
        return false;
    }

    void read_row(const InputStream& stream, RowReader& rows) {
        while (cells_.size() > roles_.size() && cells_.back().empty())
            cells_.pop_back();
        if (cells_.size() > roles_.size() && delimiter_ == ',')
            throw stream.error(fmt::format("this row has {} cells under {} headings; with decimal commas, cells must "
                                           "be quoted or parted by semicolons",
                                           cells_.size(), roles_.size()));
        repointed_.clear();
        repointed_.reserve(stream.line().size());
        for (std::size_t column = 0; column < std::min(cells_.size(), roles_.size()); ++column) {
            std::string_view& cell = cells_[column] = unguarded(cells_[column]);
            const ColumnRole::Field field = roles_[column].field;
            if (field == ColumnRole::Field::Species || field == ColumnRole::Field::Skipped)
                continue;
            has_points_ =
                has_points_ || (field != ColumnRole::Field::Extra && cell.find('.') != std::string_view::npos &&
                                cell.find('#') == std::string_view::npos);
            if ((delimiter_ != ',' || !unquoted_.empty()) && cell.find(',') != std::string_view::npos) {
                const std::size_t start = repointed_.size();
                std::ranges::replace_copy(cell, std::back_inserter(repointed_), ',', '.');
                const std::string_view number = std::string_view(repointed_).substr(start);
                has_commas_ |= field != ColumnRole::Field::Extra;
                cell = parse_printed_number(number) ? number : cell;
            }
            if (has_points_ && has_commas_)
                throw stream.error("the numbers have both points and commas, so it is unclear which marks decimals and "
                                   "which thousands");
        }
        rows.read(cells_);
    }

    char delimiter_ = ',';
    std::vector<ColumnRole> roles_;
    std::size_t frame_column_ = SIZE_MAX;
    bool has_points_ = false, has_commas_ = false;
    Words cells_;
    std::string unquoted_, repointed_; ///< what cells point into, where the line will not do
};

} // namespace

FrameParser csv_parser() {
    return CsvParser();
}

} // namespace nanscope
