#pragma once

#include "sim/formats/frame_reader.h"
#include "sim/formats/table_layout.h"

#include <memory>
#include <string>

namespace nanscope {

/// Hands out the rows of an interleaved table by the value of its frame column, in ascending order, or else by the
/// order of each particle's rows. `table` has all its rows, with the frame column as an extra.
std::unique_ptr<FrameReader> open_interleaved_table(ParticleFile table, const TableLayout& layout,
                                                    const std::string& path);

} // namespace nanscope
