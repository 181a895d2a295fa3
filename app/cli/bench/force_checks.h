#pragma once

#include "sim/engine/engine.h"

#include <cstdint>

namespace nanscope {

/// How many of the device's forces were held against a sum made on the host, in double precision and without the
/// device's lists, and how many of those differ.
struct ForceTally {
    std::int64_t checked = 0, wrong = 0;
};

/// Checks every particle of up to about a million, and of a larger system those of one slab. One pair too few shows.
ForceTally check_lennard_jones(const Engine& engine);
/// Checks a sample against all other particles.
ForceTally check_gravity(const Engine& engine);

} // namespace nanscope
