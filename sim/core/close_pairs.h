#pragma once

#include "sim/core/box.h"
#include "sim/core/parameter.h"

#include <functional>

namespace nanscope {

/// Calls `visit(i, j, separation)` once for each pair i < j that is closer than `reach`. The separation points from j
/// to i, across periodic faces. Positions that are not finite have no pairs.
void for_each_close_pair(const Vectors& positions, const Box& box, double reach,
                         const std::function<void(std::size_t, std::size_t, const Vec3&)>& visit);

/// Pushes spheres apart until they only touch, or for as long as that helps.
void push_apart(Vectors& positions, const Numbers& radii, const Box& box);

} // namespace nanscope
