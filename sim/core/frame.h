#pragma once

#include <cstdint>

namespace nanscope {

/// One particle as it is drawn. kernels/frame.cl writes it and the sphere shaders read it.
struct FrameParticle {
    static constexpr std::uint32_t offender_bit = 1U << 31;

    float x, y, z; ///< from the box's centre, in lengths of the box's longest edge, so that any units fit a float
    float radius;
    float value;       ///< of the ColorField
    std::uint32_t tag; ///< the particle's index, and the offender bit
};

} // namespace nanscope
