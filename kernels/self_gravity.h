// The pull of all particles on each, a work-group's worth at a time through local memory.
#pragma once
#include "packs.h"

// Written by sim/models/self_gravity.cpp.
typedef struct {
    real g, softening_squared;
} SelfGravity;

// `pull` gets the force and the energy of each slot, and `pull_virial` the virial.
GROUP_KERNEL void attract(uint step, Moment moment, uint count, __global const uint* latch, __constant real* constants,
                          __global const real4* position, __global const real4* velocity, __global real4* pull,
                          __global real* pull_virial) {
    __local real8 tile[4][NS_GROUP_SIZE / 8];
    __constant SelfGravity* gravity = (__constant SelfGravity*)(constants + NS_SELF_GRAVITY);
    const uint i = min((uint)get_global_id(0), count - 1), lane = get_local_id(0);
    const uint end = halted_before(latch, WATCHING(step)) ? 0 : count;
    const real3 p = position[i].xyz;
    const real softening_squared = gravity->softening_squared;
    CentralSum central = NO_CENTRAL_SUM;
    Accumulator potential = 0;
    for (uint first = 0; first < end; first += NS_GROUP_SIZE) {
        const uint source = min(first + lane, count - 1);
        const real4 q = position[source];
        ((__local real*)tile[0])[lane] = q.x;
        ((__local real*)tile[1])[lane] = q.y;
        ((__local real*)tile[2])[lane] = q.z;
        ((__local real*)tile[3])[lane] = velocity[source].w;
        barrier(CLK_LOCAL_MEM_FENCE);
        // Each tile has a sum of its own, which keeps the rounding of a long sum small.
        CentralSum part = NO_CENTRAL_SUM;
        Accumulator part_potential = 0;
        const bool is_plain = first != get_group_id(0) * NS_GROUP_SIZE && first + NS_GROUP_SIZE <= count;
        for (uint pack = 0; pack < NS_GROUP_SIZE / 8; ++pack) {
            Octet d = {p.x - tile[0][pack], p.y - tile[1][pack], p.z - tile[2][pack], (real8)(0)};
            d.w = d.x * d.x + d.y * d.y + d.z * d.z;
            real8 softened = d.w + softening_squared, mass = tile[3][pack];
            if (!is_plain) {
                const uint8 j = first + 8 * pack + (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
                const mask8 counts = convert_mask8((j != i) & (j < count));
                softened = counts ? softened : (real8)(1);
                mass = counts ? mass : (real8)(0);
            }
            const real8 nearness = rsqrt(softened);
            ADD_PRODUCTS(part_potential, mass, nearness);
            add_central(&part, mass * nearness * nearness * nearness, d);
        }
        central.x += part.x;
        central.y += part.y;
        central.z += part.z;
        central.virial += part.virial;
        potential += part_potential;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_global_id(0) < end) {
        const real mass = velocity[i].w;
        pull[i] = -gravity->g * (real4)(CENTRAL_FORCE(central), TOTAL(potential) / 2) * mass;
        pull_virial[i] = -gravity->g * TOTAL(central.virial) / 2 * mass;
    }
}
