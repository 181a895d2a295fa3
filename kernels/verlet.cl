// Velocity Verlet. A step is `move`, then `settle`; with no force but gravity, `settle` does both.
//
// The host defines NS_PAIR_FORCE where there is one, NS_USER_FORCE where a user's kernels run between the two, and
// NS_WATCH_HERE unless the scene has build options.
#include "boundaries.h"
#include "neighbours.h"
#ifdef NS_PAIR_FORCE
#include "pair_sum.h"
#endif
#if NS_WATCH_HERE
#include "watch.h"
#endif

real4 half_kicked(real4 v, real3 force, __constant World* world) {
    return (real4)(v.xyz + force * (world->dt / (2 * v.w)), v.w);
}

void kick_and_drift(real4* p, real4* v, real3 force, __constant World* world) {
    *v = half_kicked(*v, force, world);
    p->xyz += v->xyz * world->dt;
    apply_boundaries(p, v, world);
}

// Halts the batch, between this kernel and `settle`, once the neighbour list could miss a pair.
GROUP_KERNEL void move(uint step, uint count, __constant World* world, __global uint* latch, __global real4* position,
                       __global real4* previous, __global real4* velocity, __global const real4* force
#ifdef NS_PAIR_FORCE
                       ,
                       __constant Search* search, __global const real4* anchor
#endif
#if NS_USER_FORCE
                       ,
                       __global const uint* index, __global real4* before
#endif
) {
    const uint i = get_global_id(0);
    if (i >= count || halted_before(latch, MOVING(step)))
        return;
    real4 p = position[i];
    real4 v = velocity[i];
    previous[i] = p;
#if NS_USER_FORCE
    before[2 * (size_t)index[i]] = v;
    before[2 * (size_t)index[i] + 1] = force[i];
#endif
    kick_and_drift(&p, &v, force[i].xyz, world);
    position[i] = p;
    velocity[i] = v;
#ifdef NS_PAIR_FORCE
    const real3 moved = p.xyz - anchor[i].xyz;
    if (squared(NEAREST_IMAGE(moved, world->period.xyz)) >= search->leeway * search->leeway)
        halt_at(latch, MOVING(step));
#endif
}

// Undoes `move`, when a guard has stopped the user's kernels.
GROUP_KERNEL void move_back(uint count, __global const uint* index, __global const real4* before,
                            __global const real4* previous, __global real4* position, __global real4* velocity,
                            __global real4* force) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    position[i] = previous[i];
    velocity[i] = before[2 * (size_t)index[i]];
    force[i] = before[2 * (size_t)index[i] + 1];
}

// Finds the forces and finishes the velocities. Without `stepping` it only measures the state as it is.
GROUP_KERNEL void settle(uint step, uint stepping, uint count, __constant World* world, __global uint* latch,
                         __global uint* fault_counts, __global real4* ring, __global real4* position,
                         __global real4* previous, __global real4* velocity, __global real4* force,
                         __global real* virial
#ifdef NS_PAIR_FORCE
                         ,
                         uint capacity, __constant Search* search, __constant real* coefficients,
                         __global const uint8* list, __global const uint* pack_count
#endif
#if NS_USER_FORCE
                         ,
                         __global const uint* index, __global const real4* user_force
#endif
) {
    const uint i = get_global_id(0);
    real4 statistics = 0;
    if (i < count && !halted_before(latch, WATCHING(step))) {
        real4 p = position[i];
        real4 v = velocity[i];
        real4 f = 0;
        real pair_virial = 0;
#ifdef NS_PAIR_FORCE
        const PairSum pairs = sum_pairs(i, count, capacity, world, search, coefficients, position, list, pack_count[i]);
        f = (real4)(pairs.force, pairs.energy);
        pair_virial = pairs.virial;
#elif !NS_USER_FORCE
        if (stepping) {
            previous[i] = p;
            kick_and_drift(&p, &v, force[i].xyz, world);
            position[i] = p;
        }
#endif
#if NS_USER_FORCE
        f += user_force[index[i]];
#endif
        if (any(world->gravity.xyz != (real)0)) {
            const real3 along = world->gravity_with_potential.xyz * p.xyz;
            f += v.w * (real4)(world->gravity.xyz, -(along.x + along.y + along.z));
        }
        force[i] = f;
        if (stepping)
            velocity[i] = v = half_kicked(v, f.xyz, world);
#if NS_WATCH_HERE
        statistics = watch_particle(step, p, v, f, pair_virial, world, latch, fault_counts);
#else
        virial[i] = pair_virial;
#endif
    }
#if NS_WATCH_HERE
    __local real4 scratch[NS_GROUP_SIZE];
    store_group_statistics(statistics, scratch, GROUP_ENTRY(ring, step));
#endif
}
