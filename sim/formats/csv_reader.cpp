#include "sim/base/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/interleaved_table.h"
#include "sim/formats/row_reader.h"
#include "sim/formats/seen_ids.h"
#include "sim/formats/table_cells.h"
#include "sim/formats/table_extras.h"
#include "sim/formats/table_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// Reads the rows of a table as frames. With a frame column, each run of equal values in it is a frame. Without one,
/// a frame may end at a gap between the rows, or where an id comes again.
class CsvParser {
public:
    explicit CsvParser(TableLayout layout) : layout_(std::move(layout)) {
        if (layout_.id_column == TableLayout::no_column || layout_.frame_column != TableLayout::no_column ||
            layout_.is_interleaved)
            repeated_id_ends_frame_ = false;
    }

    bool operator()(InputStream& stream, ParticleFile* file) {
        const bool is_first = stream.place().offset == 0;
        if (is_first)
            stream.go_to(layout_.first_row);
        ParticleFile unwanted;
        ParticleFile& frame = file ? *file : unwanted;
        frame.notes = layout_.notes;
        const Progress read = read_frame(stream, frame, file != nullptr);
        if (file && read.frame)
            file->step = layout_.step_of_frame(number_in_cell(*read.frame));
        if (file)
            interpret_table_extras(*file, layout_, stream.name());
        return is_first || read.rows > 0;
    }

    /// An interleaved table as one frame, whose frame column is an extra.
    ParticleFile read_whole(InputStream& stream) {
        if (layout_.frame_column != TableLayout::no_column)
            layout_.roles[layout_.frame_column].field = ColumnRole::Field::Extra;
        layout_.frame_column = TableLayout::no_column;
        gap_ends_frame_ = {{Gap::Narrow, false}, {Gap::Wide, false}};
        stream.go_to(layout_.first_row);
        ParticleFile file{.notes = layout_.notes};
        read_frame(stream, file, true);
        return file;
    }

private:
    enum class Line { Row, Blank, EmptyCells, Comment, Header, FrameHeading };
    /// What lies between two rows. A wide gap is the header again, a frame's heading, or gnuplot's two blank lines.
    enum class Gap { None, Narrow, Wide };

    /// How far a frame has come.
    struct Progress {
        std::size_t rows = 0;
        std::optional<std::string> frame; ///< its value in the frame column
        std::string first_id;
        Gap gap = Gap::None; ///< since the last row
        int blank_lines = 0;
        std::size_t empty_rows = 0; ///< of empty cells, since the last row
        SeenIds ids;
    };

    Progress read_frame(InputStream& stream, ParticleFile& file, bool keeps_rows) {
        RowReader rows(stream, layout_.roles, file);
        Progress read;
        while (stream.next_line()) {
            // Until a decimal point is met, each row is searched for one.
            if (keeps_rows && has_points_ && read.gap == Gap::None && read.empty_rows == 0 &&
                rows.scan(layout_.delimiter) == "" &&
                (!read.frame || *read.frame == rows.scanned(layout_.frame_column)) &&
                (!watches_ids() || !read.ids.contains(rows.scanned_number(layout_.id_column)))) {
                if (watches_ids())
                    read.ids.add(rows.scanned_number(layout_.id_column));
                rows.keep();
                ++read.rows;
                continue;
            }
            if (const Line line = classify(stream); line != Line::Row) {
                pass(stream, line, read, file);
                continue;
            }
            settle_empty_rows(stream, read, file, has_labels() ? nullptr : &rows);
            if (begins_next_frame(stream, read, file)) {
                stream.go_to(stream.line_place());
                break;
            }
            if (read.rows++ == 0)
                read.first_id = cells_[layout_.id_column];
            if (watches_ids())
                read.ids.add(current_id());
            read.gap = Gap::None;
            read.blank_lines = 0;
            if (keeps_rows)
                read_row(stream, rows);
        }
        settle_empty_rows(stream, read, file, nullptr);
        rows.finish();
        return read;
    }

    /// That is how pandas writes a particle that is all NaN, and how a spreadsheet pads the end of its table. They are
    /// particles where there are `rows` to take them.
    void settle_empty_rows(const InputStream& stream, Progress& read, ParticleFile& file, RowReader* rows) const {
        if (read.empty_rows > 0)
            note(stream, file,
                 rows ? "each row of empty cells is read as a particle that is all NaN; delete those that are none"
                      : "rows of empty cells are left out; if they are particles, write nan in them");
        for (; rows && read.empty_rows > 0; --read.empty_rows, ++read.rows)
            rows->read(Words(layout_.roles.size(), "nan"));
        read.empty_rows = 0;
    }

    bool watches_ids() const { return repeated_id_ends_frame_.value_or(true); }
    double current_id() const { return parse_number(cells_[layout_.id_column]).value_or(-1); }

    /// Then a row of empty cells is a spreadsheet's, as a particle would at least have its label.
    bool has_labels() const {
        return layout_.id_column != TableLayout::no_column || layout_.frame_column != TableLayout::no_column ||
               std::ranges::count(layout_.roles, ColumnRole::Field::Species, &ColumnRole::field) > 0;
    }

    bool is_particle(Line line) const { return line == Line::Row || (line == Line::EmptyCells && !has_labels()); }

    static void note(const InputStream& stream, ParticleFile& file, const std::string& text) {
        if (std::string whole = stream.name() + ": " + text; std::ranges::count(file.notes, whole) == 0)
            file.notes.push_back(std::move(whole));
    }

    /// Also splits the line.
    Line classify(const InputStream& stream) {
        const bool is_whole = cells_.split(stream.line(), layout_.delimiter);
        if (stream.line() == layout_.header && !layout_.header.empty())
            return Line::Header;
        if (is_table_comment(stream.line()))
            return Line::Comment;
        // A last row that is cut short may look like one.
        if (!stream.is_line_open() && layout_.is_frame_heading(stream.line(), cells_.words))
            return Line::FrameHeading;
        if (!is_whole)
            stream.refuse_line("a quoted cell does not end on its line");
        return !cells_.are_empty()                           ? Line::Row
               : cells_.words.size() >= layout_.roles.size() ? Line::EmptyCells
                                                             : Line::Blank;
    }

    void pass(const InputStream& stream, Line line, Progress& read, ParticleFile& file) const {
        read.empty_rows += line == Line::EmptyCells ? 1 : 0;
        if (line == Line::EmptyCells && !has_labels())
            return;
        if (line == Line::Comment && cells_.words.size() == layout_.roles.size() &&
            number_in_cell(cells_[layout_.position_column(1)]) && number_in_cell(cells_.words.back()))
            note(stream, file, "rows that start with # are comments, and are left out");
        if (line == Line::FrameHeading)
            note(stream, file,
                 "lines like those above the table are taken for the headings of frames, and are not read");
        read.blank_lines += line == Line::Blank ? 1 : 0;
        const bool is_gnuplots = read.blank_lines > 1 && (layout_.delimiter == ' ' || layout_.delimiter == '\t');
        read.gap = std::max(read.gap, line == Line::Header || line == Line::FrameHeading || is_gnuplots ? Gap::Wide
                                                                                                        : Gap::Narrow);
    }

    /// For a row that has been split.
    bool begins_next_frame(InputStream& stream, Progress& read, ParticleFile& file) {
        if (layout_.frame_column != TableLayout::no_column)
            return has_other_frame_value(stream, read, file);
        return is_after_gap_between_frames(stream, read, file) || has_id_of_this_frame(stream, read, file);
    }

    /// One id that comes twice is a mistake. It takes the next row's too to make a frame.
    bool has_id_of_this_frame(InputStream& stream, const Progress& read, ParticleFile& file) {
        if (!watches_ids() || !read.ids.contains(current_id()))
            return false;
        if (!repeated_id_ends_frame_) {
            const InputStream::Place start = stream.line_place();
            bool has_next = false;
            while (!has_next && stream.next_line())
                has_next = classify(stream) == Line::Row;
            repeated_id_ends_frame_ = has_next && read.ids.contains(current_id());
            go_back_to_row(stream, start);
        }
        if (watches_ids())
            note(stream, file, "a new frame is taken to begin wherever an id comes again");
        return watches_ids();
    }

    void go_back_to_row(InputStream& stream, InputStream::Place start) {
        stream.go_to(start);
        stream.next_line();
        classify(stream);
    }

    bool is_after_gap_between_frames(InputStream& stream, const Progress& read, ParticleFile& file) {
        if (read.gap == Gap::None || read.rows == 0)
            return false;
        if (!gap_ends_frame_.contains(read.gap))
            gap_ends_frame_[read.gap] = next_block_is_a_frame(stream, read);
        const bool ends = gap_ends_frame_[read.gap];
        if (layout_.id_column == TableLayout::no_column && !layout_.is_interleaved)
            note(stream, file,
                 ends ? "each block of rows is read as a frame; take out the lines between them to make them one"
                      : "the lines between its rows are not taken to part frames; a column named frame would");
        return ends;
    }

    bool has_other_frame_value(const InputStream& stream, Progress& read, ParticleFile& file) {
        if (layout_.frame_column >= cells_.words.size())
            return false;
        const std::string_view value = cells_[layout_.frame_column];
        if (read.frame == value)
            return false;
        const std::string name = in_quotes(layout_.roles[layout_.frame_column].name);
        const std::optional<double> number = number_in_cell(value);
        // A time that has become NaN is for the watch to find.
        if (!names_time(layout_.roles[layout_.frame_column].name) && (value.empty() || std::isnan(number.value_or(0))))
            stream.refuse_line(fmt::format("the column {} must say in each row which frame that belongs to", name));
        if (read.frame)
            return !number || number != number_in_cell(*read.frame);
        read.frame = value;
        const std::int64_t offset = stream.line_place().offset;
        if (frame_starts_.emplace(value, offset).first->second != offset)
            note(
                stream, file,
                fmt::format("the column {} returns to an earlier value, which begins a new frame; if those rows belong "
                            "together, sort the table by it",
                            name));
        return false;
    }

    /// Looks at the rows from the current one to the next gap, and comes back. They are a frame if they have the first
    /// particle again. Without ids a narrow gap may be mere spacing, unless the blocks are equally long.
    bool next_block_is_a_frame(InputStream& stream, const Progress& read) {
        const bool has_ids = layout_.id_column != TableLayout::no_column;
        if (!has_ids && read.gap == Gap::Wide)
            return true;
        const InputStream::Place start = stream.line_place();
        std::size_t rows = 0;
        bool repeats_id = false;
        do {
            ++rows;
            repeats_id = has_ids && cells_[layout_.id_column] == read.first_id;
        } while (!repeats_id && stream.next_line() && is_particle(classify(stream)));
        go_back_to_row(stream, start);
        return has_ids ? repeats_id : rows == read.rows && rows > 1;
    }

    void read_row(const InputStream& stream, RowReader& rows) {
        const std::vector<ColumnRole>& roles = layout_.roles;
        Words& cells = cells_.words;
        while (cells.size() > roles.size() && cells.back().empty())
            cells.pop_back();
        if (cells.size() > roles.size() && layout_.delimiter == ',')
            throw stream.error(fmt::format("this row has {} cells under {} headings; with decimal commas, cells must "
                                           "be quoted or parted by semicolons",
                                           cells.size(), roles.size()));
        repointed_.clear();
        repointed_.reserve(stream.line().size());
        for (std::size_t column = 0; column < std::min(cells.size(), roles.size()); ++column) {
            std::string_view& cell = cells[column] = unguarded_cell(cells[column]);
            const ColumnRole::Field field = roles[column].field;
            if (field == ColumnRole::Field::Species || field == ColumnRole::Field::Skipped)
                continue;
            has_points_ =
                has_points_ || (field != ColumnRole::Field::Extra && cell.find('.') != std::string_view::npos &&
                                cell.find('#') == std::string_view::npos);
            if ((layout_.delimiter != ',' || cells_.has_quotes()) && cell.find(',') != std::string_view::npos) {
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
        rows.read(cells);
    }

    TableLayout layout_;
    std::map<Gap, bool> gap_ends_frame_;               ///< decided at the first gap of each kind
    std::map<std::string, std::int64_t> frame_starts_; ///< where each value of the frame column was first met
    std::optional<bool> repeated_id_ends_frame_;       ///< decided at the first
    bool has_points_ = false, has_commas_ = false;
    TableCells cells_;
    std::string repointed_; ///< what cells with decimal commas point into
};

} // namespace

std::unique_ptr<FrameReader> open_csv_reader(InputStream stream, const ReadOptions& options) {
    const TableLayout layout = survey_table(stream, options.columns);
    if (layout.is_interleaved)
        return open_interleaved_table(CsvParser(layout).read_whole(stream), layout, stream.name());
    return open_text_reader(std::move(stream), options, CsvParser(layout));
}

} // namespace nanscope
