#include "sim/core/cell.h"

#include <glm/geometric.hpp>

namespace nanscope {

UnitCell UnitCell::of(const Box& box) {
    UnitCell cell{.origin = box.lo, .boundary = box.boundary};
    for (int axis = 0; axis < 3; ++axis)
        cell.edges[axis][axis] = box.size()[axis];
    return cell;
}

bool UnitCell::is_skewed() const {
    for (int edge = 0; edge < 3; ++edge)
        for (int axis = 0; axis < 3; ++axis)
            if (axis != edge && std::abs(edges[edge][axis]) > 1e-12 * std::abs(edges[edge][edge]))
                return true;
    return false;
}

Box UnitCell::box() const {
    if (!is_skewed())
        return {origin, origin + Vec3(edges[0].x, edges[1].y, edges[2].z), boundary};
    Box around{origin, origin, {Boundary::Open, Boundary::Open, Boundary::Open}};
    for (int edge = 0; edge < 3; ++edge) {
        around.lo += glm::min(edges[edge], 0.0);
        around.hi += glm::max(edges[edge], 0.0);
    }
    return around;
}

} // namespace nanscope
