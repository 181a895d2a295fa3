// Lets a chain go on past a stale list without the host. The host queues several *legs*, each a chain, with `hand_over`
// and a rebuild between two. It cannot know how many will be needed, so the latch counts the rebuilds that are due, and
// the kernels of any later one return at once.
#include "world.h"

// Follows the chain that began after so many `rebuilds`. If that halted for a stale list, this calls for the next
// rebuild, and releases the latch.
//
// The host does not know either in which of the arrays that take turns the chain has left the particles. So they are
// put back into those from which it began.
GROUP_KERNEL void hand_over(uint rebuilds, uint steps, uint count, __global uint* latch, __global real4* positions_0,
                            __global const real4* positions_1, __global real4* positions_2,
                            __global real4* velocities_0, __global const real4* velocities_1) {
    __local uint shared_passes;
    if (get_local_id(0) == 0) {
        const uint phase = atomic_or(latch, 0), step = phase / 2, first = atomic_or(latch + RESUMED_AT, 0);
        // A halt at the chain's first step means that the list was too short. Only the host can grow it.
        const bool is_due =
            atomic_or(latch + REBUILDS, 0) == rebuilds && phase == MOVING(step) && step > first && step < steps;
        shared_passes = is_due ? step - first : 0;
        // The last group to have read these words changes them.
        if (is_due && atomic_inc(latch + GROUPS_HANDED_OVER) == get_num_groups(0) - 1) {
            atomic_xchg(latch + GROUPS_HANDED_OVER, 0);
            atomic_xchg(latch + TICKETS_TAKEN, 0);
            atomic_xchg(latch + TICKETS_BACK, 0);
            atomic_xchg(latch + RESUMED_AT, step);
            atomic_inc(latch + REBUILDS);
            atomic_xchg(latch, NOT_HALTED);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint i = get_global_id(0), passes = shared_passes;
    if (i >= count || passes == 0)
        return;
    if (passes % 3 != 0) {
        const real4 now = passes % 3 == 1 ? positions_1[i] : positions_2[i];
        const real4 before = passes % 3 == 1 ? positions_0[i] : positions_1[i];
        positions_0[i] = now;
        positions_2[i] = before;
    }
    if (passes % 2 != 0)
        velocities_0[i] = velocities_1[i];
}
