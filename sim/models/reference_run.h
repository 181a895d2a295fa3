#pragma once

#include "sim/core/setup.h"

#include <glm/vec3.hpp>

namespace nanscope {

/// The built-in models on the CPU in `long double`, written plainly, to measure devices against.
class ReferenceRun {
public:
    explicit ReferenceRun(const Setup& setup);

    void step();
    /// Positions, velocities and forces.
    Particles particles() const;
    void set(const Vectors& positions, const Vectors& velocities, const Vectors& forces);

private:
    using Wide = glm::vec<3, long double>;

    void find_forces();
    void apply_boundaries(std::size_t index);

    Scene scene_;
    Box box_;
    Numbers masses_;
    Numbers radii_;
    std::vector<Wide> positions_, velocities_, forces_;
};

} // namespace nanscope
