// The anchors once more, in half precision. Listing is bound by the bytes that it reads and by its instructions, and
// these halve both. The reach is widened by more than their rounding, so a list gains a few pairs and loses none.
//
// Eleven bits suffice only close to an origin. So y and z count from the middle of the anchor's own cell. Along x one
// test takes a run of three cells, which need a common origin: x counts from the middle of a *segment* of six cells.
// There are two staggered sets of segments, so that each run lies within one, and x is stored for both. A cell here is
// `cells.w` of the thin ones. sim/engine/neighbours/cell_sorter.cpp chooses the unit, and adds up the rounding.
//
// The grid wraps around at a wall as it does at a periodic face, so particles at opposite walls list each other.
#pragma once
#include "cells.h"

#define SEGMENT_CELLS 6

// Eight slots at a time, as four arrays of eight.
enum { ROUGH_X, ROUGH_STAGGERED_X, ROUGH_Y, ROUGH_Z, ROUGH_ARRAYS };

// Where a particle is from the corner of its cell, in cells. It is infinite for one that is nowhere near a cell: a NaN,
// or one so far out that its cell was clamped. Only a faulty step has such a particle.
INLINE float3 place_in_cell(real3 p, int4 cells, __constant World* world, __constant Search* search) {
    const real3 scaled = (p - world->lo.xyz) * search->cells_per_length.xyz;
    real3 inside = scaled - fmax(fmin(floor(scaled), search->last_cell.xyz), search->first_cell.xyz);
    inside.x /= cells.w;
    return is_between(inside, (real3)(-1), (real3)(2)) ? convert_float3(inside) : (float3)(INFINITY);
}

// As a number of thin cells.
INLINE int middle_of_segment(int cell, bool is_staggered, int4 cells) {
    const int length = SEGMENT_CELLS * cells.w;
    return is_staggered ? (cell + length / 2) / length * length : cell / length * length + length / 2;
}

INLINE float rough_x(int cell, float inside, int middle, int4 cells, __constant Search* search) {
    return ((float)(cell - middle) / cells.w + inside) * (float)search->rough_cell.x;
}

INLINE void store_rough_anchor(uint slot, real3 p, int4 cells, __constant World* world, __constant Search* search,
                               __global half* rough_anchors) {
    const int cell = cell_of(p, cells, world, search).x;
    const float3 inside = place_in_cell(p, cells, world, search);
    __global half* own = rough_anchors + (size_t)(slot / 8) * 8 * ROUGH_ARRAYS + slot % 8;
    vstore_half(rough_x(cell, inside.x, middle_of_segment(cell, false, cells), cells, search), 8 * ROUGH_X, own);
    vstore_half(rough_x(cell, inside.x, middle_of_segment(cell, true, cells), cells, search), 8 * ROUGH_STAGGERED_X,
                own);
    vstore_half((inside.y - 0.5f) * (float)search->rough_cell.y, 8 * ROUGH_Y, own);
    vstore_half((inside.z - 0.5f) * (float)search->rough_cell.z, 8 * ROUGH_Z, own);
}

// The number that the home cell would have, if the grid went on from `cell` without wrapping around.
INLINE int home_seen_from(int cell, int home, Span span, int cells) {
    const bool is_wrapped = cell < span.wrapped;
    return is_wrapped == (home < span.wrapped) ? home : is_wrapped ? home - cells : home + cells;
}

// A particle as the anchors of one run of slots see it.
typedef struct {
    float3 place;
    uint x_array;
} RoughView;

// Its x, for the run of thin cells from `first` up to `end`.
INLINE RoughView view_along_x(float3 inside, int home, int first, int end, Span xs, int4 cells,
                              __constant Search* search) {
    const bool is_staggered = middle_of_segment(first, false, cells) != middle_of_segment(end - 1, false, cells);
    const float x = rough_x(home_seen_from(first, home, xs, cells.x), inside.x,
                            middle_of_segment(first, is_staggered, cells), cells, search);
    const RoughView view = {(float3)(x, 0, 0), is_staggered ? ROUGH_STAGGERED_X : ROUGH_X};
    return view;
}

#define ROUGH_ACROSS(axis, cell, span)                                                                                 \
    ((home_seen_from(cell, home.axis, span, cells.axis) - (cell) + inside.axis - 0.5f) * (float)search->rough_cell.axis)

// A bit for each of eight slots that is within reach, after those of `bits`. The first slot's is the highest.
#if NS_PAIRED_HALVES
INLINE uint paired(float value) {
    uint both;
    __asm__("{ .reg .f16 h; cvt.rn.f16.f32 h, %1; mov.b32 %0, {h, h}; }" : "=r"(both) : "f"(value));
    return both;
}

// sum + (a - b)², for two halves at once.
INLINE uint plus_square(uint sum, uint a, uint b) {
    __asm__("{ .reg .b32 d; sub.f16x2 d, %1, %2; fma.rn.f16x2 %0, d, d, %0; }" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
}

// Spreads the sign of each of four halves over a byte, which makes it -1 or 0, and multiplies that by its weight.
INLINE uint plus_signs(uint bits, uint low, uint high, uint negative_weights) {
    __asm__("{ .reg .b32 s; prmt.b32 s, %1, %2, 0xfdb9; dp4a.s32.s32 %0, s, %3, %0; }"
            : "+r"(bits)
            : "r"(low), "r"(high), "r"(negative_weights));
    return bits;
}

INLINE uint with_octet(uint bits, RoughView view, float reach_squared, __global const uint4* restrict octet) {
    const uint4 x = octet[view.x_array], y = octet[ROUGH_Y], z = octet[ROUGH_Z];
    const uint px = paired(view.place.x), py = paired(view.place.y), pz = paired(view.place.z);
    const uint start = paired(-reach_squared);
#define EXCESS(s) plus_square(plus_square(plus_square(start, px, x.s), py, y.s), pz, z.s)
    bits = plus_signs(bits << 8, EXCESS(s0), EXCESS(s1), 0xf0e0c080u);
    return plus_signs(bits, EXCESS(s2), EXCESS(s3), 0xfffefcf8u);
}
#else
INLINE uint with_octet(uint bits, RoughView view, float reach_squared, __global const uint4* restrict octet) {
    __global const half* arrays = (__global const half*)octet;
    const float8 x = view.place.x - vloada_half8(view.x_array, arrays),
                 y = view.place.y - vloada_half8(ROUGH_Y, arrays), z = view.place.z - vloada_half8(ROUGH_Z, arrays);
    const int8 hits = (x * x + y * y + z * z < reach_squared) & (int8)(128, 64, 32, 16, 8, 4, 2, 1);
    const int4 four = hits.lo | hits.hi;
    return bits << 8 | four.x | four.y | four.z | four.w;
}
#endif

// Tests the 32 slots from `first` on. Stopping early would save nothing, as some work-item of a warp needs them all.
INLINE uint roughly_within_reach(RoughView view, uint first, float reach_squared,
                                 __global const uint4* restrict rough_anchors) {
    __global const uint4* octets = rough_anchors + (size_t)(first / 8) * ROUGH_ARRAYS;
    uint hits = 0;
#pragma unroll
    for (uint octet = 0; octet < 4; ++octet)
        hits = with_octet(hits, view, reach_squared, octets + octet * ROUGH_ARRAYS);
    return hits;
}
