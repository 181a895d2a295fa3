#pragma once

#include "sim/formats/column_role.h"
#include "sim/formats/input_stream.h"
#include "sim/formats/words.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// How a CSV file, or any other table, is laid out.
struct TableLayout {
    static constexpr std::size_t no_column = SIZE_MAX;

    std::string header; ///< as the file has it; empty if it has none
    InputStream::Place first_row;
    char delimiter = ',';
    std::vector<ColumnRole> roles;
    std::size_t id_column = no_column;
    std::size_t frame_column = no_column;
    /// The rows of a frame do not lie together, as in a table that is sorted by particle. Without a frame column, each
    /// particle's first row is then in the first frame, and so on.
    bool is_interleaved = false;
    Texts heading_shapes; ///< of the lines above the table, by shape_of_line()
    Texts notes;

    /// Whether a line is like one above the table, as where each frame starts with "step 10", or a count and a time.
    bool is_frame_heading(std::string_view line, const Words& cells) const;
    /// The column of a coordinate, or `no_column`.
    std::size_t position_column(int axis) const;
    /// The file's own step for a value of the frame column, if that counts steps.
    std::optional<std::int64_t> step_of_frame(std::optional<double> value) const;
};

/// Finds the header, and looks at the first rows to see which column, if any, tells the frames apart. `columns` take
/// the place of the header, unless there are none.
TableLayout survey_table(InputStream& stream, const Texts& columns);

/// The same without the frames, and without a guess. False if no header names x and y.
bool find_table_header(InputStream& stream, TableLayout& layout);

/// Whether a column of this name gives the time. A unit may follow, and a capital T is a temperature.
bool names_time(std::string_view name);

} // namespace nanscope
