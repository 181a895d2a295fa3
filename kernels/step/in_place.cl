// Watches a user's buffers where they are, for a stretch of steps. The engine's state stays that of the stretch's
// start, so a halt can go back there. sim/engine/steppers/user_stepper.h explains the whole. Nothing sorts the
// particles of such a run, so a slot is an index.
#include "link.h"

// `ledger` holds each particle's origin and mass: all that the watch needs and the user's buffers may lack.
GROUP_KERNEL void begin_stretch(uint count, __constant World* world, __global const real4* position,
                                __global const real4* velocity, __global const real4* origin, __global real4* ledger,
                                __global uint* rough_places) {
    const uint id = get_global_id(0);
    if (id >= count)
        return;
    ledger[id] = (real4)(origin[id].xyz, velocity[id].w);
    rough_places[id] = rough_place(position[id].xyz, world);
}

// Gives the bits of import_state followed by `watch`.
GROUP_KERNEL void watch_in_place(uint step, uint count, __constant World* world, __global uint* latch,
                                 __global uint* fault_counts, __global const uint* guard_log, uint reports_infinities,
                                 __global uint* infinities, __global Statistics* ring, __global const real4* position,
                                 __global const real4* velocity, __global real4* ledger,
                                 __global uint* rough_places NS_BUFFERS) {
    __local Statistics scratch[SCRATCH_LENGTH];
    // The last particles come first, as the user's last kernel has left those in the cache.
    const uint group = get_num_groups(0) - 1 - get_group_id(0), id = group * NS_GROUP_SIZE + get_local_id(0);
    const uint take = TAKE_STATE;
    const bool has_work = is_whole(step, latch, guard_log);
    if (has_work) {
        NS_WATCH_BUFFERS
    }
    Statistics mine = 0;
    if (has_work && id < count) {
        real4 entry = ledger[id];
        // The compiler drops each of these reads that the user's buffers overrule.
        real4 p = (real4)(position[id].xyz, 0), v = (real4)(velocity[id].xyz, entry.w), f = 0;
        NS_READ_STATE
        if (!IS_ZERO(world->period)) {
            const uint before = rough_places[id], after = rough_place(p.xyz, world);
            if (after != before) {
                rough_places[id] = after;
                const real3 shift = rough_wrap(before, after, world);
                if (!IS_ZERO(shift))
                    ledger[id] = entry += (real4)(shift, 0);
            }
        }
        mine = watch_particle(step, p, v, f, (real3)(0), entry.xyz, 0, world, latch, fault_counts, true, IS_IN_BOX(p));
    }
    store_group_statistics(mine, scratch, ring + (size_t)step * get_num_groups(0) + group);
}

// Comes before step `step`. Just before the stretch's last step it takes only the positions, as the previous ones.
GROUP_KERNEL void end_stretch(uint step, uint takes_all, uint count, __global const uint* latch,
                              __global const real4* ledger, __global real4* position, __global real4* previous,
                              __global real4* velocity, __global real4* force, __global real4* origin NS_BUFFERS) {
    const uint id = get_global_id(0);
    if (id >= count || halted_before(latch, MOVING(step)))
        return;
    real4 p = position[id], v = velocity[id], f = 0;
    NS_READ_STATE
    if (takes_all) {
        position[id] = p;
        velocity[id] = v;
        force[id] = f;
        origin[id].xyz = ledger[id].xyz;
    } else {
        previous[id] = p;
    }
}
