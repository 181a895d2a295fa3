#pragma once

#include "sim/base/value.h"

#include <glm/vec4.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

/// The kernels' own *_layout.h files, read as C++, so that each shared number and struct is written down once.
namespace nanscope::layout {

// The types of OpenCL C that those files use. The host works in double, and State::reals rounds for the device.
using real = double;
using real4 = glm::dvec4;
using uint = std::uint32_t;
using uint4 = std::array<uint, 4>;
using uint8 = std::array<uint, 8>;

#include "kernels/common/latch_layout.h"
#include "kernels/common/world_layout.h"
#include "kernels/neighbours/list_layout.h"
#include "kernels/neighbours/tile_layout.h"
#include "kernels/step/step_layout.h"

/// The members of a struct that holds only reals, in their order.
template <class Struct>
Numbers reals_in(const Struct& value) {
    const auto reals = std::bit_cast<std::array<real, sizeof(Struct) / sizeof(real)>>(value);
    return {reals.begin(), reals.end()};
}

} // namespace nanscope::layout
