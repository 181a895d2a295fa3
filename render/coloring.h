#pragma once

#include "sim/core/sample.h"

#include <glm/ext/vector_float3.hpp>

#include <array>

namespace nanscope {

/// From low to high. Lightness rises all the way and there is no red, which is kept for offenders.
inline constexpr std::array<glm::vec3, 7> color_stops{{{0.24F, 0.22F, 0.68F},
                                                       {0.16F, 0.38F, 0.86F},
                                                       {0.10F, 0.57F, 0.93F},
                                                       {0.13F, 0.75F, 0.86F},
                                                       {0.42F, 0.87F, 0.70F},
                                                       {0.82F, 0.93F, 0.50F},
                                                       {1.00F, 0.97F, 0.72F}}};
inline constexpr glm::vec3 offender_color{1.0F, 0.16F, 0.22F};

struct Coloring {
    /// With Divergence, a frame's speeds stand for the decades up to `top_distance`.
    enum class By { Speed, Index, Divergence };
    static constexpr double decades = 4;

    By by = By::Speed;
    double top_speed = 0; ///< where the map ends; 0 until a moving state has been seen

    double top_distance = 0;

    /// Moves the map's end to a round number that suits the sample, unless the present one still does.
    void follow(const Sample& sample);
    double speed_range() const { return top_speed > 0 ? top_speed : 1; }
};

} // namespace nanscope
