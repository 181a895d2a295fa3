// Tests slots against one particle's reach, many at a time.
#pragma once
#include "neighbours.h"

// Up to 32 slots from a multiple of 8 on, with one bit for each that is a neighbour. The highest bit is the first slot.
typedef struct {
    uint first, hits;
} Stretch;

// On a GPU a particle's stretches wait in local memory. The words of neighbouring work-items lie side by side there,
// so that each has a bank of its own.
#define WAITING_WORDS (2 * NS_GROUP_SIZE)
#define FIRST_OF(waiting, number) (waiting)[(number)*WAITING_WORDS]
#define HITS_OF(waiting, number) (waiting)[(number)*WAITING_WORDS + NS_GROUP_SIZE]

#define FIRST_BIT 0x80000000u

#if NS_CPU
INLINE uint signs_of(real8 low, real8 high) {
    const uint8 bit = (uint8)(128, 64, 32, 16, 8, 4, 2, 1);
    const uint8 eight =
        (as_uint8(convert_int8(low < (real)0)) & bit << 8) | (as_uint8(convert_int8(high < (real)0)) & bit);
    const uint4 four = eight.lo | eight.hi;
    const uint2 two = four.lo | four.hi;
    return two.x | two.y;
}
#else
INLINE uint with_signs(uint bits, real4 v) {
    return (((bits << 1 | SIGN_BIT(v.x)) << 1 | SIGN_BIT(v.y)) << 1 | SIGN_BIT(v.z)) << 1 | SIGN_BIT(v.w);
}

INLINE uint signs_of(real8 low, real8 high) {
    return with_signs(with_signs(with_signs(with_signs(0, low.lo), low.hi), high.lo), high.hi);
}
#endif

// What the tests need of the Search, in registers.
typedef struct {
    real distance, skin, usual_radius;
} Reach;

// Negative for those of eight anchors that are within reach.
INLINE real8 excess_of(real4 p, __global const real8* restrict anchors, size_t column, Faces faces, Reach reach) {
    real8 x = p.x - anchors[0], y = p.y - anchors[column], z = p.z - anchors[2 * column];
#if NS_NARROW_BOX
    x = ACROSS(faces, x, x);
    y = ACROSS(faces, y, y);
    z = ACROSS(faces, z, z);
#endif
#if NS_BY_CONTACT
    // Grains reach only as far as their own radii.
    const real8 most = p.w + anchors[3 * column] + reach.skin;
#else
    const real8 most = reach.distance;
#endif
    const real8 excess = z * z + (y * y + (x * x + -(most * most)));
#if NS_GIANTS
    return anchors[3 * column] > reach.usual_radius ? (real8)(1) : excess;
#else
    return excess;
#endif
}

// Tests the slots from `first` up to `end` or a little beyond, sixteen at a time.
INLINE uint within_reach(real4 p, uint first, uint end, Faces faces, Reach reach,
                         __global const real8* restrict anchors, size_t column) {
    anchors += first / 8;
    uint hits = 0;
#pragma unroll
    for (uint part = 0; part < 2; ++part) {
        if (part == 1 && first + 16 >= end)
            break;
        const real8 low = excess_of(p, anchors + 2 * part, column, faces, reach);
        const real8 high = excess_of(p, anchors + 2 * part + 1, column, faces, reach);
        hits |= signs_of(low, high) << (16 - 16 * part);
    }
    return hits;
}
