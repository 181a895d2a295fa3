// Turns stretches of a tile's places into the packs that tile_pairs.h reads.
#pragma once
#include "stretches.h"
#include "tiles.h"

// Where a particle is among the tiles.
typedef struct {
    __global const Tile* tile;
    int2 first_row; // of its bundle
    uint item;      // the work-item that takes it
} Seat;

INLINE Seat seat_of(uint i, int3 home, int4 cells, __global const uint* tile_of, __global const Tile* tiles) {
    const int2 bundle = home.yz / TILE_ROWS, at = home.yz % TILE_ROWS;
    __global const Tile* tile = tiles + tile_of[(bundle.y * bundles_along(cells.y) + bundle.x) * cells.x + home.x];
    const Seat seat = {tile, bundle * TILE_ROWS, i - tile->own_shift[OWN_RUN(at)]};
    return seat;
}

// What to add to the slots from this cell on along its row, to get their places.
INLINE uint shift_to_places(Seat seat, int3 cell, int4 cells) {
    int2 at = cell.yz - seat.first_row;
    at += at < -1 ? cells.yz : at > TILE_ROWS ? -cells.yz : (int2)(0);
    return seat.tile->run_shift[TILE_RUN(at, cell.x < seat.tile->wrapped_cells ? 0 : 1)];
}

// Sorts the hits of each eight waiting stretches by the remainder of their places modulo 8, in place. The `hits` of the
// r-th of the eight then hold four bits from each of them: those with the remainder r. Such a word is a *queue*.
// Returns a bit for each queue that is not empty: four for each remainder, from the highest bit down.
INLINE uint sort_by_remainder(__local uint* waiting, uint length, uint* found) {
    uint filled = 0;
#pragma unroll 1
    for (uint eight = 0; 8 * eight < length; ++eight, waiting += 8 * WAITING_WORDS) {
        uint queues[8] = {0};
#pragma unroll
        for (uint k = 0; k < 8; ++k) {
            const uint hits = 8 * eight + k < length ? HITS_OF(waiting, k) : 0;
            // The product gathers every eighth bit into the highest four.
#pragma unroll
            for (uint r = 0; r < 8; ++r)
                queues[r] = queues[r] << 4 | (hits & 0x80808080u >> r) * (0x204081u << r) >> 28;
        }
#pragma unroll
        for (uint r = 0; r < 8; ++r) {
            HITS_OF(waiting, r) = queues[r];
            *found += popcount(queues[r]);
            filled |= queues[r] ? FIRST_BIT >> 4 * r >> eight : 0;
        }
    }
    return filled;
}

// As write_packs, for at most 32 stretches, with room for a multiple of 8.
//
// Local memory serves eight work-items at once only if their places differ modulo 8. So entry k of work-item t should
// have the remainder t + k. When a remainder has run out, the entry is padding if the last pack has room to spare, and
// else takes the next remainder that has not.
INLINE uint write_tile_packs(uint item, __local uint* waiting, uint length, uint packs, uint capacity, uint stride,
                             __global StoredPack* list) {
    uint found = 0;
    // It turns with each entry, so that the queues of the wanted remainder come first.
    uint filled = rotate(sort_by_remainder(waiting, length, &found), 4 * item);
    uint spare = -found % 8;
    for (const uint end = packs + (found + 7) / 8; packs < end; ++packs) {
        uint offsets[8];
#pragma unroll
        for (uint k = 0; k < 8; ++k) {
            // Without a branch, as in every turn some work-item would take each side.
            const uint wanted = (item + k) % 8, skipped = clz(filled);
            const bool pads = (skipped >= 4) & (spare > 0);
            const uint remainder = pads ? wanted : (wanted + skipped / 4) % 8;
            __local uint* eight = waiting + skipped % 4 * (8 * WAITING_WORDS);
            const uint queue = HITS_OF(eight, remainder), bit = clz(queue | 1);
            const uint rest = queue ^ FIRST_BIT >> bit;
            const uint first = FIRST_OF(eight, bit / 4) + bit % 4 * 8;
            if (!pads)
                HITS_OF(eight, remainder) = rest;
            filled = rotate(filled ^ (!pads & (rest == 0) ? FIRST_BIT >> skipped : 0), 4u);
            spare -= pads;
            offsets[k] = (pads ? 0 : first) + remainder;
        }
        if (packs < capacity)
            list[(size_t)packs * stride] = 16 * (uint4)(offsets[0] | offsets[1] << 16, offsets[2] | offsets[3] << 16,
                                                        offsets[4] | offsets[5] << 16, offsets[6] | offsets[7] << 16);
    }
    return packs;
}
