// The watch as a program of its own. It never gets a scene's build options.
#include "watch.h"

GROUP_KERNEL void watch(uint step, uint count, __constant World* world, __global uint* latch,
                        __global uint* fault_counts, __global real4* ring, __global const real4* position,
                        __global const real4* velocity, __global const real4* force, __global const real* virial) {
    __local real4 scratch[NS_GROUP_SIZE];
    const uint i = get_global_id(0);
    real4 mine = 0;
    if (i < count && !halted_before(latch, WATCHING(step)))
        mine = watch_particle(step, position[i], velocity[i], force[i], virial[i], world, latch, fault_counts);
    store_group_statistics(mine, scratch, GROUP_ENTRY(ring, step));
}

// One group per step of the batch. The report is a header of eight words, then each step's statistics.
GROUP_KERNEL void summarise(uint groups, __global const uint* latch, __global const uint* fault_counts,
                            __global const real4* ring, __global uint* report) {
    __local real4 scratch[NS_GROUP_SIZE];
    const uint step = get_group_id(0);
    if (get_global_id(0) == 0) {
        report[0] = *latch;
        for (uint kind = 0; kind < FAULT_KINDS; ++kind)
            report[1 + kind] = fault_counts[kind];
    }
    real4 mine = 0;
    if (!halted_before(latch, WATCHING(step)))
        for (uint group = get_local_id(0); group < groups; group += NS_GROUP_SIZE)
            mine = combined(mine, ring[(size_t)step * groups + group]);
    store_group_statistics(mine, scratch, (__global real4*)(report + 8) + step);
}

// Where a particle is drawn: where it is, unless that is nowhere or more than a box beyond a wall.
real3 shown_position(real3 now, real3 before, __constant World* world) {
    const real3 size = world->hi.xyz - world->lo.xyz;
    const bool far_out = any(world->walled.xyz > (real)0 && (now < world->lo.xyz - size || now > world->hi.xyz + size));
    const real3 shown = far_out || any(IS_NON_FINITE(3, now)) ? before : now;
    return IS_NON_FINITE(3, shown) ? (world->lo.xyz + world->hi.xyz) / 2 : shown;
}

// Sets the mark of each index that is marked already, or has one of the faults wanted, to its slot plus one.
GROUP_KERNEL void mark_offenders(uint count, uint wanted, __constant World* world, __global const real4* position,
                                 __global const real4* velocity, __global const real4* force,
                                 __global const uint* index, __global uint* marks) {
    const uint i = get_global_id(0);
    if (i < count &&
        (marks[index[i]] || (faults_of(position[i], velocity[i], force[i], speed_of(velocity[i].xyz), world) & wanted)))
        marks[index[i]] = i + 1;
}

GROUP_KERNEL void describe_slots(uint count, __global const uint* slots, __constant World* world,
                                 __global const real4* position, __global const real4* previous,
                                 __global const real4* velocity, __global const real4* force, __global real4* rows) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    const uint i = slots[row];
    rows[4 * row] = position[i];
    rows[4 * row + 1] = velocity[i];
    rows[4 * row + 2] = force[i];
    rows[4 * row + 3] = (real4)(shown_position(position[i].xyz, previous[i].xyz, world), 0);
}

// FrameParticle in sim/core/frame.h.
typedef struct {
    float x, y, z, radius, speed;
    uint tag;
} FrameParticle;

GROUP_KERNEL void write_frame(uint count, uint highlighted, __constant World* world, __global const real4* position,
                              __global const real4* previous, __global const real4* velocity,
                              __global const uint* marks, __global const uint* index, __global FrameParticle* frame) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const real4 p = position[i];
    const real speed = speed_of(velocity[i].xyz);
    const bool offender = highlighted && marks[index[i]];

    const real3 size = world->hi.xyz - world->lo.xyz;
    const real unit = fmax(size.x, fmax(size.y, size.z));
    const real3 centred = shown_position(p.xyz, previous[i].xyz, world) - (world->lo.xyz + size / 2);
    const real3 shown = clamp(centred / unit, (real)-1e6f, (real)1e6f);
    const FrameParticle drawn = {shown.x,
                                 shown.y,
                                 shown.z,
                                 IS_NON_FINITE(, p.w) ? 0 : p.w / unit,
                                 fmin(speed, (real)FLT_MAX),
                                 index[i] | (uint)offender << 31};
    frame[i] = drawn;
}
