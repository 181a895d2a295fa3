// What kernels ask about the giants of giant_layout.h, of which there are NS_GIANTS.
#pragma once
#include "giant_layout.h"
#include "neighbours.h"

// The number of the giant that has this index.
INLINE uint giant_numbered(uint index, __global const uint* giants) {
    uint number = 0;
    while (number + 1 < NS_GIANTS && giants[number] != index)
        ++number;
    return number;
}

#define IS_GIANT(radius) ((radius) > search->usual_radius)
