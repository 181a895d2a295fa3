#include "sim/formats/table_layout.h"

#include "sim/base/text.h"
#include "sim/formats/bare_table.h"
#include "sim/formats/table_cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace nanscope {

namespace {

/// How a column that may tell frames apart runs down the first rows.
struct FrameColumnCourse {
    std::size_t rows = 0;
    std::size_t runs = 0; ///< of equal values
    bool ascends = true;
    bool returns = false; ///< to a value that it has left
    bool repeats_id = false;
    bool repeats_id_in_frame = false;
};

class TableSurvey {
public:
    explicit TableSurvey(InputStream& stream) : stream_(stream) {}

    TableLayout run(const Texts& columns) {
        if (!columns.empty() || !find_header())
            name_bare_rows(columns);
        layout_.id_column = column_where([](const ColumnRole& role) { return role.field == ColumnRole::Field::Id; });
        if (layout_.id_column == TableLayout::no_column)
            find_ids_by_a_looser_name();
        mark_numeric_extras();
        find_frame_column();
        if (layout_.frame_column == TableLayout::no_column)
            find_frames_by_time_or_ids();
        return layout_;
    }

    const TableLayout& layout() const { return layout_; }

    bool find_header() {
        stream_.go_to({});
        for (int tried = 0; tried < most_lines_above_table && stream_.next_filled_line(); ++tried) {
            layout_.header = stream_.line();
            const InputStream::Place below = layout_.first_row = stream_.place();
            for (const char delimiter : table_delimiters) {
                layout_.delimiter = delimiter;
                if (take_names(layout_.header, delimiter) && has_numbers_below())
                    return true;
                stream_.go_to(below);
            }
            layout_.heading_shapes.push_back(shape_of_line(layout_.header));
        }
        return false;
    }

private:
    template <class Test>
    std::size_t column_where(const Test& test) const {
        const auto found = std::ranges::find_if(layout_.roles, test);
        return found == layout_.roles.end() ? TableLayout::no_column
                                            : static_cast<std::size_t>(found - layout_.roles.begin());
    }

    /// Splits the next line that holds something and is no comment.
    bool next_row() {
        while (stream_.next_filled_line())
            if (!is_table_comment(stream_.line()) && cells_.split(stream_.line(), layout_.delimiter) &&
                !cells_.are_empty() && !layout_.is_frame_heading(stream_.line(), cells_.words))
                return true;
        return false;
    }

    /// Takes the line's cells for the columns' names, and says whether x and y are among them.
    bool take_names(std::string_view line, char delimiter) {
        std::vector<ColumnRole>& roles = layout_.roles;
        roles.clear();
        if (!cells_.split(line.starts_with('#') ? line.substr(1) : line, delimiter) ||
            cells_.words.size() > most_columns)
            return false;
        for (const std::string_view cell : cells_.words) {
            // A unit may follow, as in "x (nm)".
            ColumnRole role = ColumnRole::named(trimmed(cell.substr(0, cell.find_first_of("([/"))));
            role.name = unguarded_cell(cell);
            if (cell.find("[1]") != std::string_view::npos)
                role.field = ColumnRole::Field::Extra;
            // pandas and R number the rows in a first column without a name.
            if (cell.empty())
                role = roles.empty() ? ColumnRole{ColumnRole::Field::Skipped} : ColumnRole::unnamed(roles.size());
            roles.push_back(role);
        }
        settle_rival_roles(roles);
        return has_position_axis(roles, 0) && has_position_axis(roles, 1);
    }

    bool holds_coordinates() const {
        return cells_.words.size() == layout_.roles.size() && number_in_cell(cells_[layout_.position_column(0)]) &&
               number_in_cell(cells_[layout_.position_column(1)]);
    }

    bool names_a_coordinate() const {
        // X and Y may be species.
        return std::ranges::any_of(cells_.words, [](std::string_view cell) {
            return ColumnRole::named(cell).field == ColumnRole::Field::Position && cell != "X" && cell != "Y";
        });
    }

    bool may_be_units() const {
        return cells_.words.size() == layout_.roles.size() && !names_a_coordinate() &&
               !marks_a_missing_number(cells_[layout_.position_column(0)]) &&
               std::ranges::none_of(cells_.words,
                                    [](std::string_view cell) { return number_in_cell(cell).has_value(); });
    }

    /// A title may speak of x and y too, so a header is known by the numbers below it.
    bool has_numbers_below() {
        if (!next_row() || holds_coordinates())
            return true;
        const std::string row(stream_.line());
        if (may_be_units()) {
            const InputStream::Place below_units = stream_.place();
            if (next_row() && holds_coordinates()) {
                layout_.first_row = below_units;
                layout_.notes.push_back(fmt::format("{}: the row {} is taken for units, and nothing is converted",
                                                    stream_.name(), in_quotes(row)));
                return true;
            }
        }
        // NumPy's savetxt writes the header as it is given, whatever parts the cells.
        for (const char delimiter : table_delimiters)
            if (cells_.split(row, delimiter) && holds_coordinates()) {
                layout_.delimiter = delimiter;
                return true;
            }
        // A row that is merely faulty is better refused with its own cause.
        const std::size_t x = layout_.position_column(0);
        return cells_.split(row, layout_.delimiter) && x < cells_.words.size() && !names_a_coordinate() &&
               (marks_a_missing_number(cells_[x]) ||
                cells_[x].find_first_of("0123456789nNiI#") != std::string_view::npos);
    }

    void name_bare_rows(const Texts& columns) {
        const BareTable table = find_bare_table(stream_);
        const Texts names = columns.empty() ? table.guess : columns;
        if (names.size() != table.width && !(table.ends_empty && names.size() == table.width + 1))
            throw InputError(columns_complaint(columns, table.width), table.where);
        layout_ = {.header = table.header,
                   .first_row = table.first_row,
                   .delimiter = table.delimiter,
                   .roles = roles_of_given_columns(names, stream_.name()),
                   .heading_shapes = table.heading_shapes,
                   .notes = table.notes};
        if (columns.empty())
            layout_.notes.push_back(note_on_guessed_columns(names, stream_.name()));
    }

    /// Such a column may also hold each particle's kind, or the body that it belongs to. So it must count like ids:
    /// by whole numbers, which differ until the first comes again.
    void find_ids_by_a_looser_name() {
        const std::size_t column = column_where([](const ColumnRole& role) {
            const std::string name = lower_case(role.name);
            return name == "particle" || name == "atom" || name == "body" || name == "agent" || name == "tag";
        });
        if (column == TableLayout::no_column)
            return;
        std::set<std::int64_t> ids;
        std::optional<std::int64_t> first;
        for (stream_.go_to(layout_.first_row); ids.size() < surveyed_rows && next_row();) {
            const std::optional<std::int64_t> id = parse_integer(cells_[column]);
            if (stream_.line() == layout_.header || (id == first && ids.size() > 2))
                break;
            if (!id || *id < 0 || !ids.insert(*id).second)
                return;
            first = first.value_or(*id);
        }
        layout_.id_column = column;
        layout_.roles[column].field = ColumnRole::Field::Id;
        layout_.notes.push_back(fmt::format("{}: the column {} is taken for the ids; give it another name if it is not",
                                            stream_.name(), in_quotes(layout_.roles[column].name)));
    }

    /// Such a column stays numeric in a later frame that has only empty cells in it.
    void mark_numeric_extras() {
        stream_.go_to(layout_.first_row);
        if (!next_row())
            return;
        for (std::size_t column = 0; column < layout_.roles.size(); ++column)
            if (number_in_cell(cells_[column]))
                layout_.roles[column].is_text = false;
    }

    /// Sorted by particle, a table returns to its first frame only after all of one particle's rows, however many.
    /// So the survey goes on for as long as nearly each row has a value of its own.
    FrameColumnCourse follow(std::size_t column) {
        FrameColumnCourse course;
        std::set<std::string> values, ids;
        std::set<std::pair<std::string, std::string>> ids_in_frames;
        std::string last;
        stream_.go_to(layout_.first_row);
        while ((course.rows < surveyed_rows || (!course.returns && course.rows < 2 * course.runs)) && next_row()) {
            if (stream_.line() == layout_.header)
                continue;
            const std::optional<double> number = number_in_cell(cells_[column]);
            const std::string value = number ? fmt::format("{}", *number) : std::string(cells_[column]);
            const std::string id(cells_[layout_.id_column]);
            if (course.rows == 0 || value != last) {
                ++course.runs;
                course.returns |= values.contains(value);
                course.ascends &= course.rows == 0 || number > number_in_cell(last);
            }
            course.repeats_id |= ids.contains(id);
            course.repeats_id_in_frame |= ids_in_frames.contains({id, value});
            last = value;
            if (course.rows++ >= surveyed_rows)
                continue;
            values.insert(value);
            if (layout_.id_column != TableLayout::no_column) {
                ids.insert(id);
                ids_in_frames.emplace(id, value);
            }
        }
        return course;
    }

    void find_frame_column() {
        // The first three always count frames. An `iter` may also be each particle's own count of a solver's rounds.
        static constexpr std::array names{"frame",     "step", "timestep", "frameid", "frameindex", "framenumber",
                                          "iteration", "iter", "istep",    "nstep",   "snapshot",   "cycle"};
        for (std::size_t rank = 0; rank < names.size(); ++rank) {
            const std::size_t column = column_where([&](const ColumnRole& role) {
                std::string plain = lower_case(role.name);
                std::erase_if(plain, [](char c) { return c == '_' || c == ' '; });
                return plain == names[rank];
            });
            if (column == TableLayout::no_column)
                continue;
            const FrameColumnCourse course = follow(column);
            const bool has_ids = layout_.id_column != TableLayout::no_column;
            // Its first frame may be longer than the survey.
            const bool looks_like_frames = course.repeats_id || (course.ascends && (!has_ids || course.runs == 1));
            if (rank >= 3 && !looks_like_frames)
                continue;
            layout_.frame_column = column;
            layout_.roles[column].field = ColumnRole::Field::Skipped;
            // A job that was restarted also returns to earlier steps, but with whole frames of the same particles.
            layout_.is_interleaved =
                course.returns && (has_ids ? !course.repeats_id_in_frame : course.rows < 2 * course.runs);
            return;
        }
    }

    bool starts_with_one_particle_twice() {
        stream_.go_to(layout_.first_row);
        if (layout_.id_column == TableLayout::no_column || !next_row())
            return false;
        const std::string first(cells_[layout_.id_column]);
        return next_row() && cells_[layout_.id_column] == first;
    }

    /// A time may also be each particle's own, such as that of its birth. So it stays a column like any other, and
    /// where ids do not show it to part frames, the reader finds those by the ids alone.
    void find_frames_by_time_or_ids() {
        layout_.is_interleaved = starts_with_one_particle_twice();
        const std::size_t column = column_where(
            [](const ColumnRole& role) { return role.field == ColumnRole::Field::Extra && names_time(role.name); });
        if (column == TableLayout::no_column || layout_.roles[column].is_text != false)
            return;
        const FrameColumnCourse course = follow(column);
        if (layout_.id_column != TableLayout::no_column) {
            if (course.repeats_id && !course.repeats_id_in_frame)
                layout_.frame_column = column;
        } else if (course.ascends && course.rows >= (course.runs == 1 ? surveyed_rows : 2 * course.runs)) {
            layout_.frame_column = column;
            layout_.notes.push_back(
                fmt::format("{}: each value of the column {} is read as a frame; give it another name if it is not",
                            stream_.name(), in_quotes(layout_.roles[column].name)));
        }
    }

    InputStream& stream_;
    TableLayout layout_;
    TableCells cells_;
};

} // namespace

std::size_t TableLayout::position_column(int axis) const {
    const auto found = std::ranges::find_if(
        roles, [&](const ColumnRole& role) { return role.field == ColumnRole::Field::Position && role.axis == axis; });
    return found == roles.end() ? no_column : static_cast<std::size_t>(found - roles.begin());
}

bool TableLayout::is_frame_heading(std::string_view line, const Words& cells) const {
    const auto may_be_coordinate = [&](int axis) {
        const std::string_view cell = cells[position_column(axis)];
        return parse_number(cell) || number_in_cell(cell) || marks_a_missing_number(cell);
    };
    if (heading_shapes.empty() || (cells.size() >= roles.size() && may_be_coordinate(0) && may_be_coordinate(1)))
        return false;
    const std::string shape = shape_of_line(line);
    return !shape.empty() && std::ranges::count(heading_shapes, shape) > 0;
}

std::optional<std::int64_t> TableLayout::step_of_frame(std::optional<double> value) const {
    const std::string& name = roles[frame_column].name;
    if (lower_case(name).starts_with("frame") || names_time(name) || !value || !(std::abs(*value) <= 0x1p53) ||
        *value != std::floor(*value))
        return std::nullopt;
    return static_cast<std::int64_t>(*value);
}

TableLayout survey_table(InputStream& stream, const Texts& columns) {
    return TableSurvey(stream).run(columns);
}

bool find_table_header(InputStream& stream, TableLayout& layout) {
    TableSurvey survey(stream);
    const bool is_found = survey.find_header();
    layout = survey.layout();
    return is_found;
}

bool names_time(std::string_view name) {
    const std::string_view bare = trimmed(name.substr(0, name.find_first_of("([/")));
    return bare == "t" || lower_case(bare) == "time";
}

} // namespace nanscope
