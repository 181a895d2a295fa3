#include "sim/formats/bare_table.h"
#include "sim/formats/particle_format.h"
#include "sim/formats/table_cells.h"
#include "sim/formats/table_layout.h"

#include <optional>
#include <string>

namespace nanscope {

std::optional<ColumnPreview> preview_table(InputStream stream) {
    ColumnPreview preview;
    TableLayout layout;
    std::size_t width = 0;
    if (find_table_header(stream, layout)) {
        for (const ColumnRole& role : layout.roles)
            preview.names.emplace_back(role.name.empty() ? skipped_column : role.name);
        width = layout.roles.size();
    } else {
        const BareTable table = find_bare_table(stream);
        layout = {.header = table.header, .first_row = table.first_row, .delimiter = table.delimiter};
        preview = {.names = table.guess, .are_guessed = true};
        width = table.width;
    }
    TableCells cells;
    for (stream.go_to(layout.first_row); preview.rows.size() < ColumnPreview::most_rows && stream.next_filled_line();)
        if (!is_table_comment(stream.line()) && stream.line() != layout.header &&
            cells.split(stream.line(), layout.delimiter))
            preview.rows.emplace_back(cells.words.begin(), cells.words.end()).resize(width);
    return preview;
}

} // namespace nanscope
