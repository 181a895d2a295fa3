#pragma once

#include "sim/formats/input_stream.h"

#include <string>

namespace nanscope {

/// The rows of a table, found by their numbers and not by a header.
struct BareTable {
    InputStream::Place first_row;
    Location where; ///< the same, for a message
    char delimiter = ' ';
    std::size_t width = 0;
    bool ends_empty = false; ///< an empty cell follows those, which may be a column without values
    std::string header;      ///< the line above, if it has a word for each column
    Texts guess;             ///< the columns' names; empty where there is no telling
    Texts heading_shapes;    ///< of the other lines above, by shape_of_line()
    Texts notes;
};

/// Throws an InputError if the file has no such rows.
BareTable find_bare_table(InputStream& stream);

} // namespace nanscope
