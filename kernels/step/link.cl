// Carries the particles between the engine's state and a user's buffers, whatever their form.
#include "link.h"

GROUP_KERNEL void export_state(uint give, uint count, __global const real4* position, __global const real4* velocity,
                               __global const real4* force, __global const uint* index NS_BUFFERS) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const uint id = index[i];
    const real4 p = position[i], v = velocity[i], f = give == GIVE_WITHOUT_FORCES ? (real4)(0) : force[i];
    NS_WRITE_STATE
    if (give == GIVE_COPIES_TOO) {
        NS_WRITE_COPIES
    }
}

// Buffers are padded to whole uint4s.
void keep(__global const uchar* buffer, __global uchar* spare, ulong bytes) {
    for (ulong word = get_global_id(0); word * 16 < bytes; word += get_global_size(0))
        ((__global uint4*)spare)[word] = ((__global const uint4*)buffer)[word];
}

// Ends a step of the user's kernels. Unguarded ones run on after a halt and a guard's fault leaves half a step, so
// every whole step is set aside here, for the host to go back to.
GROUP_KERNEL void import_state(uint step, uint take, uint count, __constant World* world, __global uint* latch,
                               __global uint* fault_counts, __global const uint* guard_log, uint reports_infinities,
                               __global uint* infinities, __global real4* position, __global real4* previous,
                               __global real4* velocity, __global real4* force, __global real4* origin,
                               __global const uint* index, __global real4* found_force NS_BUFFERS) {
    if (!is_whole(step, latch, guard_log))
        return;
    NS_KEEP_BUFFERS
    NS_WATCH_BUFFERS

    const uint i = get_global_id(0);
    if (i >= count || take == TAKE_NOTHING)
        return;
    const uint id = index[i];
    const real4 before = position[i];
    real4 p = before, v = velocity[i], f = 0;
    NS_READ_STATE
    if (take == TAKE_FORCES) {
        found_force[id] = f;
        return;
    }
    const real3 shift = rough_wrap(rough_place(before.xyz, world), rough_place(p.xyz, world), world);
    if (!IS_ZERO(shift))
        origin[i] += (real4)(shift, 0);
    previous[i] = before;
    position[i] = p;
    velocity[i] = v;
    force[i] = f;
}
