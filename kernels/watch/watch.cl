// The watch as a program of its own. It never gets a scene's build options.

#include "watch.h"

GROUP_KERNEL void watch(uint step, uint count, __constant World* world, __global uint* latch,
                        __global uint* fault_counts, __global Statistics* ring, __global const real4* position,
                        __global const real4* velocity, __global const real4* force, __global const real* virial,
                        __global const real4* spin, __global const real4* origin) {
    __local Statistics scratch[SCRATCH_LENGTH];
    const uint i = get_global_id(0);
    Statistics mine = 0;
    if (i < count && !halted_before(latch, WATCHING(step)))
        mine = watch_particle(step, position[i], velocity[i], force[i], SPIN_OF(spin, i), origin[i].xyz, virial[i],
                              world, latch, fault_counts, true, IS_IN_BOX(position[i]));
    store_group_statistics(mine, scratch, GROUP_ENTRY(ring, step));
}

// The report is a header, then each step's statistics in `parts`, one from each group of this launch.
GROUP_KERNEL void summarise(uint groups, uint parts, __global uint* latch, __global const uint* fault_counts,
                            __global const Statistics* ring, __global uint* report) {
    __local Statistics scratch[SCRATCH_LENGTH];
    const uint step = get_group_id(0) / parts, part = get_group_id(0) % parts;
    if (get_global_id(0) == 0) {
        report[REPORT_LATCH] = *latch;
        report[REPORT_REBUILDS] = latch[REBUILDS];
        report[REPORT_RESUMED_AT] = latch[RESUMED_AT];
        latch[REBUILDS] = latch[RESUMED_AT] = 0;
        for (uint kind = 0; kind < FAULT_KINDS; ++kind)
            report[REPORT_FAULT_COUNTS + kind] = fault_counts[kind];
    }
    if (get_group_id(0) == 0)
        for (uint word = TICKETS_TAKEN + get_local_id(0); word < FAST_MOVERS; word += NS_GROUP_SIZE)
            latch[word] = 0;
    Statistics mine = 0;
    const uint end = *latch < WATCHING(step) ? 0 : groups;
#pragma unroll 8
    for (uint group = part * NS_GROUP_SIZE + get_local_id(0); group < end; group += parts * NS_GROUP_SIZE)
        mine = combined(mine, ring[(size_t)step * groups + group]);
    store_group_statistics(mine, scratch, (__global Statistics*)(report + REPORT_HEADER_WORDS) + get_group_id(0));
}

GROUP_KERNEL void release(__global uint* latch, __global uint* fault_counts) {
    if (get_global_id(0) == 0) {
        *latch = NOT_HALTED;
        latch[REBUILDS] = latch[RESUMED_AT] = 0;
    }
    if (get_global_id(0) < FAULT_KINDS)
        fault_counts[get_global_id(0)] = 0;
}

// Sets the mark of each index that is marked already, or has one of the faults wanted, to its slot plus one.
GROUP_KERNEL void mark_offenders(uint count, uint wanted, __constant World* world, __global const real4* position,
                                 __global const real4* velocity, __global const real4* force,
                                 __global const real4* spin, __global const uint* index, __global uint* marks) {
    const uint i = get_global_id(0);
    if (i < count &&
        (marks[index[i]] ||
         (faults_of(position[i], velocity[i], force[i], SPIN_OF(spin, i), speed_of(velocity[i].xyz), world) & wanted)))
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
