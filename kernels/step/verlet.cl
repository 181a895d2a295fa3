// The step for any models, under any build options: a step is `move`, then `settle`. Buffers that no model needs
// are empty. The host finds each argument by the name of its parameter, so their order is free after `step` and
// `moment`.
#include "tile_groups.h"
#include "travel.h"
#ifdef NS_PAIR_FORCES
#include "pair_sum.h"
#endif
// The host writes this file: it includes the header of each force in the scene.
#include "scene_forces.h"
#if NS_WATCH_HERE
#include "watch.h"
#endif

// Halts the batch, between this kernel and `settle`, once the neighbour list could miss a pair. Forces that depend on
// the motion of others read it from the `midway` arrays, which `settle` does not write.
GROUP_KERNEL void move(uint step, Moment moment, uint count, ulong seed, __constant World* world,
                       __constant real* constants, __global uint* latch, __global real4* position,
                       __global real4* previous, __global real4* velocity, __global const real4* force,
                       __global real4* origin, __global const uint* index, __global const real4* traits,
                       __global real4* midway_velocity, __global const real4* spin, __global const real4* torque,
                       __global real4* midway_spin, __global const Descent* descent, __global real4* before,
                       LIST_PARAMETERS(const) NS_FORCE_ARRAYS) {
    const uint i = get_global_id(0);
    if (i >= count || halted_before(latch, MOVING(step)))
        return;
    const real4 start = position[i];
    real4 p = start, v = velocity[i];
    previous[i] = p;
#if NS_USER_FORCE
    before[2 * (size_t)index[i]] = v;
    before[2 * (size_t)index[i] + 1] = force[i];
#endif
    const bool is_free = IS_FREE(traits, i);
    if (is_free) {
        travel(&p, &v, force[i].xyz, kick_of(v.w, world), i, moment, world, constants, seed, index, descent);
        NS_CONSTRAINTS
    }
    position[i] = p;
    velocity[i] = v;
    follow_wrap(origin + i, start.xyz, p.xyz, world);
#if NS_MIDWAY
    midway_velocity[i] = moment.minimising ? (real4)(0, 0, 0, v.w) : v;
#endif
#if NS_SPINS
    midway_spin[i] = is_free && !moment.minimising
                         ? half_turned(spin[i], (KICKS_TWICE ? 1 : 2) * torque[i].xyz, p.w, v.w, world)
                         : (real4)(0);
#endif
#if NS_LIST
    halt_if_stale(step, i, count, p.xyz, anchor_of(i, count, anchors), world, search, latch);
#endif
}

// Undoes `move`, when a guard has stopped the user's kernels.
GROUP_KERNEL void move_back(uint count, __constant World* world, __global const uint* index,
                            __global const real4* before, __global const real4* previous, __global real4* position,
                            __global real4* velocity, __global real4* force, __global real4* origin) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    follow_wrap(origin + i, position[i].xyz, previous[i].xyz, world);
    position[i] = previous[i];
    velocity[i] = before[2 * (size_t)index[i]];
    force[i] = before[2 * (size_t)index[i] + 1];
}

// Finds the forces and finishes the velocities. Unless the moment is `stepping` it only measures the state as it is.
//
// NS_FORCE_ARRAYS declares the tables and fields of the scene's forces, and NS_ADD_FORCES is the ADD_ statement of
// each. Those may use any parameter, the slot `i`, its position `p`, velocity `v` and spin `w`, and `row` and `list` if
// the force has a reach. They add to `sum`. Where the list is tiled, NS_LOAD_TILE fills `memory` for that force.
GROUP_KERNEL void settle(uint step, Moment moment, uint count, ulong seed, __constant World* world,
                         __constant real* constants, __global uint* latch, __global uint* fault_counts,
                         __global real* ring, __global const real4* restrict position, __global real4* velocity,
                         __global real4* force, __global real* virial, __global const real4* origin,
                         __global const uint* index, __global const real4* traits, __global const real4* pair_table,
                         __global const real4* midway_velocity, __global real4* spin, __global real4* torque,
                         __global const real4* midway_spin, __global Contact* contacts, __global const uint* slot_of,
                         __global const real4* user_force, LIST_PARAMETERS(const) TILE_PARAMETERS NS_FORCE_ARRAYS) {
    const uint i = OWN_SLOT;
#if NS_WATCH_HERE
    GROUP_MEMORY;
    Statistics statistics = 0;
#endif
#if NS_TILED
    if (halted_before(latch, WATCHING(step)))
        return;
    PREFETCH(PACKS_OF(min(i, count - 1)));
    NS_LOAD_TILE
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (i < count && !halted_before(latch, WATCHING(step))) {
        real4 p = position[i], v = velocity[i], w = 0;
        Sum sum = {(real3)(0), (real3)(0), 0, 0};
#if NS_LIST
        const Row row = ROW_OF(i, p.xyz);
        __global const StoredPack* list = PACKS_OF(i);
#endif
#ifdef NS_PAIR_FORCES
        // In the order of fused_step.cl, so that only the build differs between the two.
        for (uint member = 0; member < NS_TEAM; ++member)
            add_share(&sum, pair_forces_of(member, row, p.xyz, list, position, traits, pair_table BONDED_TO(i)));
#endif
#if NS_SPINS
        w = midway_spin[i];
#endif
        NS_ADD_FORCES
        real4 f = (real4)(sum.force, sum.energy);
#if NS_USER_FORCE
        f += user_force[index[i]] * (real4)(world->freedom.xyz, 1);
#endif
        force[i] = f = with_fields(f, p.xyz, v.w, world, moment, constants);
        if (KICKS_TWICE && moment.stepping && !moment.minimising && IS_FREE(traits, i)) {
            velocity[i] = v = half_kicked(v, f.xyz, kick_of(v.w, world));
#if NS_SPINS
            w = half_turned(w, sum.torque, p.w, v.w, world);
#endif
        }
#if NS_SPINS
        spin[i] = w;
        torque[i] = (real4)(sum.torque, 0);
#endif
#if NS_WATCH_HERE
        statistics = watch_particle(step, p, v, f, w.xyz, origin[i].xyz, sum.virial, world, latch, fault_counts, true,
                                    IS_IN_BOX(p));
#else
        virial[i] = sum.virial;
#endif
    }
#if NS_WATCH_HERE
    LEAVE_TILE;
    store_group_statistics(statistics, scratch, GROUP_ENTRY((__global Statistics*)ring, step));
#endif
}
