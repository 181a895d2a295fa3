// Contacts between grains, and with the walls and the sphere.
#pragma once
#include "boundaries.h"
#include "contacts.h"
#include "packs.h"

// Written by sim/models/granular.cpp.
typedef struct {
    real is_hertz;
    real stiffness; // Hooke's k, or Hertz's 4 E* / 3
    real damping;   // over the square root of mass times stiffness
    real shear_ratio, friction, wall_friction;
} Granular;

typedef struct {
    real3 normal;             // towards this grain
    real3 velocity;           // of its surface against the other's
    real depth, radius, mass; // the latter two reduced
    real friction;
    real lever; // the distance between two grains; 0 for a wall
    uint partner;
} Touch;

// Returns what is to be remembered in place of `last`.
Contact add_contact_forces(Sum* sum, Touch touch, real own_radius, __constant Granular* grains, real dt, Contact last) {
    const bool is_hertz = grains->is_hertz > 0;
    const real stiffness = is_hertz ? grains->stiffness * sqrt(touch.radius * touch.depth) : grains->stiffness;
    const real damping = grains->damping * sqrt(touch.mass * stiffness);
    const real parting = inner(touch.velocity, touch.normal);
    const real push = stiffness * touch.depth - damping * parting;

    const real3 slide = touch.velocity - parting * touch.normal;
    real3 shear = (last.partner ? (real3)(last.x, last.y, last.z) : (real3)(0)) + slide * dt;
    shear -= inner(shear, touch.normal) * touch.normal;
    const real shear_stiffness = grains->shear_ratio * stiffness;
    const real3 drag = damping / 2 * slide;
    real3 grip = -shear_stiffness * shear - drag;
    const real most = touch.friction * fabs(push);
    if (squared(grip) > most * most) {
        grip *= most / sqrt(squared(grip));
        shear = touch.friction > 0 ? -(grip + drag) / shear_stiffness : (real3)(0);
    }

    const real energy =
        stiffness * touch.depth * touch.depth / (is_hertz ? 2.5f : 2.0f) + shear_stiffness * squared(shear) / 2;
    sum->force += push * touch.normal + grip;
    sum->torque -= own_radius * cross(touch.normal, grip);
    sum->energy += touch.lever > 0 ? energy / 2 : energy;
    sum->virial += push * touch.lever / 2;
    const Contact now = {shear.x, shear.y, shear.z, touch.partner};
    return now;
}

// `dt` is 0 where the state is only measured, which must leave the memory as it is.
void add_touch(Sum* sum, Touch touch, real own_radius, __constant Granular* grains, real dt, __global Contact* memory) {
    const Contact now = add_contact_forces(sum, touch, own_radius, grains, dt, *memory);
    if (dt > 0)
        *memory = now;
}

void let_go(__global Contact* memory, real dt) {
    if (dt > 0 && memory->partner)
        memory->partner = 0;
}

// Against something too heavy to be moved, whose surface lies `gap` from the grain's centre.
void add_fixed_touch(Sum* sum, real4 p, real4 v, real3 spin, real3 normal, real gap, real reduced_radius, real friction,
                     __constant Granular* grains, real dt, __global Contact* memory) {
    if (gap < p.w) {
        const Touch touch = {normal, v.xyz - cross(p.w * spin, normal), p.w - gap, reduced_radius, v.w, friction, 0, 1};
        add_touch(sum, touch, p.w, grains, dt, memory);
    } else {
        let_go(memory, dt);
    }
}

void add_wall_contacts(Sum* sum, real4 p, real4 v, real3 spin, __constant Granular* grains, __constant World* world,
                       Moment moment, real dt, __global Contact* memories, size_t stride) {
    const real3 above = p.xyz - world->lo.xyz, below = upper_corner(world, moment) - p.xyz;
    const real3 gaps = world->walled.xyz > (real)0 ? (above < below ? above : below) : (real3)(p.w);
    const real3 sides = above < below ? (real3)(1) : (real3)(-1);
    for (int axis = 0; axis < 3; ++axis) {
        const real3 normal = sides * (real3)(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
        const real4 against = v - (real4)(0, normal.y < 0 ? moment.lid_speed : 0, 0, 0);
        add_fixed_touch(sum, p, against, spin, normal,
                        axis == 0   ? gaps.x
                        : axis == 1 ? gaps.y
                                    : gaps.z,
                        p.w, grains->wall_friction, grains, dt, memories + axis * stride);
    }
}

void add_sphere_contact(Sum* sum, real4 p, real4 v, real3 spin, __constant Granular* grains, __constant Sphere* sphere,
                        real dt, __global Contact* memories, size_t stride) {
    const real3 apart = p.xyz - (real3)(sphere->x, sphere->y, sphere->z);
    const real distance = sqrt(squared(apart));
    add_fixed_touch(sum, p, v, spin, apart / distance, distance - sphere->radius,
                    p.w * sphere->radius / (p.w + sphere->radius), sphere->friction, grains, dt,
                    memories + SPHERE_CONTACT * stride);
}

// What a contact needs of one grain.
typedef struct {
    real4 place, velocity; // with the radius and the mass
    real3 spin;
} Grain;

INLINE Grain grain_at(uint slot, __global const real4* position, __global const real4* velocity,
                      __global const real4* spin) {
    const Grain grain = {position[slot], velocity[slot], spin[slot].xyz};
    return grain;
}

// `apart` points from the other to this one.
INLINE Touch touch_between(Grain own, Grain other, real3 apart, __constant Granular* grains, uint others_index) {
    const real contact = own.place.w + other.place.w, distance = sqrt(squared(apart));
    const real3 normal = apart / distance;
    const Touch touch = {normal,
                         own.velocity.xyz - other.velocity.xyz -
                             cross(own.place.w * own.spin + other.place.w * other.spin, normal),
                         distance < contact ? contact - distance : 0,
                         own.place.w * other.place.w / contact,
                         1 / (1 / own.velocity.w + 1 / other.velocity.w),
                         grains->friction,
                         distance,
                         others_index + 1};
    return touch;
}

// About half of the listed neighbours touch, and each work-item has other ones. So they are all tested first, four
// packs at a time, and the long sum then goes round only as often as the busiest grain of a group needs.
void add_grain_contacts(Sum* sum, Row row, __global const StoredPack* list, __global const real4* position,
                        __global const real4* velocity, __global const real4* spin, __global const uint* index,
                        __constant Granular* grains, real dt, __global Contact* memories, size_t stride) {
    const uint i = row.slot;
    const Grain own = grain_at(i, position, velocity, spin);
    for (uint first = 0; first < row.packs; first += 4) {
        uint listed = 0, touching = 0;
        for (uint number = first; number < min(first + 4, row.packs); ++number) {
            const Pack pack = unpacked(STORED_PACK(list, row, number), i);
            const Octet others = GATHER(position, pack);
            const real8 contact = own.place.w + others.w;
            const mask8 overlaps = separations(own.place.xyz, others, row.faces).w < contact * contact;
            listed |= bits_of(pack.is_used) << (number - first) * PACK_LENGTH;
            touching |= bits_of(pack.is_used & convert_int8(overlaps)) << (number - first) * PACK_LENGTH;
        }
        __global Contact* first_memory = memories + (FIXED_CONTACTS + first * PACK_LENGTH) * stride;
        for (uint apart = listed ^ touching; apart != 0; apart &= apart - 1)
            let_go(first_memory + LOWEST_BIT(apart) * stride, dt);
        for (; touching != 0; touching &= touching - 1) {
            const uint j = neighbour_at(list, row.stride, i, first * PACK_LENGTH + LOWEST_BIT(touching));
            const Grain other = grain_at(j, position, velocity, spin);
            const real3 direct = own.place.xyz - other.place.xyz;
            const real3 apart = row.faces.is_near ? ACROSS(row.faces, xyz, direct) : direct;
            add_touch(sum, touch_between(own, other, apart, grains, index[j]), own.place.w, grains, dt,
                      first_memory + LOWEST_BIT(touching) * stride);
        }
    }
}

#if NS_GIANTS
#include "giant_contacts.h"
#else
#define ADD_GIANTS_SHARES
#endif

#ifdef NS_SPHERE
#define ADD_SPHERE_CONTACT                                                                                             \
    add_sphere_contact(&sum, p, midway_velocity[i], w.xyz, grains, MODEL(Sphere, NS_SPHERE), elapsed, memories,        \
                       CONTACT_STRIDE);
#else
#define ADD_SPHERE_CONTACT
#endif

#define ADD_GRANULAR                                                                                                   \
    {                                                                                                                  \
        __constant Granular* grains = MODEL(Granular, NS_GRANULAR);                                                    \
        __global Contact* memories = CONTACTS_OF(i);                                                                   \
        const real elapsed = moment.stepping ? world->dt : 0;                                                          \
        add_grain_contacts(&sum, row, list, position, midway_velocity, midway_spin, index, grains, elapsed, memories,  \
                           CONTACT_STRIDE);                                                                            \
        add_wall_contacts(&sum, p, midway_velocity[i], w.xyz, grains, world, moment, elapsed, memories,                \
                          CONTACT_STRIDE);                                                                             \
        ADD_SPHERE_CONTACT                                                                                             \
        ADD_GIANTS_SHARES                                                                                              \
    }
