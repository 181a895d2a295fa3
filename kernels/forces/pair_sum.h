// The one traversal for all pair forces. The host lists them in NS_PAIR_FORCES, as ADD_PAIR_FORCE(name, number,
// charged). For each force and each pair of the NS_SPECIES species, `table` holds two real4s: the squared cutoff with
// the energy there, and the coefficients.
#pragma once
#include "pair_forces.h"

#if NS_TILED
#include "tile_pairs.h"
#define POSITIONS __local const TileWord*
#else
#define POSITIONS __global const real4* restrict
#endif

#define TABLE_ROW(number, part) (table + 2 * NS_SPECIES * ((number)*NS_SPECIES + own_species) + (part))
#if NS_SPECIES > 2
#define TABLE_ENTRY(number, part) gather(TABLE_ROW(number, part), 2 * convert_uint8(convert_int8(species)))
#elif NS_SPECIES == 2
// Choosing between two rows in registers is quicker than fetching either.
INLINE Octet one_of_two(real4 first, real4 second, real8 species) {
    const mask8 is_first = species == (real)0;
    const Octet octet = {
        is_first ? (real8)(first.x) : (real8)(second.x), is_first ? (real8)(first.y) : (real8)(second.y),
        is_first ? (real8)(first.z) : (real8)(second.z), is_first ? (real8)(first.w) : (real8)(second.w)};
    return octet;
}
#define TABLE_ENTRY(number, part) one_of_two(TABLE_ROW(number, part)[0], TABLE_ROW(number, part)[2], species)
#else
#define TABLE_ENTRY(number, part) spread(table[2 * (number) + (part)])
#endif

#if NS_CPU && !NS_WATCH_HERE
// The formula must not see the padding's distance of zero: relaxed math could let that NaN through.
#define DISTANCES_FOR_FORMULA (counts ? d.w : limit.x)
#else
#define DISTANCES_FOR_FORMULA d.w
#endif

// The constants of a typed formula follow the table.
#define TYPED_PAIR(distance_squared, unused)                                                                           \
    typed_pair(distance_squared, (__global const real*)(table + 2 * NS_PAIR_FORCE_COUNT * NS_SPECIES * NS_SPECIES))

// Only the general stepper has bonds, under these names.
#if NS_EXCLUDES_BONDED
#define BONDED_PARAMETERS                                                                                              \
    , __global const uint *bonded, __global const uint *end_of_bonded, __global const uint *slot_of
#define BONDED_TO(i) , partners + first_bond[index[i]], partners + first_bond[index[i] + 1], slot_of
#else
#define BONDED_PARAMETERS
#define BONDED_TO(i)
#endif

#if NS_TILED
// With local memory the sum is bound by its instructions, and a condition on the additions takes fewer than zeroing
// what they add.
#define ADD_LANE(s)                                                                                                    \
    if (counts.s) {                                                                                                    \
        central.x += term.force_over_distance.s * d.x.s;                                                               \
        central.y += term.force_over_distance.s * d.y.s;                                                               \
        central.z += term.force_over_distance.s * d.z.s;                                                               \
        central.virial += term.force_over_distance.s * d.w.s;                                                          \
        energy += term.energy.s - limit.y.s;                                                                           \
    }
#define ADD_TERMS(weight)                                                                                              \
    ADD_LANE(s0) ADD_LANE(s1) ADD_LANE(s2) ADD_LANE(s3) ADD_LANE(s4) ADD_LANE(s5) ADD_LANE(s6) ADD_LANE(s7)
#else
#define ADD_TERMS(weight)                                                                                              \
    add_central(&central, counts ? (weight)*term.force_over_distance : (real8)(0), d);                                 \
    ADD_PRODUCTS(energy, counts ? term.energy - limit.y : (real8)(0), weight);
#endif

#define ADD_PAIR_FORCE(name, number, charged)                                                                          \
    {                                                                                                                  \
        const Octet limit = TABLE_ENTRY(number, 0);                                                                    \
        const mask8 counts = (d.w < limit.x) & convert_mask8(is_used);                                                 \
        const PairTerm term = name(DISTANCES_FOR_FORMULA, TABLE_ENTRY(number, 1));                                     \
        ADD_TERMS((charged ? charges : (real8)(1)))                                                                    \
    }

// A small system leaves a GPU idle, so there a team of NS_TEAM work-items takes turns at a particle's packs. This is
// one member's share.
INLINE Sum pair_forces_of(uint member, Row row, real3 p, __global const StoredPack* restrict list, POSITIONS position,
                          __global const real4* restrict traits,
                          __global const real4* restrict table BONDED_PARAMETERS) {
    CentralSum central = NO_CENTRAL_SUM;
    Accumulator energy = 0;
    const uint own_species = NS_SPECIES > 1 ? traits[row.slot].x : 0;
    // Each pack is asked for a turn early, to hide the wait.
    FetchedPack next = 0;
    if (member < row.packs)
        next = STORED_PACK(list, row, member);
#pragma unroll 1
    for (uint number = member; number < row.packs; number += NS_TEAM) {
        const FetchedPack fetched = next;
        if (number + NS_TEAM < row.packs)
            next = STORED_PACK(list, row, number + NS_TEAM);
#if NS_TILED
        const Octet others = gather_from_tile(position, fetched), d = separations(p, others, row.faces);
        const int8 is_used = -1;
        const real8 species = others.w;
#else
        const Pack pack = unpacked(fetched, row.slot);
        int8 is_used = pack.is_used;
#if NS_EXCLUDES_BONDED
        for (__global const uint* partner = bonded; partner < end_of_bonded; ++partner)
            is_used &= pack.base + pack.offset != slot_of[*partner];
#endif
        const Octet d = separations(p, GATHER(position, pack), row.faces);
#if NS_SPECIES > 1 || NS_CHARGES
        const Octet others = GATHER(traits, pack);
        const real8 species = others.x, charges = traits[row.slot].y * others.y;
#else
        const real8 charges = 1;
#endif
#endif
        NS_PAIR_FORCES
    }
    const Sum sum = {CENTRAL_FORCE(central), (real3)(0), TOTAL(energy) / 2, TOTAL(central.virial) / 2};
    return sum;
}

INLINE void add_share(Sum* sum, Sum share) {
    sum->force += share.force;
    sum->energy += share.energy;
    sum->virial += share.virial;
}
