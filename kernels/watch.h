// The test of one particle, and the statistics of one step. Only strictly built programs may include this file:
// under relaxed math a compiler may assume that there is no NaN.
#pragma once
#include "world.h"

// In the order of FaultKind.
#define NON_FINITE 0
#define TOO_FAST 1
#define ESCAPED 2
#define FAULT_KINDS 3

#if NS_DOUBLE
#define IS_NON_FINITE(bits, v) ((as_long##bits(v) & 0x7ff0000000000000L) == 0x7ff0000000000000L)
#else
#define IS_NON_FINITE(bits, v) ((as_int##bits(v) & 0x7f800000) == 0x7f800000)
#endif

// Unlike fmax, this does not hide a NaN.
real higher(real a, real b) {
    return a > b || a != a ? a : b;
}

// A speed of 1e34 is still a number, although its square is not.
real speed_of(real3 v) {
    const real largest = higher(fabs(v.x), higher(fabs(v.y), fabs(v.z)));
    if (largest < (real)1e18f && largest > (real)1e-18f)
        return sqrt(squared(v));
    return largest > 0 && largest < INFINITY ? largest * sqrt(squared(v / largest)) : largest;
}

// One bit for each kind of fault that the particle has.
uint faults_of(real4 p, real4 v, real4 f, real speed, __constant World* world) {
    const bool non_finite = any(IS_NON_FINITE(4, p) | IS_NON_FINITE(4, v)) || any(IS_NON_FINITE(3, f.xyz));
    const bool escaped = any(world->walled.xyz > (real)0 && (p.xyz < world->lo.xyz || p.xyz > world->hi.xyz));
    return non_finite << NON_FINITE | (speed > world->speed_limit) << TOO_FAST | escaped << ESCAPED;
}

// Statistics are a real4: highest speed, kinetic energy, potential energy, virial.
real4 combined(real4 a, real4 b) {
    return (real4)(higher(a.x, b.x), a.yzw + b.yzw);
}

// Tests one particle, latches the step if it is bad, and returns its statistics.
real4 watch_particle(uint step, real4 p, real4 v, real4 f, real virial, __constant World* world, __global uint* latch,
                     __global uint* fault_counts) {
    const real speed = speed_of(v.xyz);
    const uint faults = faults_of(p, v, f, speed, world);
    if (faults) {
        halt_at(latch, WATCHING(step));
        for (uint kind = 0; kind < FAULT_KINDS; ++kind)
            if (faults >> kind & 1)
                atomic_inc(fault_counts + kind);
    }
    return (real4)(speed, (real)0.5f * v.w * squared(v.xyz), f.w, virial);
}

// Combines the work-items' statistics, always in the same order, and stores them. The whole group must call this.
void store_group_statistics(real4 mine, __local real4* scratch, __global real4* result) {
    const uint lane = get_local_id(0);
    scratch[lane] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < 16) {
        real4 sum = scratch[lane];
        for (uint other = 16; other < NS_GROUP_SIZE; other += 16)
            sum = combined(sum, scratch[lane + other]);
        scratch[lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        real4 sum = scratch[0];
        for (uint other = 1; other < 16; ++other)
            sum = combined(sum, scratch[other]);
        *result = sum;
    }
}

// This group's place in the ring of statistics.
#define GROUP_ENTRY(ring, step) ((ring) + (size_t)(step)*get_num_groups(0) + get_group_id(0))
