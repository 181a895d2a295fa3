// The form of the neighbour list. A particle's neighbours are slots, in packs.
#pragma once
#include "vendor.h"

// After the types that it needs.
#include "list_layout.h"

// A pack as it is used: up to eight slots, each the sum of `base` and an offset.
typedef struct {
    uint base;
    uint8 offset;
    int8 is_used;
} Pack;

#if NS_CPU
// Eight slots fill a register. The last pack is padded with the particle's own slot.
#define PACK_LENGTH CPU_PACK_LENGTH
typedef CpuPack StoredPack;

typedef __global const StoredPack* FetchedPack;
#define FETCHED(stored) (&(stored))

INLINE Pack unpacked(FetchedPack stored, uint own_slot) {
    // Loading each slot by itself is far quicker than taking it out of a vector, which a compiler would rather do.
    volatile __global const uint* j = (__global const uint*)stored;
    const Pack pack = {0, (uint8)(j[0], j[1], j[2], j[3], j[4], j[5], j[6], j[7]), *stored != own_slot};
    return pack;
}
#else
// Reading the list bounds a GPU, so a pack is seven offsets from a multiple of 8. The first has 5 bits and shares a
// word with it, the others have 16. Padding repeats the first.
#define PACK_LENGTH GPU_PACK_LENGTH
typedef GpuPack StoredPack, FetchedPack;
#define FETCHED(stored) (stored)

INLINE Pack unpacked(FetchedPack s, uint own_slot) {
    const uint first = s.x & 31;
    const uint8 offset =
        (uint8)(first, s.y & 0xffff, s.y >> 16, s.z & 0xffff, s.z >> 16, s.w & 0xffff, s.w >> 16, first);
    const Pack pack = {s.x >> 5 << 3, offset, offset != (uint8)(~first, (uint3)(first), (uint4)(first))};
    return pack;
}
#endif

// As NeighbourList::bind sets them. A particle has room for `capacity` packs. The list may be larger than any one
// buffer, so the slots from `split` on have theirs in a second.
#define LIST_PARAMETERS(qualifier)                                                                                     \
    uint capacity, uint split, __constant Search *search, __global qualifier StoredPack *restrict first_list,          \
        __global qualifier StoredPack *restrict second_list, __global qualifier uint *pack_count,                      \
        __global const real *anchors, __global qualifier uint *giants

#if NS_CPU
// A core walks through one particle's packs.
#define PACK_STRIDE 1
#define PACKS_OF(i) ((i) < split ? first_list + (size_t)(i)*capacity : second_list + (size_t)((i)-split) * capacity)
#else
// Neighbouring work-items read neighbouring packs.
#define PACK_STRIDE split
#define PACKS_OF(i) ((i) < split ? first_list + (i) : second_list + ((i)-split))
#endif

INLINE real3 anchor_of(uint i, uint count, __global const real* anchors) {
    return (real3)(anchors[i], anchors[ANCHOR_COLUMN(count) + i], anchors[2 * ANCHOR_COLUMN(count) + i]);
}

// After the first half of a step. Two particles can close the skin only if one of them has crossed half of it. Few
// do so head on, so with NS_CHECKS_FAST_MOVERS the list lasts until fast_movers.cl finds such a pair.
INLINE void halt_if_stale(uint step, uint i, uint count, real3 p, real3 anchor, __constant World* world,
                          __constant Search* search, __global uint* latch) {
    const real3 moved = p - anchor;
    const real distance = squared(NEAREST_IMAGE(moved, world->period.xyz)), leeway = search->leeway * search->leeway;
    if (!(distance >= leeway))
        return;
#if NS_CHECKS_FAST_MOVERS
    const uint place = atomic_inc(latch + FAST_MOVER_COUNTS + step);
    if (distance < 4 * leeway && place < MOST_FAST_MOVERS(count)) {
        latch[FAST_MOVERS + place] = i;
        return;
    }
#endif
    halt_at(latch, MOVING(step));
}

// How one particle sees the periodic faces. Only the nearer face of each axis can lie between it and a neighbour.
typedef struct {
    real3 half_period, shift;
    bool is_near;
} Faces;

INLINE mask3 is_near_face(real3 p, __constant World* world, __constant Search* search) {
    return p < world->lo.xyz + search->reach || p > world->hi.xyz - search->reach;
}

INLINE Faces faces_of(real3 p, __constant World* world, __constant Search* search) {
    const real3 lo = world->lo.xyz, hi = world->hi.xyz, period = world->period.xyz;
    const real3 shift = p - lo > hi - p ? period : -period;
    const real3 near = is_near_face(p, world, search) ? period : (real3)(0);
#if NS_GIANTS
    // A giant reaches across a face from anywhere.
    const Faces faces = {period / 2, shift, !IS_ZERO(period)};
#else
    const Faces faces = {period / 2, shift, !IS_ZERO(near)};
#endif
    return faces;
}

// The nearest image of separations from the particle, along one axis or all of `xyz`.
#define ACROSS(faces, axis, d) (fabs(d) > (faces).half_period.axis ? (d) - (faces).shift.axis : (d))

// One particle's part of the list.
typedef struct {
    uint slot, packs, stride;
    Faces faces;
} Row;

#define ROW_OF(i, p)                                                                                                   \
    { i, pack_count[i], PACK_STRIDE, faces_of(p, world, search) }

// `list` is PACKS_OF the row's particle.
#define STORED_PACK(list, row, number) FETCHED((list)[(size_t)(number) * (row).stride])

// One neighbour at a time; the particle's own slot for padding.
INLINE uint neighbour_at(__global const StoredPack* list, uint stride, uint own_slot, uint place) {
    __global const uint* words = (__global const uint*)(list + (size_t)(place / PACK_LENGTH) * stride);
    const uint k = place % PACK_LENGTH;
#if NS_CPU
    return words[k];
#else
    const uint offset = words[(k + 1) / 2] >> (k % 2 ? 0 : 16) & 0xffff;
    const uint base = words[0] >> 5 << 3, first = words[0] & 31;
    return k == 0 ? base + first : offset != first ? base + offset : own_slot;
#endif
}
