// Velocity Verlet. A step is `move`, then `settle`; where no force depends on another particle, `settle` does both.
//
// sim/engine/model_inputs.cpp says which models are on. For each it defines a macro, such as NS_GRANULAR, as the place
// of its struct in `constants`. Buffers that no model needs are empty.
#include "boundaries.h"
#include "contacts.h"
#include "minimize.h"
#ifdef NS_PAIR_FORCES
#include "pair_sum.h"
#endif
#if defined(NS_LANGEVIN) || defined(NS_DPD)
#include "thermostats.h"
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

#if NS_PINS
#define IS_FREE(traits, i) ((traits)[i].z == 0)
#else
#define IS_FREE(traits, i) true
#endif

#define MODEL(Type, place) ((__constant Type*)(constants + (place)))

real4 half_kicked(real4 v, real3 force, __constant World* world) {
    return (real4)(v.xyz + force * (world->dt / (2 * v.w)), v.w);
}

real4 half_turned(real4 spin, real3 torque, real radius, real mass, __constant World* world) {
    return (real4)(spin.xyz + torque * (world->dt / (2 * moment_of_inertia(radius, mass))), 0);
}

// The first half of a step for one particle.
INLINE void travel(real4* p, real4* v, real3 force, uint i, Moment moment, __constant World* world,
                   __constant real* constants, ulong seed, __global const uint* index,
                   __global const Descent* descent) {
#ifdef NS_MINIMIZE
    if (moment.minimising) {
        __constant Minimize* minimize = MODEL(Minimize, NS_MINIMIZE);
        const real3 f = downhill(*p, v->w, force, HAS_HARD_WALLS, minimize, world, moment);
        const real stride = descent->pace * world->dt;
        v->xyz = descent->kept * v->xyz + (descent->steered + stride / v->w) * f;
        const real reach = sqrt(squared(v->xyz)) * fmax(stride, world->dt);
        if (reach > minimize->longest_move)
            v->xyz *= minimize->longest_move / reach;
        p->xyz += v->xyz * stride;
    } else
#endif
    {
        *v = half_kicked(*v, force, world);
#ifdef NS_LANGEVIN
        const real3 before = v->xyz;
        v->xyz = in_heat_bath(*v, MODEL(Langevin, NS_LANGEVIN), seed, index[i], world, moment);
        p->xyz += (before + v->xyz) * (world->dt / 2);
#else
        p->xyz += v->xyz * world->dt;
#endif
    }
#if defined(NS_SPHERE) && !defined(NS_GRANULAR)
    meet_sphere(p, v, MODEL(Sphere, NS_SPHERE), world->dt);
#endif
    apply_boundaries(p, v, world, moment);
}

// Halts the batch, between this kernel and `settle`, once the neighbour list could miss a pair. Forces that depend on
// the motion of others read it from the `midway` arrays, which `settle` does not write.
GROUP_KERNEL void move(uint step, Moment moment, uint count, ulong seed, __constant World* world,
                       __constant real* constants, __constant Search* search, __global uint* latch,
                       __global real4* position, __global real4* previous, __global real4* velocity,
                       __global const real4* force, __global real4* origin, __global const uint* index,
                       __global const real4* traits, __global const real4* anchor, __global real4* midway_velocity,
                       __global const real4* spin, __global const real4* torque, __global real4* midway_spin,
                       __global const Descent* descent, __global real4* before) {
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
        travel(&p, &v, force[i].xyz, i, moment, world, constants, seed, index, descent);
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
    const real3 moved = p.xyz - anchor[i].xyz;
    if (squared(NEAREST_IMAGE(moved, world->period.xyz)) >= search->leeway * search->leeway)
        halt_at(latch, MOVING(step));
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
GROUP_KERNEL void settle(uint step, Moment moment, uint count, uint capacity, ulong seed, __constant World* world,
                         __constant real* constants, __constant Search* search, __global uint* latch,
                         __global uint* fault_counts, __global real* ring, __global real4* position,
                         __global real4* previous, __global real4* velocity, __global real4* force,
                         __global real* virial, __global real4* origin, __global const uint* index,
                         __global const real4* traits, __global const uint8* list, __global const uint* pack_count,
                         __global const real4* pair_table, __global const real4* midway_velocity, __global real4* spin,
                         __global real4* torque, __global const real4* midway_spin, __global Contact* contacts,
                         __global const uint* first_bond, __global const uint* partners,
                         __global const real* rest_lengths, __global const uint* slot_of, __global const real4* pull,
                         __global const real4* fluid, __global const real4* user_force) {
    const uint i = get_global_id(0);
#if NS_WATCH_HERE
    Statistics statistics = 0;
#endif
    if (i < count && !halted_before(latch, WATCHING(step))) {
        real4 p = position[i], v = velocity[i], w = 0;
        Sum sum = {(real3)(0), (real3)(0), 0, 0};
#if NS_ALONE
        if (moment.stepping) {
            const real4 start = previous[i] = p;
            travel(&p, &v, force[i].xyz, i, moment, world, constants, seed, index, 0);
            position[i] = p;
            follow_wrap(origin + i, start.xyz, p.xyz, world);
        }
#endif
#if NS_LIST
        const Row row = row_of(i, p.xyz, pack_count[i], count, capacity, world, search);
#endif
#ifdef NS_PAIR_FORCES
        add_pair_forces(&sum, row, list, position, traits, pair_table);
#endif
#ifdef NS_DPD
        if (!moment.minimising)
            add_dpd(&sum, row, list, position, midway_velocity, index, MODEL(Dpd, NS_DPD), seed, moment);
#endif
#ifdef NS_GRANULAR
        __constant Granular* grains = MODEL(Granular, NS_GRANULAR);
        __global Contact* memories = contacts + (size_t)index[i] * (FIXED_CONTACTS + 8 * capacity);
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
        add_fluid_forces(&sum, row, list, position, midway_velocity, fluid, MODEL(Fluid, NS_FLUID), world, moment);
#endif
        real4 f = (real4)(sum.force, sum.energy);
#ifdef NS_SELF_GRAVITY
        f += pull[i];
        sum.virial += virial[i];
#endif
#if NS_USER_FORCE
        f += user_force[index[i]] * (real4)(world->freedom.xyz, 1);
#endif
        if (any(world->gravity.xyz != (real)0)) {
            const real3 along = world->gravity_with_potential.xyz * p.xyz;
            f += v.w * (real4)(world->gravity.xyz + (real3)(0, moment.shake, 0), -(along.x + along.y + along.z));
        }
        force[i] = f;
        if (moment.stepping && !moment.minimising && IS_FREE(traits, i)) {
            velocity[i] = v = half_kicked(v, f.xyz, world);
#if NS_SPINS
            w = half_turned(w, sum.torque, p.w, v.w, world);
#endif
        }
#if NS_SPINS
        spin[i] = w;
        torque[i] = (real4)(sum.torque, 0);
#endif
#if NS_WATCH_HERE
        statistics = watch_particle(step, p, v, f, w.xyz, origin[i].xyz, sum.virial, world, latch, fault_counts);
#else
        virial[i] = sum.virial;
#endif
    }
#if NS_WATCH_HERE
    __local Statistics scratch[NS_GROUP_SIZE];
    store_group_statistics(statistics, scratch, GROUP_ENTRY((__global Statistics*)ring, step));
#endif
}
