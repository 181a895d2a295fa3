// Sorts the particles by cell, and within a cell by index. The order depends on positions and indices alone.
#include "rough_anchors.h"

// `home` gets each slot's cell, and its order of arrival there, which depends on scheduling.
GROUP_KERNEL void count_cells(REBUILD_PARAMETERS, uint count, int4 cells, __constant World* world,
                              __constant Search* search, __global const real4* position, __global uint* population,
                              __global uint2* home) {
    const uint i = get_global_id(0);
    if (i >= count || !IS_REBUILD_DUE)
        return;
    const int3 at = cell_of(position[i].xyz, cells, world, search);
    const uint cell = (at.z * cells.y + at.y) * cells.x + at.x;
    home[i] = (uint2)(cell, atomic_inc(population + cell));
}

// The cells' first slots are a running sum of their populations. A work-item takes eight cells, and a group's cells are
// a block.
uint sum_of_eight(uint8 v) {
    return v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7;
}

GROUP_KERNEL void sum_blocks(__global const uint8* population, __global uint* block_sums) {
    __local uint shares[NS_GROUP_SIZE];
    shares[get_local_id(0)] = sum_of_eight(population[get_global_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        uint sum = 0;
        for (uint lane = 0; lane < NS_GROUP_SIZE; ++lane)
            sum += shares[lane];
        block_sums[get_group_id(0)] = sum;
    }
}

// `sums` has `sums_per_block` numbers for each block. For a few blocks it is the populations, which saves a launch.
GROUP_KERNEL void find_cell_starts(REBUILD_PARAMETERS, uint sums_per_block, __global const uint* sums,
                                   __global const uint8* population, __global uint8* cell_start) {
    __local uint earlier[NS_GROUP_SIZE], shares[NS_GROUP_SIZE];
    const uint lane = get_local_id(0);
    const uint8 own = population[get_global_id(0)];
    uint sum = 0;
#pragma unroll 8
    for (uint k = lane; k < get_group_id(0) * sums_per_block; k += NS_GROUP_SIZE)
        sum += sums[k];
    earlier[lane] = sum;
    shares[lane] = sum_of_eight(own);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint start = 0;
    for (uint other = 0; other < NS_GROUP_SIZE; ++other)
        start += earlier[other] + (other < lane ? shares[other] : 0);
    uint8 through = own + (uint8)(0, own.s012, own.s3456);
    through += (uint8)(0, 0, through.s01, through.s2345);
    through += (uint8)((uint4)(0), through.s0123);
    if (IS_REBUILD_DUE)
        cell_start[get_global_id(0)] = start + through - own;
}

// Also empties the cells for the next time.
GROUP_KERNEL void list_members(REBUILD_PARAMETERS, uint count, __global const uint2* home,
                               __global const uint* cell_start, __global const uint* index, __global uint* members,
                               __global uint* population) {
    const uint i = get_global_id(0);
    if (i >= count || !IS_REBUILD_DUE)
        return;
    const uint2 at = home[i];
    members[cell_start[at.x] + at.y] = index[i];
    if (at.y == 0)
        population[at.x] = 0;
}

// Moves each particle to its cell, and within it to its rank by index, which undoes the order of arrival.
GROUP_KERNEL void sort_particles(REBUILD_PARAMETERS, uint count, __global const uint2* restrict home,
                                 __global const uint* restrict cell_start, __global const uint* restrict members,
                                 __global const uint* restrict index, __global const real4* restrict position,
                                 __global const real4* restrict previous, __global const real4* restrict velocity,
                                 __global const real4* restrict origin, __global uint* new_index,
                                 __global real4* new_position, __global real4* new_previous,
                                 __global real4* new_velocity, __global real4* new_origin, __global real* anchors,
                                 __global uint* source, int4 cells, __constant World* world, __constant Search* search,
                                 __global half* rough_anchors) {
    const uint i = get_global_id(0);
    if (i >= count || !IS_REBUILD_DUE)
        return;
    const uint mine = index[i];
    const real4 p = position[i], before = previous[i], v = velocity[i], from = origin[i];
    const uint first = cell_start[home[i].x];
    const uint end = cell_start[home[i].x + 1];
    uint slot = first;
    for (uint other = first; other < end; ++other)
        slot += members[other] < mine;
    source[slot] = i;
    new_index[slot] = mine;
    new_position[slot] = p;
    new_previous[slot] = before;
    new_velocity[slot] = v;
    new_origin[slot] = from;
    // The search goes by signs, and a NaN may have either. Infinity has the same cell.
    const real3 anchor = fmin(p.xyz, (real)INFINITY);
    anchors[slot] = anchor.x;
    anchors[ANCHOR_COLUMN(count) + slot] = anchor.y;
    anchors[2 * ANCHOR_COLUMN(count) + slot] = anchor.z;
#if NS_BY_CONTACT
    anchors[3 * ANCHOR_COLUMN(count) + slot] = isfinite(p.w) ? p.w : 0;
#endif
#if NS_ROUGH
    store_rough_anchor(slot, p.xyz, cells, world, search, rough_anchors);
#endif
}

// Takes a further array along.
GROUP_KERNEL void sort_field(REBUILD_PARAMETERS, uint count, __global const uint* source, __global const real4* from,
                             __global real4* to) {
    const uint i = get_global_id(0);
    if (i < count && IS_REBUILD_DUE)
        to[i] = from[source[i]];
}

GROUP_KERNEL void anchors_by_index(uint count, __global const uint* index, __global const real* anchors,
                                   __global const real4* position, __global real4* to) {
    const uint i = get_global_id(0);
    if (i < count)
        to[index[i]] = (real4)(anchor_of(i, count, anchors), position[i].w);
}
