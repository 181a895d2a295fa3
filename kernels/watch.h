// The test of one particle, and the statistics of one step. Only strictly built programs may include this file:
// under relaxed math a compiler may assume that there is no NaN.
#pragma once
#include "contacts.h"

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
uint faults_of(real4 p, real4 v, real4 f, real3 spin, real speed, __constant World* world) {
    const bool non_finite =
        any(IS_NON_FINITE(4, p) | IS_NON_FINITE(4, v)) || any(IS_NON_FINITE(3, f.xyz) | IS_NON_FINITE(3, spin));
    const bool escaped = any(world->walled.xyz > (real)0 && (p.xyz < world->lo.xyz || p.xyz > world->hi.xyz));
    return non_finite << NON_FINITE | (speed > world->speed_limit) << TOO_FAST | escaped << ESCAPED;
}

// As StepStatistics: highest speed, kinetic and potential energy, virial, momentum, squared displacement; and where
// particles spin, the energy of that.
#if NS_SPINS
typedef real16 Statistics;
#define SPIN_OF(spin, i) (spin)[i].xyz
#else
typedef real8 Statistics;
#define SPIN_OF(spin, i) (real3)(0)
#endif

Statistics combined(Statistics a, Statistics b) {
    Statistics sum = a + b;
    sum.s0 = higher(a.s0, b.s0);
    return sum;
}

// Tests one particle, latches the step if it is bad, and returns its statistics.
Statistics watch_particle(uint step, real4 p, real4 v, real4 f, real3 spin, real3 origin, real virial,
                          __constant World* world, __global uint* latch, __global uint* fault_counts) {
    const real speed = speed_of(v.xyz);
    const uint faults = faults_of(p, v, f, spin, speed, world);
    if (faults) {
        halt_at(latch, WATCHING(step));
        for (uint kind = 0; kind < FAULT_KINDS; ++kind)
            if (faults >> kind & 1)
                atomic_inc(fault_counts + kind);
    }
    const real8 common =
        (real8)(speed, (real)0.5f * v.w * squared(v.xyz), f.w, virial, v.w * v.xyz, squared(p.xyz - origin));
#if NS_SPINS
    return (real16)(common, moment_of_inertia(p.w, v.w) * squared(spin) / 2, (real3)(0), (real4)(0));
#else
    return common;
#endif
}

// Where a particle is drawn: where it is, unless that is nowhere or more than a box beyond a wall.
real3 shown_position(real3 now, real3 before, __constant World* world) {
    const real3 size = world->hi.xyz - world->lo.xyz;
    const bool far_out = any(world->walled.xyz > (real)0 && (now < world->lo.xyz - size || now > world->hi.xyz + size));
    const real3 shown = far_out || any(IS_NON_FINITE(3, now)) ? before : now;
    return IS_NON_FINITE(3, shown) ? (world->lo.xyz + world->hi.xyz) / 2 : shown;
}

// Combines the work-items' statistics, always in the same order, and stores them. The whole group must call this.
void store_group_statistics(Statistics mine, __local Statistics* scratch, __global Statistics* result) {
    const uint lane = get_local_id(0);
    scratch[lane] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < 16) {
        Statistics sum = scratch[lane];
        for (uint other = 16; other < NS_GROUP_SIZE; other += 16)
            sum = combined(sum, scratch[lane + other]);
        scratch[lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        Statistics sum = scratch[0];
        for (uint other = 1; other < 16; ++other)
            sum = combined(sum, scratch[other]);
        *result = sum;
    }
}

// This group's place in the ring of statistics.
#define GROUP_ENTRY(ring, step) ((ring) + (size_t)(step)*get_num_groups(0) + get_group_id(0))
