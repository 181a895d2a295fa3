// The types that all built-in kernels share. The host defines NS_DOUBLE and NS_GROUP_SIZE.
#pragma once

#if NS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef long3 mask3;
typedef long8 mask8;
#define convert_mask8 convert_long8
#else
typedef float real;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef int3 mask3;
typedef int8 mask8;
#define convert_mask8 convert_int8
#endif

#define GROUP_KERNEL __kernel __attribute__((reqd_work_group_size(NS_GROUP_SIZE, 1, 1)))

// A particle lies in a *slot* of three real4 arrays, and sorting moves it between slots:
//   position: x y z radius      velocity: x y z mass      force: x y z potential energy

// Written by sim/engine/state.cpp, in this order. The w of each vector is unused.
typedef struct {
    real4 lo, hi;
    real4 walled; // 1 on an axis with walls, else 0
    real4 period; // the edge on a periodic axis, else 0
    real4 gravity;
    real4 gravity_with_potential; // less its parts along periodic axes
    real dt, restitution;
    real speed_limit; // read by strictly built code only, as it may be infinite
    real unused;
} World;

// The steps of a batch are numbered from 0, and each has two phases. The latch holds the earliest phase that called a
// halt, and every later phase returns at once.
#define MOVING(step) (2 * (step))
#define WATCHING(step) (2 * (step) + 1)

bool halted_before(__global const uint* latch, uint phase) {
    return *latch < phase;
}

void halt_at(__global uint* latch, uint phase) {
    if (*latch > phase)
        atomic_min(latch, phase);
}

// Not dot(), which a driver may contract whatever the scene says.
real squared(real3 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

// For separations of less than one and a half periods. A period of 0 changes nothing.
#define NEAREST_IMAGE(d, period) ((d) + (d) > (period) ? (d) - (period) : (d) + (d) < -(period) ? (d) + (period) : (d))

// Whether anything within reach of a position can lie across a periodic face.
bool near_periodic_face(real3 p, real reach, __constant World* world) {
    return any(world->period.xyz > (real)0 && (p < world->lo.xyz + reach || p > world->hi.xyz - reach));
}
