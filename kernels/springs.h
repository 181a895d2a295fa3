// Bonds. Each is listed at both of its ends, by index.
#pragma once
#include "world.h"

// Written by sim/models/springs.cpp.
typedef struct {
    real stiffness, damping, drag;
} Springs;

void add_springs(Sum* sum, uint i, uint first, uint end, __global const uint* partners,
                 __global const real* rest_lengths, __global const uint* slot_of, __global const real4* position,
                 __global const real4* velocity, __constant Springs* springs, __constant World* world) {
    const real3 p = position[i].xyz;
    const real4 v = velocity[i];
    sum->force -= springs->drag * v.w * v.xyz;
    for (uint bond = first; bond < end; ++bond) {
        const uint j = slot_of[partners[bond]];
        const real3 direct = p - position[j].xyz;
        const real3 apart = NEAREST_IMAGE(direct, world->period.xyz);
        const real distance = sqrt(squared(apart));
        // A spring with no length of its own has no need of a direction.
        if (distance == 0 && rest_lengths[bond] == 0)
            continue;
        const real3 normal = apart / distance;
        const real stretch = distance - rest_lengths[bond];
        const real push = -springs->stiffness * stretch - springs->damping * inner(v.xyz - velocity[j].xyz, normal);
        sum->force += push * normal;
        sum->energy += springs->stiffness * stretch * stretch / 4;
        sum->virial += push * distance / 2;
    }
}
