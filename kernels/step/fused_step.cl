// Pair forces in one pass a step. It finds the forces, finishes the step, watches it, and takes the first half of the
// next without storing anything in between. Others still read the old positions, so the new ones go elsewhere, and a
// halt finds the old ones whole. sim/engine/steppers/fused_stepper.h explains the states between passes, and
// step_layout.h lists the parts of a pass.
#include "chain.h"
#include "pair_sum.h"
#include "tile_groups.h"
#include "travel.h"
#include "watch.h"

#define GROUP_PARTICLES (NS_GROUP_SIZE / NS_TEAM)

// In a chain the arrays take turns within the launch, so none can be promised to stay unwritten.
#if NS_CHAINED
#define UNWRITTEN
#else
#define UNWRITTEN restrict
#endif

// Takes `steps` passes from step `first` of the batch on, which must be 1 unless NS_CHAINED. All but the last are
// SETTLE and MOVE. The positions take turns in three arrays and the velocities in two. A chain that follows `rebuilds`
// of relay.cl leaves out the steps that are done.
GROUP_KERNEL void take_steps(uint rebuilds, uint first, uint steps, uint last_parts, uint first_moment,
                             __global real4* UNWRITTEN positions_0, __global real4* positions_1,
                             __global real4* positions_2, __global real4* velocities_0, __global real4* velocities_1,
                             uint count, ulong seed, __constant Moment* moments, __constant World* world,
                             __constant real* constants, __global uint* latch, __global uint* fault_counts,
                             __global Statistics* ring, __global real4* force, __global real4* origin,
                             __global const uint* index, __global const real4* traits, __global const real4* pair_table,
                             __global const Descent* descent, LIST_PARAMETERS(const) TILE_PARAMETERS) {
    GROUP_MEMORY;
#if NS_TEAM > 1
    __local real4 shares[NS_GROUP_SIZE];
    __local real virials[NS_GROUP_SIZE];
#endif
    // NS_TEAM work-items share a particle's pair forces. Member 0 adds up their shares and does all the rest.
    const uint lane = get_local_id(0), member = lane / GROUP_PARTICLES, groups = get_num_groups(0);
#if NS_CHAINED
    __local uint shared_ticket;
    if (latch[REBUILDS] < rebuilds)
        return;
    first += latch[RESUMED_AT];
    first_moment += latch[RESUMED_AT];
    steps -= latch[RESUMED_AT];
    uint ticket = steps == 1 ? get_group_id(0) : next_ticket(false, steps, latch, &shared_ticket);
    for (; ticket < steps * groups; ticket = steps == 1 ? groups : next_ticket(true, steps, latch, &shared_ticket)) {
        const uint pass = ticket / groups, group = ticket % groups;
#else
    {
        const uint pass = 0, group = get_group_id(0);
#endif
        const uint step = first + pass, parts = pass + 1 < steps ? SETTLE | MOVE : last_parts;
        __global const real4* position = pass % 3 == 0 ? positions_0 : pass % 3 == 1 ? positions_1 : positions_2;
        __global real4* next_position = pass % 3 == 0 ? positions_1 : pass % 3 == 1 ? positions_2 : positions_0;
        __global real4* velocity = pass % 2 ? velocities_1 : velocities_0;
        __global real4* next_velocity = pass % 2 ? velocities_0 : velocities_1;
        const uint i = NS_CHAINED || NS_TEAM > 1 ? group * GROUP_PARTICLES + lane % GROUP_PARTICLES : OWN_SLOT;
        const uint slot = min(i, count - 1);

        real4 p = position[slot], v = 0, from = 0;
        real3 anchor = 0;
        const uint packs = pack_count[slot];
#define FETCH_THE_REST (v = velocity[i], from = origin[i], anchor = anchor_of(i, count, anchors))
// A small system's time goes in waits for memory; a large one needs the registers.
#if NS_CHAINED
        if (member == 0 && i < count)
            FETCH_THE_REST;
#endif
        const bool is_halted = halted_before(latch, parts & SETTLE ? WATCHING(step) : MOVING(step));
#if !NS_CPU
        if (is_halted)
            return;
#endif
        const bool has_work = i < count && !is_halted;
        Sum sum = {(real3)(0), (real3)(0), 0, 0};
#if NS_TILED
        PREFETCH(PACKS_OF(slot));
        if (parts & SETTLE)
            load_tile(memory, PLACES_WITH_SPECIES, OWN_TILE, count, world, position, traits);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_work && parts & SETTLE) {
            const Row row = {i, packs, PACK_STRIDE, {(real3)(0), (real3)(0), false}};
            const real3 image = image_in_tile(p.xyz, OWN_TILE->centre.xyz, world);
            sum = pair_forces_of(member, row, image, PACKS_OF(i), memory, traits, pair_table);
        }
#else
        if (has_work && parts & SETTLE) {
            const Row row = {i, packs, PACK_STRIDE, faces_of(p.xyz, world, search)};
            sum = pair_forces_of(member, row, p.xyz, PACKS_OF(i), position, traits, pair_table);
        }
#endif
#if NS_TEAM > 1
        shares[lane] = (real4)(sum.force, sum.energy);
        virials[lane] = sum.virial;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint other = lane + GROUP_PARTICLES; member == 0 && other < NS_GROUP_SIZE; other += GROUP_PARTICLES) {
            const Sum share = {shares[other].xyz, (real3)(0), shares[other].w, virials[other]};
            add_share(&sum, share);
        }
#endif

        Statistics statistics = 0;
        if (has_work && member == 0) {
#if !NS_CHAINED
            FETCH_THE_REST;
#endif
            const bool is_free = IS_FREE(traits, i);
            const real3 start = p.xyz;
            const real kick = kick_of(v.w, world);
            real4 f;
            // The origin is all that a move changes in place, and only where the particle wrapped.
            if (parts & TAKE_BACK) {
                const real3 shift = wrap_between(start, next_position[i].xyz, world);
                if (!IS_ZERO(shift))
                    origin[i] = from = force[i];
            }
            if (parts & SETTLE) {
                const Moment now = moments[first_moment + pass];
                f = with_fields((real4)(sum.force, sum.energy), start, v.w, world, now, constants);
                if (KICKS_TWICE && now.stepping && !now.minimising && is_free)
                    v = half_kicked(v, f.xyz, kick);
#if NS_WATCH_HERE
                statistics = watch_particle(step, p, v, f, (real3)(0), from.xyz, sum.virial, world, latch, fault_counts,
                                            true, IS_IN_BOX(p));
#endif
            } else {
                f = force[i];
            }
            if (parts & MOVE) {
                const uint ahead = parts & SETTLE ? 1 : 0;
                if (is_free)
                    travel(&p, &v, f.xyz, kick, i, moments[first_moment + pass + ahead], world, constants, seed, index,
                           descent);
                const real3 shift = wrap_between(start, p.xyz, world);
                if (!IS_ZERO(shift)) {
                    // The force's place is free between the halves of a step, and keeps the origin for TAKE_BACK.
                    force[i] = from;
                    origin[i] = from + (real4)(shift, 0);
                }
                next_position[i] = p;
                next_velocity[i] = v;
                halt_if_stale(step + ahead, i, count, p.xyz, anchor, world, search, latch);
            } else {
                // Only a pass that does not move stores the step whole.
                velocity[i] = v;
                force[i] = f;
            }
        }
        LEAVE_TILE;
#if NS_WATCH_HERE
        store_group_statistics(statistics, scratch, ring + (size_t)step * groups + group);
#endif
    }
}
