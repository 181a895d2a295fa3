#pragma once

#include "render/particle_stream.h"
#include "render/renderer.h"

namespace nanscope {

/// The index of the nearest particle under a point, given from (-1, -1) to (1, 1). Tiny particles count as `least_size`
/// in those units. It reads the frame back, so it is for clicks.
std::optional<std::size_t> pick(const ParticleStream& particles, const View& view, glm::vec2 point, double aspect,
                                float least_size);

} // namespace nanscope
