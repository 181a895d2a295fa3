// The test of one particle, and the statistics of one step. Only strictly built programs may include this file:
// under relaxed math a compiler may assume that there is no NaN.
#pragma once
#include "contacts.h"
#include "vendor.h"

// In the order of FaultKind.
#define NON_FINITE 0
#define TOO_FAST 1
#define ESCAPED 2
#define FAULT_KINDS 3

// Speeds are never negative, so they are ordered as their bits are, with NaN on top.
#if NS_DOUBLE
#define HIGHER_SPEED(a, b) as_double(max(as_ulong(a), as_ulong(b)))
#define IS_NON_FINITE(bits, v) ((as_long##bits(v) & 0x7ff0000000000000L) == 0x7ff0000000000000L)
#else
#define HIGHER_SPEED(a, b) as_float(max(as_uint(a), as_uint(b)))
#define IS_NON_FINITE(bits, v) ((as_int##bits(v) & 0x7f800000) == 0x7f800000)
#endif

// Unlike fmax, this does not hide a NaN.
INLINE real higher(real a, real b) {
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
uint faults_of(real4 p, real4 v, real4 f, real3 spin, real speed, WorldPointer world) {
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

INLINE Statistics combined(Statistics a, Statistics b) {
    Statistics sum = a + b;
    sum.s0 = HIGHER_SPEED(a.s0, b.s0);
    return sum;
}

#define IS_IN_BOX(p) is_between((p).xyz, world->lo.xyz, world->hi.xyz)

// Tests one particle, latches the step if it is bad, and returns its statistics.
INLINE Statistics watch_particle(uint step, real4 p, real4 v, real4 f, real3 spin, real3 origin, real virial,
                                 WorldPointer world, __global uint* latch, __global uint* fault_counts,
                                 bool counts_faults, bool is_in_box) {
    const real speed_squared = squared(v.xyz);
    real speed = ROOT_OF_ONE(speed_squared);
    // Nearly every particle is cleared by this: a sum is finite only if all its terms are.
    real probe = (p.w + v.w) + (f.x + f.y) + (f.z + speed_squared);
#if NS_SPINS
    probe += spin.x + spin.y + spin.z;
#endif
    if (!((fabs(probe) < (real)1e36f) & (speed_squared > (real)1e-35f) & (speed <= world->speed_limit) & is_in_box)) {
        speed = speed_of(v.xyz);
        const uint faults = faults_of(p, v, f, spin, speed, world);
        if (faults)
            halt_at(latch, WATCHING(step));
        for (uint kind = 0; kind < FAULT_KINDS; ++kind)
            if (counts_faults && faults >> kind & 1)
                atomic_inc(fault_counts + kind);
    }
    const real8 common =
        (real8)(speed, (real)0.5f * v.w * speed_squared, f.w, virial, v.w * v.xyz, squared(p.xyz - origin));
#if NS_SPINS
    return (real16)(common, moment_of_inertia(p.w, v.w) * squared(spin) / 2, (real3)(0), (real4)(0));
#else
    return common;
#endif
}

// Where a particle is drawn: where it is, unless that is nowhere or more than a box beyond a wall.
real3 shown_position(real3 now, real3 before, WorldPointer world) {
    const real3 size = world->hi.xyz - world->lo.xyz;
    const bool far_out = any(world->walled.xyz > (real)0 && (now < world->lo.xyz - size || now > world->hi.xyz + size));
    const real3 shown = far_out || any(IS_NON_FINITE(3, now)) ? before : now;
    return IS_NON_FINITE(3, shown) ? (world->lo.xyz + world->hi.xyz) / 2 : shown;
}

#define SCRATCH_LENGTH (NS_GROUP_SIZE + 16)

// Combines the work-items' statistics, always in the same order, and stores them. The whole group must call this.
#if NS_CPU

INLINE void store_group_statistics(Statistics mine, __local Statistics* scratch, __global Statistics* result) {
    const uint lane = get_local_id(0);
    scratch[lane] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < 16) {
        Statistics sum = scratch[lane];
        for (uint other = 16; other < NS_GROUP_SIZE; other += 16)
            sum = combined(sum, scratch[lane + other]);
        scratch[NS_GROUP_SIZE + lane] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == 0) {
        Statistics sum = scratch[NS_GROUP_SIZE];
        for (uint other = 1; other < 16; ++other)
            sum = combined(sum, scratch[NS_GROUP_SIZE + other]);
        *result = sum;
    }
}
#else
// Each statistic has a row of the scratch, which sixteen work-items share. Their results go to its end, and that also
// keeps the rows out of each other's banks.
#define STATISTIC_COUNT (sizeof(Statistics) / sizeof(real))

INLINE real combined_along(__local const real* first, uint length, uint stride, bool is_speed) {
    real sum = first[0], highest = sum;
#pragma unroll
    for (uint k = 1; k < length; ++k) {
        sum += first[k * stride];
        highest = HIGHER_SPEED(highest, first[k * stride]);
    }
    return is_speed ? highest : sum;
}

INLINE void store_group_statistics(Statistics mine, __local Statistics* scratch, __global Statistics* result) {
    const uint lane = get_local_id(0);
    __local real* rows = (__local real*)scratch;
#pragma unroll
    for (uint row = 0; row < 8 + NS_SPINS; ++row)
        rows[row * SCRATCH_LENGTH + lane] = ((const real*)&mine)[row];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint item = lane; item < 16 * (8 + NS_SPINS); item += NS_GROUP_SIZE) {
        __local real* column = rows + item / 16 * SCRATCH_LENGTH + item % 16;
        column[NS_GROUP_SIZE] = combined_along(column, NS_GROUP_SIZE / 16, 16, item < 16);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < STATISTIC_COUNT)
        ((__global real*)result)[lane] =
            lane < 8 + NS_SPINS ? combined_along(rows + lane * SCRATCH_LENGTH + NS_GROUP_SIZE, 16, 1, lane == 0) : 0;
}
#endif

// This group's place in the ring of statistics.
#define GROUP_ENTRY(ring, step) ((ring) + (size_t)(step)*get_num_groups(0) + get_group_id(0))
