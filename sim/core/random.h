#pragma once

#include "sim/core/vec3.h"

#include <cstdint>

namespace nanscope {

/// Keeps the draws for different ends apart.
enum class RandomStream : std::uint32_t { Position = 1, Velocity = 2 };

/// Philox draws that depend on nothing but their arguments. Each component lies in (0, 1).
Vec3 uniform_vector(std::uint64_t seed, RandomStream stream, std::uint64_t particle, std::uint32_t attempt = 0);
Vec3 gaussian_vector(std::uint64_t seed, RandomStream stream, std::uint64_t particle);

} // namespace nanscope
