#pragma once

#include "sim/formats/table_layout.h"

namespace nanscope {

/// Looks at the columns of a table's frame whose names alone do not say what they hold. It takes u, v, w for the
/// velocity and r for the radius where nothing speaks against it, and questions columns that may hold z or tell frames
/// apart. Each assumption goes into the file's notes.
void interpret_table_extras(ParticleFile& file, const TableLayout& layout, const std::string& path);

/// Only u, v, w and r, for arrays with names.
void interpret_short_names(ParticleFile& file, const std::string& path);

} // namespace nanscope
