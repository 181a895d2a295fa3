// The one traversal of the neighbour list. The host names the force in NS_PAIR_FORCE.
#pragma once
#include "neighbours.h"
#include "pair_forces.h"

typedef struct {
    real3 force;
    real energy; // this particle's half of each pair's
    real virial; // likewise
} PairSum;

// A GPU's lanes are scalar, so it adds up each pack at once; a CPU keeps eight sums in a register.
real lane_total(real8 v) {
    return ((v.s0 + v.s1) + (v.s2 + v.s3)) + ((v.s4 + v.s5) + (v.s6 + v.s7));
}
#if NS_CPU
typedef real8 Accumulator;
#define ADD_PRODUCTS(sum, a, b) ((sum) += (a) * (b))
#define TOTAL(sum) lane_total(sum)
#else
typedef real Accumulator;
#define ADD_PRODUCTS(sum, a, b) ((sum) = add_products(sum, a, b))
#define TOTAL(sum) (sum)
real add_products(real sum, real8 a, real8 b) {
    return sum + a.s0 * b.s0 + a.s1 * b.s1 + a.s2 * b.s2 + a.s3 * b.s3 + a.s4 * b.s4 + a.s5 * b.s5 + a.s6 * b.s6 +
           a.s7 * b.s7;
}
#endif

PairSum sum_pairs(uint i, uint count, uint capacity, __constant World* world, __constant Search* search,
                  __constant real* coefficients, __global const real4* position, __global const uint8* list,
                  uint packs) {
    const real3 p = position[i].xyz;
    const real3 period = world->period.xyz;
    const real cutoff_squared = search->cutoff * search->cutoff;
    const bool wraps = near_periodic_face(p, search->reach, world);

    Accumulator fx = 0, fy = 0, fz = 0, energy = 0, virial = 0;
    for (uint pack = 0; pack < packs; ++pack) {
        const uint8 j = list[PACK_AT(i, pack, count, capacity)];
        const real4 q0 = position[j.s0], q1 = position[j.s1], q2 = position[j.s2], q3 = position[j.s3];
        const real4 q4 = position[j.s4], q5 = position[j.s5], q6 = position[j.s6], q7 = position[j.s7];
        real8 dx = p.x - (real8)(q0.x, q1.x, q2.x, q3.x, q4.x, q5.x, q6.x, q7.x);
        real8 dy = p.y - (real8)(q0.y, q1.y, q2.y, q3.y, q4.y, q5.y, q6.y, q7.y);
        real8 dz = p.z - (real8)(q0.z, q1.z, q2.z, q3.z, q4.z, q5.z, q6.z, q7.z);
        if (wraps) {
            dx = NEAREST_IMAGE(dx, period.x);
            dy = NEAREST_IMAGE(dy, period.y);
            dz = NEAREST_IMAGE(dz, period.z);
        }
        const real8 distance_squared = dx * dx + dy * dy + dz * dz;
        const mask8 counts = (distance_squared < cutoff_squared) & convert_mask8(j != i);
        // The formula never sees the padding's distance of zero: relaxed math could let that NaN through.
        const real8 safe_squared = counts ? distance_squared : (real8)(cutoff_squared);
        const PairTerm term = NS_PAIR_FORCE(safe_squared, coefficients);
        const real8 strength = counts ? term.force_over_distance : (real8)(0);
        ADD_PRODUCTS(fx, strength, dx);
        ADD_PRODUCTS(fy, strength, dy);
        ADD_PRODUCTS(fz, strength, dz);
        ADD_PRODUCTS(virial, strength, safe_squared);
        ADD_PRODUCTS(energy, counts ? term.energy : (real8)(0), (real8)(1));
    }
    const PairSum sum = {(real3)(TOTAL(fx), TOTAL(fy), TOTAL(fz)), TOTAL(energy) / 2, TOTAL(virial) / 2};
    return sum;
}
