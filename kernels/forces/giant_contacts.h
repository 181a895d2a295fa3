// The forces of ordinary grains on the giants of giant_layout.h. One work-item would take far too long over a giant's
// thousands of contacts, so two passes add them up before `settle`, in a fixed order. Each contact is remembered by its
// ordinary grain alone. granular.h includes this file, after the contact law.
#pragma once
#include "giants.h"

// A share of a giant's Sum: the force and the energy, then the torque and the virial.
typedef real8 GiantShare;

GROUP_KERNEL void press_on_giants(uint step, Moment moment, uint count, __constant World* world,
                                  __constant real* constants, __global const uint* latch,
                                  __global const real4* position, __global const real4* midway_velocity,
                                  __global const real4* midway_spin, __global const uint* index,
                                  __global const Contact* contacts, __global GiantShare* giant_shares,
                                  LIST_PARAMETERS(const)) {
    const uint number = get_global_id(0) / GIANT_SHARES;
    if (number >= NS_GIANTS || halted_before(latch, WATCHING(step)))
        return;
    __constant Granular* grains = MODEL(Granular, NS_GRANULAR);
    const uint own_slot = giants[GIANT_SLOT(number)];
    const Grain giant = grain_at(own_slot, position, midway_velocity, midway_spin);
    Sum sum = {(real3)(0), (real3)(0), 0, 0};
    // The grains that a giant touches come in runs of slots, so four work-items share each word.
    const uint share = get_global_id(0) % GIANT_SHARES, own_bits = 0x11111111u << share % 4;
    for (uint word = share / 4; word < GIANT_WORDS(count); word += GIANT_SHARES / 4)
        for (uint bits = giants[GIANT_BITS(number, count) + word] & own_bits; bits != 0; bits &= bits - 1) {
            const uint j = 32 * word + LOWEST_BIT(bits);
            const Grain grain = grain_at(j, position, midway_velocity, midway_spin);
            const real3 direct = giant.place.xyz - grain.place.xyz, apart = NEAREST_IMAGE(direct, world->period.xyz);
            const real contact = giant.place.w + grain.place.w;
            if (!(squared(apart) < contact * contact))
                continue;
            uint k = 0;
            while (k + 1 < PACK_LENGTH * pack_count[j] && neighbour_at(PACKS_OF(j), PACK_STRIDE, j, k) != own_slot)
                ++k;
            const Contact theirs = CONTACTS_OF(j)[(FIXED_CONTACTS + k) * CONTACT_STRIDE];
            const Contact last = {-theirs.x, -theirs.y, -theirs.z, theirs.partner};
            add_contact_forces(&sum, touch_between(giant, grain, apart, grains, index[j]), giant.place.w, grains,
                               moment.stepping ? world->dt : 0, last);
        }
    giant_shares[get_global_id(0)] = (GiantShare)(sum.force, sum.energy, sum.torque, sum.virial);
}

GROUP_KERNEL void add_giant_shares(uint step, Moment moment, __global const uint* latch,
                                   __global const GiantShare* giant_shares, __global GiantShare* giant_subtotals) {
    if (get_global_id(0) >= NS_GIANTS * GIANT_SUBTOTALS || halted_before(latch, WATCHING(step)))
        return;
    __global const GiantShare* shares = giant_shares + get_global_id(0) * (GIANT_SHARES / GIANT_SUBTOTALS);
    GiantShare subtotal = 0;
#pragma unroll 8
    for (uint k = 0; k < GIANT_SHARES / GIANT_SUBTOTALS; ++k)
        subtotal += shares[k];
    giant_subtotals[get_global_id(0)] = subtotal;
}

void add_giants_subtotals(Sum* sum, uint number, __global const real4* giant_subtotals) {
    for (uint k = number * GIANT_SUBTOTALS; k < (number + 1) * GIANT_SUBTOTALS; ++k) {
        const real4 pushing = giant_subtotals[2 * k], turning = giant_subtotals[2 * k + 1];
        sum->force += pushing.xyz;
        sum->energy += pushing.w;
        sum->torque += turning.xyz;
        sum->virial += turning.w;
    }
}

#define ADD_GIANTS_SHARES                                                                                              \
    if (IS_GIANT(p.w))                                                                                                 \
        add_giants_subtotals(&sum, giant_numbered(index[i], giants), giant_subtotals);
