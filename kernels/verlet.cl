// Velocity Verlet for any models, under any build options: a step is `move`, then `settle`. Buffers that no model needs
// are empty.
#include "travel.h"
#ifdef NS_PAIR_FORCES
#include "pair_sum.h"
#endif
#ifdef NS_GRANULAR
#include "granular.h"
#endif
#ifdef NS_SPRINGS
#include "springs.h"
#endif
#ifdef NS_SELF_GRAVITY
#include "self_gravity.h"
#endif
#ifdef NS_FLUID
#include "fluid.h"
#endif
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
                       LIST_PARAMETERS(const)) {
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
    if (is_free)
        travel(&p, &v, force[i].xyz, kick_of(v.w, world), i, moment, world, constants, seed, index, descent);
    position[i] = p;
    velocity[i] = v;
    follow_wrap(origin + i, start.xyz, p.xyz, world);
#if NS_MIDWAY
    midway_velocity[i] = moment.minimising ? (real4)(0, 0, 0, v.w) : v;
#endif
#if NS_SPINS
    midway_spin[i] = is_free && !moment.minimising ? half_turned(spin[i], torque[i].xyz, p.w, v.w, world) : (real4)(0);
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
GROUP_KERNEL void settle(uint step, Moment moment, uint count, ulong seed, __constant World* world,
                         __constant real* constants, __global uint* latch, __global uint* fault_counts,
                         __global real* ring, __global const real4* restrict position, __global real4* velocity,
                         __global real4* force, __global real* virial, __global const real4* origin,
                         __global const uint* index, __global const real4* traits, __global const real4* pair_table,
                         __global const real4* midway_velocity, __global real4* spin, __global real4* torque,
                         __global const real4* midway_spin, __global Contact* contacts, __global const uint* first_bond,
                         __global const uint* partners, __global const real* rest_lengths, __global const uint* slot_of,
                         __global const real4* pull, __global const real4* fluid, __global const real4* places,
                         __global const real4* flows, __global const real4* user_force, LIST_PARAMETERS(const)) {
    const uint i = get_global_id(0);
#if NS_WATCH_HERE
    Statistics statistics = 0;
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
            add_share(&sum, pair_forces_of(member, row, p.xyz, list, position, traits, pair_table));
#endif
#ifdef NS_DPD
        if (!moment.minimising)
            add_dpd(&sum, row, list, position, midway_velocity, index, MODEL(Dpd, NS_DPD), seed, moment);
#endif
#ifdef NS_GRANULAR
        __constant Granular* grains = MODEL(Granular, NS_GRANULAR);
        __global Contact* memories = contacts + (size_t)index[i] * (FIXED_CONTACTS + PACK_LENGTH * capacity);
        const real elapsed = moment.stepping ? world->dt : 0;
        w = midway_spin[i];
        add_grain_contacts(&sum, row, list, position, midway_velocity, midway_spin, index, grains, elapsed, memories);
        add_wall_contacts(&sum, p, midway_velocity[i], w.xyz, grains, world, moment, elapsed, memories);
#ifdef NS_SPHERE
        add_sphere_contact(&sum, p, midway_velocity[i], w.xyz, grains, MODEL(Sphere, NS_SPHERE), elapsed, memories);
#endif
#endif
#ifdef NS_SPRINGS
        add_springs(&sum, i, first_bond[index[i]], first_bond[index[i] + 1], partners, rest_lengths, slot_of, position,
                    midway_velocity, MODEL(Springs, NS_SPRINGS), world);
#endif
#ifdef NS_FLUID
        add_fluid_forces(&sum, row, list, places, flows, v.w, fluid[i], MODEL(Fluid, NS_FLUID), world, moment);
#endif
        real4 f = (real4)(sum.force, sum.energy);
#ifdef NS_SELF_GRAVITY
        f += pull[i];
        sum.virial += virial[i];
#endif
#if NS_USER_FORCE
        f += user_force[index[i]] * (real4)(world->freedom.xyz, 1);
#endif
        force[i] = f = with_weight(f, p.xyz, v.w, world, moment);
        if (moment.stepping && !moment.minimising && IS_FREE(traits, i)) {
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
    __local Statistics scratch[SCRATCH_LENGTH];
    store_group_statistics(statistics, scratch, GROUP_ENTRY((__global Statistics*)ring, step));
#endif
}
