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

// The list lacks the particle itself, so it comes as one more pack.
INLINE uint8 pack_or_self(__global const uint8* list, Row row, uint pack, mask8* counts) {
    const uint8 j = pack < row.packs ? PACK_OF(list, row, pack) : (uint8)(row.slot);
    *counts = convert_mask8(pack < row.packs ? j != row.slot : (int8)(-1, 0, 0, 0, 0, 0, 0, 0));
    return j;
}

// `fluid` gets each slot's density, pressure, pressure over squared density, and energy per mass.
GROUP_KERNEL void find_densities(uint step, Moment moment, uint count, uint capacity, __constant World* world,
                                 __constant Search* search, __constant real* constants, __global const uint* latch,
                                 __global const uint8* list, __global const uint* pack_count,
                                 __global const real4* position, __global const real4* velocity,
                                 __global real4* fluid) {
    const uint i = get_global_id(0);
    if (i >= count || halted_before(latch, WATCHING(step)))
        return;
    __constant Fluid* water = (__constant Fluid*)(constants + NS_FLUID);
    const real3 p = position[i].xyz;
    const Row row = row_of(i, p, pack_count[i], count, capacity, world, search);
    const uint walls = near_walls(p, water->support, world, moment);
    const real per_support = 1 / water->support;
    Accumulator weight = 0;
    for (uint mirrors = 0; mirrors <= walls; ++mirrors) {
        if (mirrors & ~walls)
            continue;
        const real3 image = mirrored(p, flips_of(mirrors), world, moment);
        for (uint pack = 0; pack <= row.packs; ++pack) {
            mask8 counts;
            const uint8 j = pack_or_self(list, row, pack, &counts);
            const real8 q = sqrt(separations(image, position, j, row).w) * per_support;
            const real8 rest = (counts & (q < (real)1)) ? 1 - q : (real8)(0);
            ADD_PRODUCTS(weight, gather(velocity, j).w, rest * rest * rest * rest * (1 + 4 * q));
        }
    }
    const real density = water->peak * TOTAL(weight);
    // Water does not pull: a free surface, which lacks neighbours, has no pressure.
    const real x = density < water->rest_density ? 1 : density / water->rest_density;
    const real x6 = x * x * x * x * x * x;
    const real pressure = water->tait_pressure * (x6 * x - 1);
    fluid[i] = (real4)(density, pressure, pressure / (density * density),
                       water->tait_pressure / water->rest_density * ((x6 - 1) / 6 + (1 / x - 1)));
}

void add_fluid_forces(Sum* sum, Row row, __global const uint8* list, __global const real4* position,
                      __global const real4* velocity, __global const real4* fluid, __constant Fluid* water,
                      __constant World* world, Moment moment) {
    const real3 p = position[row.slot].xyz;
    const real4 v = velocity[row.slot], mine = fluid[row.slot];
    const uint walls = near_walls(p, water->support, world, moment);
    const real per_support = 1 / water->support;
    const real slope = 20 * water->peak * per_support * per_support * v.w;
    const real guard = water->support * water->support / 400;
    for (uint mirrors = 0; mirrors <= walls; ++mirrors) {
        if (mirrors & ~walls)
            continue;
        const real3 flips = flips_of(mirrors);
        const real3 image = mirrored(p, flips, world, moment);
        real3 image_velocity = flips * v.xyz;
        image_velocity.y += image.y > p.y ? 2 * moment.lid_speed : 0;
        CentralSum central = NO_CENTRAL_SUM;
        for (uint pack = 0; pack < row.packs + (mirrors != 0); ++pack) {
            mask8 counts;
            const uint8 j = pack_or_self(list, row, pack, &counts);
            const Octet d = separations(image, position, j, row);
            const Octet u = gather(velocity, j), other = gather(fluid, j);
            const real8 rest = 1 - sqrt(d.w) * per_support;
            const real8 parting =
                (image_velocity.x - u.x) * d.x + (image_velocity.y - u.y) * d.y + (image_velocity.z - u.z) * d.z;
            const real8 stress =
                mine.z + other.z - 2 * water->viscosity * parting / ((mine.x + other.x) * (d.w + guard));
            add_central(&central, (counts & (rest > (real)0)) ? u.w * rest * rest * rest * stress : (real8)(0), d);
        }
        sum->force += slope * flips * CENTRAL_FORCE(central);
        sum->virial += slope * TOTAL(central.virial) / 2;
    }
    sum->energy += v.w * mine.w;
}
