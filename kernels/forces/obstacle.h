// Solids and containers: the device's half of sim/models/obstacles.cpp. sim/system/obstacle.cpp has the same shapes for
// the host.
#pragma once
#include "boundaries.h"
#ifdef NS_GRANULAR
#include "granular.h"
#endif

enum { SPHERE_SHAPE, PLANE_SHAPE, BOX_SHAPE, CONE_SHAPE, MESH_SHAPE };

typedef struct {
    real x, y, z;
} Triple;
#define VECTOR(triple) (real3)((triple).x, (triple).y, (triple).z)

typedef struct {
    real shape;
    real side; // -1 for a container
    real is_open, friction, restitution;
    real cell, grid; // of a mesh: the spacing and the number of its grid
    Triple centre, axes[3];
    Triple extent; // as Obstacle::half; for a mesh, the origin of its grid
    Triple spin;
} Obstacle;

// A normal to the side that is allowed, and in w the gap. A container has up to three at a time.
#define MOST_FACES 3
#define NO_FACE (real4)(0, 1, 0, MOST_REAL)

real3 unit_or(real3 vector, real3 otherwise) {
    return squared(vector) > 0 ? vector / sqrt(squared(vector)) : otherwise;
}

// By Rodrigues's formula.
real3 turned(real3 vector, real3 spin, real time) {
    if (IS_ZERO(spin))
        return vector;
    const real rate = sqrt(squared(spin));
    const real3 axis = spin / rate, along = inner(axis, vector) * axis;
    return along + cos(rate * time) * (vector - along) + sin(rate * time) * cross(axis, vector);
}

void find_box_faces(real4* faces, real3 q, __constant Obstacle* box) {
    const real3 beyond = fabs(q) - VECTOR(box->extent), sides = q < (real)0 ? (real3)(-1) : (real3)(1);
    const real4 x = (real4)(sides.x, 0, 0, beyond.x), y = (real4)(0, sides.y, 0, beyond.y),
                z = (real4)(0, 0, sides.z, beyond.z);
    const real3 outside = beyond > (real)0 ? beyond * sides : (real3)(0);
    if (box->side < 0) {
        faces[0] = -x;
        faces[1] = -y;
        faces[2] = -z;
    } else if (squared(outside) > 0) {
        faces[0] = (real4)(unit_or(outside, outside), sqrt(squared(outside)));
    } else {
        faces[0] = x.w >= y.w && x.w >= z.w ? x : y.w >= z.w ? y : z;
    }
}

void find_cone_faces(real4* faces, real3 q, __constant Obstacle* cone) {
    const real3 outward = unit_or((real3)(q.x, 0, q.z), (real3)(1, 0, 0)), up = (real3)(0, 1, 0);
    const real3 bottom = cone->extent.x * outward - cone->extent.y * up,
                top = cone->extent.z * outward + cone->extent.y * up;
    const real height = sqrt(squared(top - bottom));
    const real3 slant = (top - bottom) / height, normal = slant.y * outward - inner(slant, outward) * up;
    const real4 side = (real4)(normal, inner(q - bottom, normal)),
                end = (real4)(q.y < 0 ? -up : up, fabs(q.y) - cone->extent.y);
    if (cone->side < 0) {
        faces[0] = -side;
        faces[1] = -end;
    } else if (cone->is_open == 0 && side.w <= 0 && end.w <= 0) {
        faces[0] = side.w > end.w ? side : end;
    } else if (cone->is_open == 0 && end.w > 0 && inner(q, outward) < (q.y < 0 ? cone->extent.x : cone->extent.z)) {
        faces[0] = end;
    } else {
        const real3 away = q - bottom - slant * clamp(inner(q - bottom, slant), (real)0, height);
        faces[0] = (real4)(unit_or(away, normal), sqrt(squared(away)));
    }
}

// The gradient and the value of the distance, between the eight nearest points of the grid.
real4 distance_from_mesh(real3 q, __constant Obstacle* mesh, __global const real* distances) {
    const real3 at = clamp((q - VECTOR(mesh->extent)) / mesh->cell, (real)0, (real)(NS_MESH_SIDE - 1));
    const int3 low = clamp(convert_int3(at), (int3)(0), (int3)(NS_MESH_SIDE - 2));
    const real3 within = at - (real3)(low.x, low.y, low.z);
    real4 sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const int3 up = (int3)(corner & 1, corner >> 1 & 1, corner >> 2), point = low + up;
        const real3 sides = (real3)(2 * up.x - 1, 2 * up.y - 1, 2 * up.z - 1),
                    weight = sides > (real)0 ? within : 1 - within;
        const real value =
            distances[(((size_t)mesh->grid * NS_MESH_SIDE + point.z) * NS_MESH_SIDE + point.y) * NS_MESH_SIDE +
                      point.x];
        sum += value * (real4)(sides * weight.yxx * weight.zzy, weight.x * weight.y * weight.z);
    }
    return sum;
}

// Faces that the particle does not touch become NO_FACE. `motions` gets the velocities of the others.
void find_touches(real4* faces, real3* motions, real4 p, __constant Obstacle* obstacle, __global const real* distances,
                  __constant World* world, Moment moment) {
    const real3 spin = VECTOR(obstacle->spin), x = VECTOR(obstacle->axes[0]), y = VECTOR(obstacle->axes[1]),
                z = VECTOR(obstacle->axes[2]);
    const real3 apart = p.xyz - VECTOR(obstacle->centre), unspun = turned(apart, spin, -moment.time);
    const real3 q = (real3)(inner(unspun, x), inner(unspun, y), inner(unspun, z));
    faces[1] = faces[2] = NO_FACE;
    if (obstacle->shape == BOX_SHAPE) {
        find_box_faces(faces, q, obstacle);
    } else if (obstacle->shape == CONE_SHAPE) {
        find_cone_faces(faces, q, obstacle);
    } else {
        const real4 found = obstacle->shape == MESH_SHAPE     ? distance_from_mesh(q, obstacle, distances)
                            : obstacle->shape == SPHERE_SHAPE ? (real4)(q, sqrt(squared(q)) - obstacle->extent.x)
                                                              : (real4)(0, 1, 0, q.y);
        faces[0] = obstacle->side * (real4)(unit_or(found.xyz, (real3)(0, 1, 0)), found.w);
    }
    for (int k = 0; k < MOST_FACES; ++k) {
        const real4 face = faces[k];
        faces[k] = NO_FACE;
        if (!(face.w < p.w))
            continue;
        const real3 normal = turned(face.x * x + face.y * y + face.z * z, spin, moment.time),
                    within = normal * world->freedom.xyz;
        if (squared(within) > 0)
            faces[k] = (real4)(unit_or(within, within), face.w);
        motions[k] = moment.minimising ? (real3)(0) : cross(spin, apart - face.w * normal);
    }
}

#ifdef NS_GRANULAR
// A grain has one memory for obstacles, which goes to its deepest contact. Any other has no static friction.
void add_obstacle_contacts(Sum* sum, real4 p, real4 v, real3 spin, __constant Granular* grains,
                           __constant Obstacle* obstacles, __global const real* distances, __constant World* world,
                           Moment moment, __global Contact* memory, __global Contact* no_memory) {
    real4 deepest = NO_FACE, deepest_velocity = v;
    real deepest_friction = 0;
    for (int number = 0; number < NS_OBSTACLE_COUNT; ++number) {
        real4 faces[MOST_FACES];
        real3 motions[MOST_FACES];
        find_touches(faces, motions, p, obstacles + number, distances, world, moment);
        for (int k = 0; k < MOST_FACES; ++k) {
            if (!(faces[k].w < p.w))
                continue;
            const real4 against = v - (real4)(motions[k], 0);
            const bool is_deepest = faces[k].w < deepest.w;
            const real4 other = is_deepest ? deepest : faces[k];
            add_fixed_touch(sum, p, is_deepest ? deepest_velocity : against, spin, other.xyz, other.w, p.w,
                            is_deepest ? deepest_friction : obstacles[number].friction, grains, 0, no_memory);
            if (is_deepest) {
                deepest = faces[k];
                deepest_velocity = against;
                deepest_friction = obstacles[number].friction;
            }
        }
    }
    add_fixed_touch(sum, p, deepest_velocity, spin, deepest.xyz, deepest.w, p.w, deepest_friction, grains,
                    moment.stepping ? world->dt : 0, memory);
}

#define ADD_OBSTACLE                                                                                                   \
    add_obstacle_contacts(&sum, p, midway_velocity[i], w.xyz, MODEL(Granular, NS_GRANULAR),                            \
                          MODEL(Obstacle, NS_OBSTACLE), mesh_distances, world, moment,                                 \
                          CONTACTS_OF(i) + SPHERE_CONTACT * CONTACT_STRIDE, (__global Contact*)no_contact);
#define CONSTRAIN_OBSTACLE
#else
// Any other particle bounces off the surface that it has crossed.
void meet_obstacles(real4* p, real4* v, __constant Obstacle* obstacles, __global const real* distances,
                    __constant World* world, Moment moment) {
    for (int number = 0; number < NS_OBSTACLE_COUNT; ++number) {
        real4 faces[MOST_FACES];
        real3 motions[MOST_FACES];
        find_touches(faces, motions, *p, obstacles + number, distances, world, moment);
        for (int k = 0; k < MOST_FACES; ++k)
            if (faces[k].w < p->w) {
                v->xyz -= motions[k];
                // Mirrored as at a wall. On the surface itself, each elastic bounce would lose energy under gravity.
                const real beyond = inner(v->xyz, faces[k].xyz) < 0 ? obstacles[number].restitution : 0;
                p->xyz += (1 + beyond) * (p->w - faces[k].w) * faces[k].xyz;
                rebound(p, v, faces[k].xyz, obstacles[number].restitution, obstacles[number].friction, world->dt);
                v->xyz += motions[k];
            }
    }
    apply_boundaries(p, v, world, moment);
}

#define ADD_OBSTACLE
#define CONSTRAIN_OBSTACLE meet_obstacles(&p, &v, MODEL(Obstacle, NS_OBSTACLE), mesh_distances, world, moment);
#endif
