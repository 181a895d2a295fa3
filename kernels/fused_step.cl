// Pair forces in one launch a step. It finds the forces, finishes the step, watches it, and takes the first half of the
// next without storing anything in between. Others still read the old positions, so the new ones go elsewhere, and a
// halt finds the old ones whole.
#include "pair_sum.h"
#include "travel.h"
#include "watch.h"

// What a launch does, as in sim/engine/fused_stepper.cpp. They are no kernels of their own, as the same instructions
// must run however the steps are divided between launches.
#define SETTLE 1    // the second half of `now`
#define MOVE 2      // the first half of `next`
#define TAKE_BACK 4 // before all else: undoes the last launch's MOVE

#define GROUP_PARTICLES (NS_GROUP_SIZE / NS_TEAM)

GROUP_KERNEL void take_step(uint step, Moment now, Moment next, uint parts, __global const real4* restrict position,
                            __global real4* velocity, __global real4* next_position, __global real4* next_velocity,
                            uint count, ulong seed, __constant World* world, __constant real* constants,
                            __global uint* latch, __global uint* fault_counts, __global Statistics* ring,
                            __global real4* force, __global real4* origin, __global const uint* index,
                            __global const real4* traits, __global const real4* pair_table,
                            __global const Descent* descent, LIST_PARAMETERS(const)) {
    __local Statistics scratch[SCRATCH_LENGTH];
    const uint lane = get_local_id(0), member = lane / GROUP_PARTICLES;
    const uint i = get_group_id(0) * GROUP_PARTICLES + lane % GROUP_PARTICLES;
    const bool is_halted = halted_before(latch, parts & SETTLE ? WATCHING(step) : MOVING(step));
#if !NS_CPU
    if (is_halted)
        return;
#endif
    const bool has_work = i < count && !is_halted;
    real4 p = 0;
    Sum sum = {(real3)(0), (real3)(0), 0, 0};
    if (has_work)
        p = position[i];
#ifdef TUNE_EARLY
    real4 v = 0, from = 0;
    real3 anchor = 0;
    if (has_work && member == 0) {
        v = velocity[i];
        from = origin[i];
        anchor = anchor_of(i, count, anchors);
    }
#endif
    if (has_work && parts & SETTLE) {
        const Row row = ROW_OF(i, p.xyz);
        sum = pair_forces_of(member, row, p.xyz, PACKS_OF(i), position, traits, pair_table);
    }
#if NS_TEAM > 1
    __local real4 shares[NS_GROUP_SIZE];
    __local real virials[NS_GROUP_SIZE];
    shares[lane] = (real4)(sum.force, sum.energy);
    virials[lane] = sum.virial;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = lane + GROUP_PARTICLES; other < NS_GROUP_SIZE; other += GROUP_PARTICLES) {
        const Sum share = {shares[other].xyz, (real3)(0), shares[other].w, virials[other]};
        add_share(&sum, share);
    }
#endif

    Statistics statistics = 0;
    if (has_work && member == 0) {
        const bool is_free = IS_FREE(traits, i);
        const real3 start = p.xyz;
#ifndef TUNE_EARLY
        real4 v = velocity[i], from = origin[i];
        const real3 anchor = anchor_of(i, count, anchors);
#endif
        real4 f;
        if (parts & TAKE_BACK) {
            const real3 shift = wrap_between(start, next_position[i].xyz, world);
            if (!IS_ZERO(shift))
                origin[i] = from = force[i];
        }
        if (parts & SETTLE) {
            f = with_weight((real4)(sum.force, sum.energy), start, v.w, world, now);
            if (now.stepping && !now.minimising && is_free)
                v = half_kicked(v, f.xyz, world);
#if NS_WATCH_HERE
            statistics =
                watch_particle(step, p, v, f, (real3)(0), from.xyz, sum.virial, world, latch, fault_counts, true);
#endif
        } else {
            f = force[i];
        }
        if (parts & MOVE) {
            if (is_free)
                travel(&p, &v, f.xyz, i, next, world, constants, seed, index, descent);
            next_position[i] = p;
            next_velocity[i] = v;
            const real3 shift = wrap_between(start, p.xyz, world);
            if (!IS_ZERO(shift)) {
                // The force's place is free between the halves of a step, and keeps the origin for TAKE_BACK.
                force[i] = from;
                origin[i] = from + (real4)(shift, 0);
            }
            if (has_strayed(p.xyz, anchor, world, search))
                halt_at(latch, MOVING(parts & SETTLE ? step + 1 : step));
        } else {
            velocity[i] = v;
            force[i] = f;
        }
    }
#if NS_WATCH_HERE
    store_group_statistics(statistics, scratch, GROUP_ENTRY(ring, step));
#endif
}
