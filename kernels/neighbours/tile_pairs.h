// A tile's surroundings in local memory, as the pair sum reads them. tile_layout.h explains tiles.
//
// A pack of a tiled list is eight offsets into that memory, in bytes and of 16 bits each. The memory holds TILE_FIELDS
// arrays of TILE_WORDS. The first has the positions, each as the image nearest to the tile's centre, so that no pair
// has to look for its own.
#pragma once
#include "packs.h"

// After the types that it needs.
#include "tile_layout.h"

#define TILE_PLACES (8 * TILE_OCTETS)

// Entries are read 16 bytes at a time, so each half of a double4 has an array of its own.
#if NS_DOUBLE
typedef double2 TileWord;
#define TILE_WORDS (2 * TILE_PLACES)
#define STORE_ENTRY(memory, place, entry) ((memory)[place] = (entry).lo, (memory)[TILE_PLACES + (place)] = (entry).hi)
#define ENTRY_FROM(word) (real4)(*(word), (word)[TILE_PLACES])
#else
typedef float4 TileWord;
#define TILE_WORDS TILE_PLACES
#define STORE_ENTRY(memory, place, entry) ((memory)[place] = (entry))
#define ENTRY_FROM(word) *(word)
#endif

// The slot of a work-item's particle; `count` where it has none.
INLINE uint slot_in_tile(__global const Tile* restrict tile, uint item, uint count) {
    uint run = 0;
#pragma unroll
    for (uint other = 0; other < MOST_OWN_RUNS; ++other)
        run += item >= tile->own_end[other];
    return run < MOST_OWN_RUNS ? item + tile->own_shift[run] : count;
}

INLINE real3 image_in_tile(real3 p, real3 centre, __constant World* world) {
    const real3 out = p - centre, period = world->period.xyz;
    return fabs(out) > period / 2 ? p - copysign(period, out) : p;
}

#if NS_SPECIES > 1
#define SPECIES_OF(slot) traits[slot].x
#else
#define SPECIES_OF(slot) 0
#endif

// What an array of the memory holds: positions, with the species or with their own w, or any other values.
enum { PLACES_WITH_SPECIES, PLACES, VALUES };

// The whole group must call this, and pass a barrier before it reads.
INLINE void load_tile(__local TileWord* memory, uint content, __global const Tile* restrict tile, uint count,
                      __constant World* world, __global const real4* restrict field,
                      __global const real4* restrict traits) {
    enum { ROUNDS = (TILE_PLACES + NS_GROUP_SIZE - 1) / NS_GROUP_SIZE };
    // Beyond any cutoff, and yet its square is finite.
    const real4 far_away = (real4)((real3)(1e15f), 0);
    // All reads are under way before the first is waited for.
    real4 entries[ROUNDS];
#pragma unroll
    for (uint round = 0; round < ROUNDS; ++round) {
        const uint place = round * NS_GROUP_SIZE + get_local_id(0);
        const uint octet = place < TILE_PLACES ? tile->octets[place / 8] : NO_OCTET;
        const uint slot = min(8 * octet + place % 8, count - 1);
        entries[round] = octet == NO_OCTET                ? far_away
                         : content != PLACES_WITH_SPECIES ? field[slot]
                                                          : (real4)(field[slot].xyz, SPECIES_OF(slot));
    }
    const real3 centre = tile->centre.xyz;
#pragma unroll
    for (uint round = 0; round < ROUNDS; ++round) {
        const uint place = round * NS_GROUP_SIZE + get_local_id(0);
        real4 entry = entries[round];
        if (content != VALUES)
            entry.xyz = image_in_tile(entry.xyz, centre, world);
        if (place < TILE_PLACES)
            STORE_ENTRY(memory, place, entry);
    }
}

INLINE real4 entry_at(__local const TileWord* memory, uint offset) {
    __local const TileWord* word = (__local const TileWord*)((__local const char*)memory + offset);
    return ENTRY_FROM(word);
}

INLINE Octet gather_from_tile(__local const TileWord* memory, FetchedPack s) {
    return transposed(entry_at(memory, s.x & 0xffff), entry_at(memory, s.x >> 16), entry_at(memory, s.y & 0xffff),
                      entry_at(memory, s.y >> 16), entry_at(memory, s.z & 0xffff), entry_at(memory, s.z >> 16),
                      entry_at(memory, s.w & 0xffff), entry_at(memory, s.w >> 16));
}
