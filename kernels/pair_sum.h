// The one traversal for all pair forces. The host lists them in NS_PAIR_FORCES, as ADD_PAIR_FORCE(name, number,
// charged). For each force and each pair of the NS_SPECIES species, `table` holds two real4s: the squared cutoff with
// the energy there, and the coefficients.
#pragma once
#include "pair_forces.h"

#if NS_SPECIES > 1
#define TABLE_ENTRY(number, part) gather(table + 2 * (number)*NS_SPECIES * NS_SPECIES + (part), 2 * kinds)
#else
#define TABLE_ENTRY(number, part) spread(table[2 * (number) + (part)])
#endif

// The formula never sees the padding's distance of zero: relaxed math could let that NaN through.
#define ADD_PAIR_FORCE(name, number, charged)                                                                          \
    {                                                                                                                  \
        const Octet limit = TABLE_ENTRY(number, 0);                                                                    \
        const mask8 counts = (d.w < limit.x) & convert_mask8(j != row.slot);                                           \
        const PairTerm term = name(counts ? d.w : limit.x, TABLE_ENTRY(number, 1));                                    \
        const real8 weight = charged ? charges : (real8)(1);                                                           \
        add_central(&central, counts ? weight* term.force_over_distance : (real8)(0), d);                              \
        ADD_PRODUCTS(energy, counts ? term.energy - limit.y : (real8)(0), weight);                                     \
    }

INLINE void add_pair_forces(Sum* sum, Row row, __global const uint8* list, __global const real4* position,
                            __global const real4* traits, __global const real4* restrict table) {
    const real3 p = position[row.slot].xyz;
    CentralSum central = NO_CENTRAL_SUM;
    Accumulator energy = 0;
    for (uint pack = 0; pack < row.packs; ++pack) {
        const uint8 j = PACK_OF(list, row, pack);
        const Octet d = separations(p, position, j, row);
#if NS_SPECIES > 1 || NS_CHARGES
        const Octet others = gather(traits, j);
        const uint8 kinds = (uint)traits[row.slot].x * NS_SPECIES + convert_uint8(convert_int8(others.x));
        const real8 charges = traits[row.slot].y * others.y;
#else
        const real8 charges = 1;
#endif
        NS_PAIR_FORCES
    }
    sum->force += CENTRAL_FORCE(central);
    sum->energy += TOTAL(energy) / 2;
    sum->virial += TOTAL(central.virial) / 2;
}
