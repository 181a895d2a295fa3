#include "sim/formats/gsd_box.h"

#include "sim/base/rounding.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>

namespace nanscope {

GsdBox GsdBox::of(const glm::dmat3& edges, bool is_flat) {
    GsdBox box{{edges[0].x, edges[1].y, edges[2].z, edges[1].x / edges[1].y, edges[2].x / edges[2].z,
                edges[2].y / edges[2].z}};
    if (is_flat)
        box.numbers[2] = box.numbers[4] = box.numbers[5] = 0;
    for (double& number : box.numbers)
        number = rounded_to_float(number);
    return box;
}

glm::dmat3 GsdBox::edges() const {
    const auto [lx, ly, lz, xy, xz, yz] = numbers;
    return {lx, 0, 0, xy * ly, ly, 0, xz * lz, yz * lz, lz};
}

bool GsdBox::wrap(Vec3& position, Vec3& image) const {
    const glm::dmat3 steps = edges();
    const auto [lx, ly, lz, xy, xz, yz] = numbers;
    Vec3 inside = position, flags = image;
    // In a tilted box the bounds of y depend on z, and those of x on both.
    for (int axis = lz == 0 ? 1 : 2; axis >= 0; --axis) {
        const double middle = axis == 2 ? 0 : axis == 1 ? yz * inside.z : (xz - xy * yz) * inside.z + xy * inside.y;
        const double length = steps[axis][axis], half = length / 2, offset = inside[axis] - middle;
        // A particle that lies on a face, to within rounding, stays on its side of the box.
        const double crossings = std::abs(offset) <= half * (1 + FLT_EPSILON) ? 0 : std::round(offset / length);
        flags[axis] += crossings;
        if (!(std::abs(flags[axis]) <= INT32_MAX))
            return false;
        inside -= crossings * steps[axis];
        const float lowest = std::nextafter(static_cast<float>(middle - half), HUGE_VALF);
        const float highest = std::nextafter(static_cast<float>(middle + half), -HUGE_VALF);
        inside[axis] = std::min(std::max(static_cast<float>(inside[axis]), lowest), highest);
    }
    position = inside;
    image = flags;
    return true;
}

} // namespace nanscope
