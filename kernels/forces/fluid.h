// Weakly compressible SPH with Wendland's C2 kernel. Beyond each wall lies the fluid's mirror image. A particle meets
// the image of a neighbour as its own image meets that neighbour, so the ordinary list serves.
#pragma once
#include "packs.h"

// Written by sim/models/fluid.cpp.
typedef struct {
    real support; // 2h
    real peak;    // the kernel at distance 0
    real rest_density;
    real tait_pressure; // ρ c² / 7
    real viscosity;     // 2 (d + 2) ν
} Fluid;

// One bit for each axis with a wall within reach.
uint near_walls(real3 p, real reach, __constant World* world, Moment moment) {
    const mask3 near =
        world->walled.xyz > (real)0 && (p < world->lo.xyz + reach || p > upper_corner(world, moment) - reach);
    return (near.x & 1) | (near.y & 2) | (near.z & 4);
}

// -1 along the axes whose bits are set, else 1.
real3 flips_of(uint mirrors) {
    return (real3)(mirrors & 1 ? -1 : 1, mirrors & 2 ? -1 : 1, mirrors & 4 ? -1 : 1);
}

real3 mirrored(real3 p, real3 flips, __constant World* world, Moment moment) {
    const real3 hi = upper_corner(world, moment);
    const real3 wall = p - world->lo.xyz < hi - p ? world->lo.xyz : hi;
    return flips < (real)0 ? wall + (wall - p) : p;
}

// The two ways to read neighbours: from a tile, whose padding is far away, or from their slots.
#if NS_TILED
typedef __local const TileWord* NeighbourValues;
#define IN_TILE_OR(number, field) (memory + (number)*TILE_WORDS)
#define VALUES_OF(field, pack) gather_from_tile(field, pack)
#define USED_IN(pack) (int8)(-1)
#define AMONG_NEIGHBOURS(p) image_in_tile(p, OWN_TILE->centre.xyz, world)
#define FACES_AMONG_NEIGHBOURS(row)                                                                                    \
    { (real3)(0), (real3)(0), false }
#else
typedef __global const real4* restrict NeighbourValues;
#define IN_TILE_OR(number, field) (field)
#define VALUES_OF(field, pack) GATHER(field, unpacked(pack, row.slot))
#define USED_IN(pack) unpacked(pack, row.slot).is_used
#define AMONG_NEIGHBOURS(p) (p)
#define FACES_AMONG_NEIGHBOURS(row) (row).faces
#endif

// The list lacks the particle itself, so it comes as one more pack.
#define ONLY_ITSELF (int8)(-1, 0, 0, 0, 0, 0, 0, 0)

INLINE FetchedPack fetched_pack(__global const StoredPack* list, Row row, uint number) {
    if (number + 2 < row.packs)
        PREFETCH(list + (size_t)(number + 2) * row.stride);
    return STORED_PACK(list, row, number);
}

// Fetching a neighbour's values takes longer than all else, so they are put side by side: `places` holds position and
// mass, and `flows` velocity and density. Where all have one mass, this pass is left out and the stress takes its
// place.
GROUP_KERNEL void weigh_places(uint step, Moment moment, uint count, __global const uint* latch,
                               __global const real4* position, __global const real4* velocity, __global real4* places) {
    const uint i = get_global_id(0);
    if (i < count && !halted_before(latch, WATCHING(step)))
        places[i] = (real4)(position[i].xyz, velocity[i].w);
}

// Water does not pull: a free surface, which lacks neighbours, has no pressure.
INLINE real8 compression_of(real8 density, __constant Fluid* water) {
    return density < water->rest_density ? (real8)(1) : density * (1 / water->rest_density);
}

INLINE real8 sixth_power(real8 x) {
    const real8 cube = x * x * x;
    return cube * cube;
}

INLINE real8 pressure_of(real8 density, __constant Fluid* water) {
    const real8 x = compression_of(density, water);
    return water->tait_pressure * (sixth_power(x) * x - 1);
}

#define STRESS_OF(density) QUOTIENT(pressure_of(density, water), (density) * (density))

INLINE void add_weights(Accumulator* weight, real3 image, Octet others, int8 is_used, Faces faces, real per_support) {
    const real8 q = ROOT(separations(image, others, faces).w) * per_support;
    const real8 rest = (convert_mask8(is_used) & (q < (real)1)) ? 1 - q : (real8)(0);
    ADD_PRODUCTS(*weight, (NS_ONE_MASS ? (real8)(1) : others.w) * (1 + 4 * q), (rest * rest) * (rest * rest));
}

// `fluid` gets each slot's density, pressure, pressure over squared density, and energy per mass.
GROUP_KERNEL void find_densities(uint step, Moment moment, uint count, __constant World* world,
                                 __constant real* constants, __global const uint* latch,
                                 __global const real4* restrict position, __global real4* restrict places,
                                 __global const real4* midway_velocity, __global real4* flows, __global real4* fluid,
                                 LIST_PARAMETERS(const) TILE_PARAMETERS) {
    if (halted_before(latch, WATCHING(step)))
        return;
    const uint i = OWN_SLOT;
    __global const real4* weighed = NS_ONE_MASS ? position : places;
#if NS_TILED
    __local TileWord memory[TILE_WORDS];
    PREFETCH(PACKS_OF(min(i, count - 1)));
    load_tile(memory, PLACES, OWN_TILE, count, world, weighed, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    if (i >= count)
        return;
    __constant Fluid* water = MODEL(Fluid, NS_FLUID);
    const real3 p = position[i].xyz;
    const real4 v = midway_velocity[i];
    const Row row = ROW_OF(i, p);
    __global const StoredPack* list = PACKS_OF(i);
    const Faces faces = FACES_AMONG_NEIGHBOURS(row);
    const real4 self = (real4)(AMONG_NEIGHBOURS(p), v.w);
    const uint walls = near_walls(p, water->support, world, moment);
    const real per_support = 1 / water->support;
    Accumulator weight = 0;
    for (uint mirrors = 0; mirrors <= walls; ++mirrors) {
        if (mirrors & ~walls)
            continue;
        const real3 image = mirrored(self.xyz, flips_of(mirrors), world, moment);
#pragma unroll 1
        for (uint number = 0; number < row.packs; ++number) {
            const FetchedPack pack = fetched_pack(list, row, number);
            add_weights(&weight, image, VALUES_OF(IN_TILE_OR(0, weighed), pack), USED_IN(pack), faces, per_support);
        }
        add_weights(&weight, image, spread(self), ONLY_ITSELF, faces, per_support);
    }
    const real8 density = water->peak * (NS_ONE_MASS ? v.w : 1) * TOTAL(weight);
    const real8 x = compression_of(density, water);
    const real8 energy = water->tait_pressure / water->rest_density * ((sixth_power(x) - 1) / 6 + (1 / x - 1));
    const real stress = STRESS_OF(density).s0;
    if (NS_ONE_MASS)
        places[i] = (real4)(p, stress);
    flows[i] = (real4)(v.xyz, density.s0);
    fluid[i] = (real4)(density.s0, pressure_of(density, water).s0, stress, energy.s0);
}

// A particle, or its image beyond a wall, as it meets its neighbours.
typedef struct {
    real3 place, velocity;
    real density, stress;
} Drop;

INLINE void add_stresses(CentralSum* central, Drop own, Octet others, Octet u, int8 is_used, Faces faces,
                         __constant Fluid* water, real per_support) {
    const real guard = water->support * water->support / 400;
    const Octet d = separations(own.place, others, faces);
    const real8 rest = 1 - ROOT(d.w) * per_support;
    const real8 parting = (own.velocity.x - u.x) * d.x + (own.velocity.y - u.y) * d.y + (own.velocity.z - u.z) * d.z;
    const real8 stress = own.stress + (NS_ONE_MASS ? others.w : STRESS_OF(u.w)) -
                         QUOTIENT(2 * water->viscosity * parting, (own.density + u.w) * (d.w + guard));
    const mask8 counts = convert_mask8(is_used) & (rest > (real)0);
    add_central(central, counts ? (NS_ONE_MASS ? (real8)(1) : others.w) * rest * rest * rest * stress : (real8)(0), d);
}

// `p`, `flow` and `mine` are the particle's own values in `places`, `flows` and `fluid`.
INLINE void add_fluid_forces(Sum* sum, Row row, __global const StoredPack* list, NeighbourValues places,
                             NeighbourValues flows, real4 p, real4 flow, real4 mine, real mass, __constant Fluid* water,
                             __constant World* world, Moment moment) {
    const Faces faces = FACES_AMONG_NEIGHBOURS(row);
    const uint walls = near_walls(p.xyz, water->support, world, moment);
    const real per_support = 1 / water->support;
    const real slope = 20 * water->peak * per_support * per_support * mass * (NS_ONE_MASS ? mass : 1);
    for (uint mirrors = 0; mirrors <= walls; ++mirrors) {
        if (mirrors & ~walls)
            continue;
        const real3 flips = flips_of(mirrors);
        Drop own = {mirrored(p.xyz, flips, world, moment), flips * flow.xyz, mine.x, mine.z};
        own.velocity.y += own.place.y > p.y ? 2 * moment.lid_speed : 0;
        CentralSum central = NO_CENTRAL_SUM;
#pragma unroll 1
        for (uint number = 0; number < row.packs; ++number) {
            const FetchedPack pack = fetched_pack(list, row, number);
            add_stresses(&central, own, VALUES_OF(places, pack), VALUES_OF(flows, pack), USED_IN(pack), faces, water,
                         per_support);
        }
        if (mirrors != 0)
            add_stresses(&central, own, spread(p), spread(flow), ONLY_ITSELF, faces, water, per_support);
        sum->force += slope * flips * CENTRAL_FORCE(central);
        sum->virial += slope * TOTAL(central.virial) / 2;
    }
    sum->energy += mass * mine.w;
}

#define LOAD_TILE_FOR_FLUID                                                                                            \
    load_tile(memory, PLACES, OWN_TILE, count, world, places, traits);                                                 \
    load_tile(memory + TILE_WORDS, VALUES, OWN_TILE, count, world, flows, traits);

#define ADD_FLUID                                                                                                      \
    add_fluid_forces(&sum, row, list, IN_TILE_OR(0, places), IN_TILE_OR(1, flows),                                     \
                     (real4)(AMONG_NEIGHBOURS(places[i].xyz), places[i].w), flows[i], fluid[i], v.w,                   \
                     MODEL(Fluid, NS_FLUID), world, moment);
