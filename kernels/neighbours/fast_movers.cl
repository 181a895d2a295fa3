// Halts the batch if a particle that halt_if_stale has noted is within the cutoff of one that its list may lack.
#include "cells.h"

// So many work-items share each of the nine rows of cells around a fast mover.
#define SHARERS (NS_CPU ? 1 : 4)

// The highest value that each component of a unit vector can have, within an angle of `direction`.
INLINE real3 highest_in_cone(real3 direction, real cosine) {
    const real3 sines = sqrt(fmax(1 - direction * direction, (real)0) * fmax(1 - cosine * cosine, (real)0));
    return direction >= cosine ? (real3)(1) : direction * cosine + sines;
}

// How far along each axis, from where a particle is now, the anchor of one that it has run into can lie. The two were
// at least `far` apart, and have closed by `gap` or more. The other has moved less, so this one must have moved nearly
// straight at it: it lies within a cone.
INLINE real3 furthest_ahead(real3 moved, real far, real gap, real margin, real reach) {
    const real distance = sqrt(squared(moved));
    // The hundredths are for the rounding here.
    const real3 highest = highest_in_cone(moved / distance, clamp(gap / distance - (real)1.01f, (real)-1, (real)1));
    const real3 from_anchor = highest * (highest > (real)0 ? (real3)(far - gap + 2 * distance) : (real3)(far));
    return fmin(from_anchor - moved + (margin + reach / 100), reach);
}

// The cells along each axis that hold these places, before they are wrapped around.
INLINE int3 unwrapped_cell(real3 p, __constant World* world, __constant Search* search) {
    const real3 scaled = floor((p - world->lo.xyz) * search->cells_per_length.xyz);
    const real3 clamped = fmax(fmin(scaled, search->last_cell.xyz), search->first_cell.xyz);
    return convert_int3(world->period.xyz > (real)0 ? scaled : clamped);
}

INLINE Span span_between(int first, int last, int cells) {
    const int length = clamp(last + 1 - first, 0, cells), start = length == cells ? 0 : wrapped_cell(first, cells);
    const Span span = {max(start + length - cells, 0), start, min(start + length, cells)};
    return span;
}

#define LENGTH_OF(span) ((span).wrapped + (span).end - (span).first)

// Of such a pair, take the particle that has moved further. Neither has moved by a whole skin, so the other's anchor
// is within reach of where it is now.
GROUP_KERNEL void check_fast_movers(uint step, uint count, int4 cells, __constant World* world,
                                    __constant Search* search, __global const uint* restrict cell_start,
                                    __global const real* restrict anchors, __global const real4* restrict position,
                                    __global uint* latch) {
    const uint items = halted_before(latch, WATCHING(step)) ? 0 : latch[FAST_MOVER_COUNTS + step] * 9 * SHARERS;
    const real3 period = world->period.xyz;
    const real rounding = search->skin / 2 - search->leeway;
    const real near = search->cutoff + rounding, far = search->reach - rounding;
    for (uint item = get_global_id(0); item < items; item += get_global_size(0)) {
        const uint i = latch[FAST_MOVERS + item / (9 * SHARERS)];
        const int y = item / SHARERS % 3, z = item / SHARERS / 3 % 3;
        const real3 p = position[i].xyz, anchor = anchor_of(i, count, anchors);
        const real3 direct = p - anchor, moved = NEAREST_IMAGE(direct, period);
        const int3 first =
            unwrapped_cell(p - furthest_ahead(-moved, far, far - near, 4 * rounding, search->reach), world, search);
        const int3 last =
            unwrapped_cell(p + furthest_ahead(moved, far, far - near, 4 * rounding, search->reach), world, search);
        const Span xs = span_between(first.x, last.x, cells.x), ys = span_between(first.y, last.y, cells.y),
                   zs = span_between(first.z, last.z, cells.z);
        if (y >= LENGTH_OF(ys) || z >= LENGTH_OF(zs))
            continue;
        __global const uint* row = cell_start + (CELL_IN(zs, z) * cells.y + CELL_IN(ys, y)) * cells.x;
        bool is_stale = false;
        for (int part = xs.wrapped > 0 ? 0 : 1; part < 2; ++part) {
            const uint start = row[part ? xs.first : 0], end = row[part ? xs.end : xs.wrapped];
#pragma unroll 4
            for (uint j = start + item % SHARERS; j < end; j += SHARERS) {
                const real3 now = p - position[j].xyz, then = anchor - anchor_of(j, count, anchors);
                is_stale |= (squared(NEAREST_IMAGE(now, period)) < near * near) &
                            (squared(NEAREST_IMAGE(then, period)) > far * far);
            }
        }
        if (is_stale)
            halt_at(latch, MOVING(step));
    }
}
