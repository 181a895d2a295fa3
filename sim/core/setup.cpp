#include "sim/core/setup.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

bool uses_builtin_integrator(const Scene& scene) {
    return !scene.has_table("kernel") || scene.flag("kernel.integrate");
}

double degrees_of_freedom(const Scene& scene, const Box& box, std::size_t count) {
    const bool conserves_momentum =
        !box.has(Boundary::Wall) && scene.vector("gravity") == Vec3(0) && !scene.has_table("kernel");
    return 3.0 * static_cast<double>(count) - (conserves_momentum && count > 1 ? 3 : 0);
}

std::string non_finite_parameter(const Scene& scene) {
    for (const Setting& setting : scene.given())
        if (!setting.key.starts_with("particles.") &&
            !std::ranges::all_of(numbers_in(setting.value), [](double x) { return std::isfinite(x); }))
            return setting.key;
    return {};
}

} // namespace nanscope
