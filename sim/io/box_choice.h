#pragma once

#include "sim/io/group_source.h"

namespace nanscope {

/// The box that the scene states; or else the cell of its first particle file; or else one that fits its positions.
Box choose_box(const Scene& scene, const std::vector<GroupSource>& groups, std::size_t count, bool only_shown);

} // namespace nanscope
