// Sorts the particles by cell and lists their neighbours. The order depends on positions and indices alone.
//
// Cell coordinates wrap around on every axis, periodic or not. Distant particles may then share a cell, which costs a
// distance test; in return a particle anywhere in open space, or in a huge empty box, has a cell.
#include "neighbours.h"

int3 cell_of(real3 p, int4 cells, __constant World* world, __constant Search* search) {
    const real3 scaled = floor((p - world->lo.xyz) * search->cells_per_length.xyz);
    // fmin and fmax turn a NaN into a number.
    const int3 cell = convert_int3(fmax(fmin(scaled, search->last_cell.xyz), -search->last_cell.xyz)) % cells.xyz;
    return cell < 0 ? cell + cells.xyz : cell;
}

// `home` gets each slot's cell, and its order of arrival there, which depends on scheduling.
GROUP_KERNEL void count_cells(uint count, int4 cells, __constant World* world, __constant Search* search,
                              __global const real4* position, __global uint* population, __global uint2* home) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const int3 at = cell_of(position[i].xyz, cells, world, search);
    const uint cell = (at.z * cells.y + at.y) * cells.x + at.x;
    home[i] = (uint2)(cell, atomic_inc(population + cell));
}

// The cells' first slots are a running sum of their populations, taken in chunks of NS_CHUNK cells.
GROUP_KERNEL void sum_chunks(uint chunks, __global const uint* population, __global uint* chunk_sum) {
    const uint chunk = get_global_id(0);
    if (chunk >= chunks)
        return;
    uint sum = 0;
    for (uint k = 0; k < NS_CHUNK; ++k)
        sum += population[chunk * NS_CHUNK + k];
    chunk_sum[chunk] = sum;
}

// Runs as a single group.
GROUP_KERNEL void scan_chunks(uint chunks, __global uint* chunk_sum) {
    __local uint share_sum[NS_GROUP_SIZE];
    const uint lane = get_local_id(0);
    const uint share = (chunks + NS_GROUP_SIZE - 1) / NS_GROUP_SIZE;
    const uint first = min(lane * share, chunks);
    const uint end = min(first + share, chunks);
    uint sum = 0;
    for (uint chunk = first; chunk < end; ++chunk)
        sum += chunk_sum[chunk];
    share_sum[lane] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint before = 0;
    for (uint other = 0; other < lane; ++other)
        before += share_sum[other];
    for (uint chunk = first; chunk < end; ++chunk) {
        const uint own = chunk_sum[chunk];
        chunk_sum[chunk] = before;
        before += own;
    }
}

// Also empties the cells for the next build.
GROUP_KERNEL void find_cell_starts(uint chunks, __global const uint* chunk_start, __global uint* population,
                                   __global uint* cell_start) {
    const uint chunk = get_global_id(0);
    if (chunk >= chunks)
        return;
    uint start = chunk_start[chunk];
    for (uint cell = chunk * NS_CHUNK; cell < (chunk + 1) * NS_CHUNK; ++cell) {
        cell_start[cell] = start;
        start += population[cell];
        population[cell] = 0;
    }
}

GROUP_KERNEL void list_members(uint count, __global const uint2* home, __global const uint* cell_start,
                               __global const uint* index, __global uint* members) {
    const uint i = get_global_id(0);
    if (i < count)
        members[cell_start[home[i].x] + home[i].y] = index[i];
}

// Moves each particle to its cell, and within it to its rank by index, which undoes the order of arrival.
GROUP_KERNEL void sort_particles(uint count, __global const uint2* home, __global const uint* cell_start,
                                 __global const uint* members, __global const uint* index,
                                 __global const real4* position, __global const real4* previous,
                                 __global const real4* velocity, __global uint* new_index, __global real4* new_position,
                                 __global real4* new_previous, __global real4* new_velocity, __global real4* anchor,
                                 __global uint* source) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const uint mine = index[i];
    const uint first = cell_start[home[i].x];
    const uint end = cell_start[home[i].x + 1];
    uint slot = first;
    for (uint other = first; other < end; ++other)
        slot += members[other] < mine;
    source[slot] = i;
    new_index[slot] = mine;
    new_position[slot] = anchor[slot] = position[i];
    new_previous[slot] = previous[i];
    new_velocity[slot] = velocity[i];
}

// Takes a further array along.
GROUP_KERNEL void sort_field(uint count, __global const uint* source, __global const real4* from, __global real4* to) {
    const uint i = get_global_id(0);
    if (i < count)
        to[i] = from[source[i]];
}

#if NS_BY_CONTACT
// Grains reach only as far as their own radii.
#define REACH_SQUARED(p, q) ((p.w + q.w + search->skin) * (p.w + q.w + search->skin))
#else
#define REACH_SQUARED(p, q) reach_squared
#endif

// One bit for each of up to 32 slots from `first` on that lies within reach.
uint within_reach(real4 p, uint first, uint length, bool wraps, real3 period, __constant Search* search,
                  __global const real4* position) {
    const real reach_squared = search->reach * search->reach;
    uint hits = 0;
    if (wraps) {
        for (uint k = 0; k < length; ++k) {
            const real4 q = position[first + k];
            const real3 d = p.xyz - q.xyz;
            hits |= (uint)(squared(NEAREST_IMAGE(d, period)) < REACH_SQUARED(p, q)) << k;
        }
    } else {
        for (uint k = 0; k < length; ++k) {
            const real4 q = position[first + k];
            hits |= (uint)(squared(p.xyz - q.xyz) < REACH_SQUARED(p, q)) << k;
        }
    }
    return hits;
}

// A particle with more packs than `capacity` only counts them; the host then grows the list and calls this again.
GROUP_KERNEL void list_neighbours(uint count, uint capacity, int4 cells, __constant World* world,
                                  __constant Search* search, __global const real4* position,
                                  __global const uint* cell_start, __global uint8* list, __global uint* pack_count,
                                  __global uint* most_packs) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const real3 p = position[i].xyz;
    const real3 period = world->period.xyz;
    const bool wraps = near_periodic_face(p, search->reach, world);

    // With fewer than three cells along an axis, each is visited once.
    const int3 span = min(cells.xyz, 3);
    const int3 corner = (cell_of(p, cells, world, search) + cells.xyz - 1) % cells.xyz;
    uint8 pack = (uint8)(i);
    uint found = 0;
    for (int z = 0; z < span.z; ++z)
        for (int y = 0; y < span.y; ++y) {
            __global const uint* row =
                cell_start + ((corner.z + z) % cells.z * cells.y + (corner.y + y) % cells.y) * cells.x;
            // A row's cells are one stretch of slots, or two where it wraps around.
            for (int part = 0; part < 2; ++part) {
                const uint end = row[part ? max(corner.x + span.x - cells.x, 0) : min(corner.x + span.x, cells.x)];
                for (uint first = row[part ? 0 : corner.x]; first < end; first += 32) {
                    uint hits =
                        within_reach(position[i], first, min(end - first, 32u), wraps, period, search, position);
                    if (i - first < 32)
                        hits &= ~(1u << (i - first));
                    while (hits) {
                        const uint bit = 31 - clz(hits);
                        hits ^= 1u << bit;
                        pack = (uint8)(pack.s1234, pack.s567, first + bit);
                        if (++found % 8 == 0 && found / 8 <= capacity)
                            list[PACK_AT(i, found / 8 - 1, count, capacity)] = pack;
                    }
                }
            }
        }

    const uint packs = (found + 7) / 8;
    if (packs > capacity)
        atomic_max(most_packs, packs);
    else if (found % 8)
        list[PACK_AT(i, packs - 1, count, capacity)] = (uint8)(7, 6, 5, 4, 3, 2, 1, 0) < found % 8 ? pack : (uint8)(i);
    pack_count[i] = packs;
}
