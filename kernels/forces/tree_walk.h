// The pull on each particle by the tree of tree_layout.h. A cell that is far enough acts through its mass and second
// moments, and the particle looks into any other. Each particle chooses for itself, so its force does not depend on
// how a device groups the work.
#pragma once
#include "tree_building.h"

// One particle's way through the tree, with its sums for a unit of G and of its own mass.
typedef struct {
    real3 place;
    real softening_squared;
    uint rank;
    Accumulator x, y, z, potential;
} Walk;

INLINE void add_eight_bodies(Walk* walk, __global const real4* restrict bodies, uint from, uint end) {
    const uint8 rank = from + (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
    const Octet others = gather(bodies, min(rank, (uint8)(end - 1)));
    const mask8 counts = convert_mask8((rank != walk->rank) & (rank < end));
    const real8 dx = walk->place.x - others.x, dy = walk->place.y - others.y, dz = walk->place.z - others.z;
    const real8 softened = dz * dz + (dy * dy + (dx * dx + walk->softening_squared));
    const real8 nearness = INVERSE_ROOT(counts ? softened : (real8)(1));
    const real8 depth = (counts ? others.w : (real8)(0)) * nearness, strength = depth * (nearness * nearness);
    ADD_EIGHT(walk->potential, depth, (real8)(1));
    ADD_EIGHT(walk->x, strength, dx);
    ADD_EIGHT(walk->y, strength, dy);
    ADD_EIGHT(walk->z, strength, dz);
}

// Adds those of eight cells that are far enough, and returns a bit for each of the others.
INLINE uint add_far_cells(Walk* walk, __global const CellPack* restrict cells) {
    const real8 dx = walk->place.x - cells->x, dy = walk->place.y - cells->y, dz = walk->place.z - cells->z;
    const real8 apart = dx * dx + dy * dy + dz * dz;
    // False for a NaN, which so reaches the force at once, and not after a visit to every particle.
    const mask8 is_near = apart <= cells->too_near;
    const real8 nearness = is_near ? (real8)(0) : INVERSE_ROOT(is_near ? (real8)(1) : apart + walk->softening_squared);

    // With the softened distance R, the direction u = d / R and the moments S, Taylor's series gives the potential
    //   -m/R (1 + (3 u·Su - tr S) / 2R²),
    // and the force is its gradient. Using u for d keeps every product within the range of R².
    const real8 ux = dx * nearness, uy = dy * nearness, uz = dz * nearness, inverse_square = nearness * nearness;
    const real8 sx = cells->xx * ux + cells->xy * uy + cells->xz * uz,
                sy = cells->xy * ux + cells->yy * uy + cells->yz * uz,
                sz = cells->xz * ux + cells->yz * uy + cells->zz * uz;
    const real8 along = ux * sx + uy * sy + uz * sz, trace = cells->xx + cells->yy + cells->zz;
    const real8 depth = cells->mass * nearness, strength = depth * nearness;
    const real8 radial = 1 + (real)1.5f * inverse_square * (5 * along - trace), sideways = -3 * inverse_square;
    ADD_EIGHT(walk->potential, depth, 1 + (real)0.5f * inverse_square * (3 * along - trace));
    ADD_EIGHT(walk->x, strength, radial * ux + sideways * sx);
    ADD_EIGHT(walk->y, strength, radial * uy + sideways * sy);
    ADD_EIGHT(walk->z, strength, radial * uz + sideways * sz);
    return bits_of(convert_int8(is_near));
}

#define TREE_PARAMETERS                                                                                                \
    Walk *walk, __global const real4 *restrict bodies, __global const Branch *restrict branches,                       \
        __global const CellPack *restrict tree

INLINE void add_leaf(Walk* walk, __global const real4* restrict bodies, __global const Branch* restrict branch,
                     uint cell) {
    const uint end = branch->starts[cell + 1];
#pragma unroll 1
    for (uint from = branch->starts[cell]; from < end; from += 8)
        add_eight_bodies(walk, bodies, from, end);
}

// Depth first. Left to themselves, the lanes of a GPU would drift apart in the tree for good. So the work-items that
// run in step all go wherever one of them must, and each only looks into the cells that are near to itself. Neighbours
// on the curve want nearly the same cells, so they seldom idle, and they read the same memory.
INLINE void walk_from_root(TREE_PARAMETERS) {
    const uint lanes = lanes_in_step();
    // `waiting` has a bit for each cell of the branch that some lane has yet to look into, and above those the bits of
    // this lane's own.
    uint number = 0, waiting = 0, link = 0;
    uint2 above[TREE_DEPTH]; // the same two for the branches above
    int depth = 0;
    bool looks = true;
    do {
        above[depth++] = (uint2)(number, waiting);
        number = link;
        uint near = 0;
        if (looks)
            near = add_far_cells(walk, tree + number) & branches[number].occupied;
        waiting = near << 8 | bits_of_any(lanes, near);
        for (link = 0; link == 0 && depth > 0;) {
            if ((waiting & 255) == 0) {
                --depth;
                number = above[depth].x;
                waiting = above[depth].y;
                continue;
            }
            const uint cell = LOWEST_BIT(waiting);
            waiting ^= 1U << cell;
            looks = waiting >> (8 + cell) & 1;
            link = branches[number].links[cell];
            if (link == 0 && looks)
                add_leaf(walk, bodies, branches + number, cell);
        }
    } while (link != 0);
}

GROUP_KERNEL void walk_tree(uint step, Moment moment, uint turn, uint count, __constant World* world,
                            __global const uint* latch, __constant real* constants, __global const real4* position,
                            __global const real4* velocity, __global const uint* curve_slots,
                            __global const uint* ranks, __global const real4* restrict bodies,
                            __global const Branch* restrict branches, __global const CellPack* restrict tree,
                            __global real4* pull, __global real* virial) {
    const uint item = get_global_id(0);
    if (item >= count || halted_before(latch, WATCHING(step)))
        return;
    // The tracer takes a work-item's number for a slot. That is slower, and changes no result.
    const uint i = NS_TRACED ? item : curve_slots[HALF(turn) + item];
    __constant SelfGravity* gravity = MODEL(SelfGravity, NS_SELF_GRAVITY);
    Walk walk;
    walk.place = position[i].xyz;
    walk.softening_squared = gravity->softening_squared;
    walk.rank = ranks[i];
    walk.x = walk.y = walk.z = walk.potential = 0;
    walk_from_root(&walk, bodies, branches, tree);
    store_pull((real4)(TOTAL(walk.x), TOTAL(walk.y), TOTAL(walk.z), TOTAL(walk.potential)), walk.place, velocity[i].w,
               gravity, world, pull + i, virial + i);
}
