// What happens to a particle at the faces of the box.
#pragma once
#include "world.h"

// A particle that would cross the box more often in one step is left outside, for the watch to report.
#define MOST_BOUNCES 16

// Mirrors one coordinate at the walls. Only a velocity that points outward is reflected, and each axis on its own, so
// an edge or a corner is no special case.
void bounce(real* x, real* v, real lo, real hi, real restitution) {
    for (int bounces = 0; bounces < MOST_BOUNCES; ++bounces) {
        const bool high = *x > hi && *v > 0;
        if (!high && !(*x < lo && *v < 0))
            return;
        const real wall = high ? hi : lo;
        *x = hi > lo ? wall - restitution * (*x - wall) : wall;
        *v = -restitution * *v;
    }
}

// A NaN or Inf stays one, which clamp() would not ensure.
real wrapped(real x, real lo, real hi, real period) {
    if (!(x < lo || x > hi))
        return x;
    x -= period * floor((x - lo) / period);
    return x < lo ? lo : x > hi ? hi : x;
}

#define APPLY_BOUNDARY(axis)                                                                                           \
    if (world->walled.axis > 0) {                                                                                      \
        real x = p->axis, speed = v->axis;                                                                             \
        bounce(&x, &speed, world->lo.axis + p->w, world->hi.axis - p->w, world->restitution);                          \
        p->axis = x;                                                                                                   \
        v->axis = speed;                                                                                               \
    } else if (world->period.axis > 0) {                                                                               \
        p->axis = wrapped(p->axis, world->lo.axis, world->hi.axis, world->period.axis);                                \
    }

void apply_boundaries(real4* p, real4* v, __constant World* world) {
    APPLY_BOUNDARY(x)
    APPLY_BOUNDARY(y)
    APPLY_BOUNDARY(z)
}
