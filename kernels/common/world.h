// The types that all built-in kernels share. sim/engine/state.cpp defines the NS_ macros that they use.
#pragma once

#if NS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double3 real3;
typedef double4 real4;
typedef double8 real8;
typedef double16 real16;
typedef long3 mask3;
typedef long8 mask8;
#define SIGN_BIT(x) (uint)(as_ulong(x) >> 63)
#define MOST_REAL DBL_MAX
#define convert_mask8 convert_long8
#define convert_real4 convert_double4
#else
typedef float real;
typedef float3 real3;
typedef float4 real4;
typedef float8 real8;
typedef float16 real16;
typedef int3 mask3;
typedef int8 mask8;
#define SIGN_BIT(x) (as_uint(x) >> 31)
#define MOST_REAL FLT_MAX
#define convert_mask8 convert_int8
#define convert_real4 convert_float4
#endif

// The host includes these too. They need the types above.
#include "latch_layout.h"
#include "moment_layout.h"
#include "world_layout.h"

#if NS_GROUP_TAKES_A_TILE
#undef NS_GROUP_SIZE
#define NS_GROUP_SIZE TILE_ITEMS
#endif

#define INLINE static inline __attribute__((always_inline))
#define GROUP_KERNEL __kernel __attribute__((reqd_work_group_size(NS_GROUP_SIZE, 1, 1)))

// The slots of a work-item that takes NS_BODIES particles.
// A long launch may be cut into slices, each with an offset, which get_group_id does not count.
#define GROUP_NUMBER ((uint)get_global_id(0) / NS_GROUP_SIZE)
#define BODY_AT(body) ((uint)((GROUP_NUMBER * NS_BODIES + (body)) * NS_GROUP_SIZE + get_local_id(0)))

// A force's struct among the `constants`. sim/engine/steppers/model_inputs.cpp defines its place, as NS_GRANULAR for
// one, if the scene has the force.
#define MODEL(Type, place) ((__constant Type*)(constants + (place)))

// A particle lies in a *slot* of three real4 arrays, and sorting moves it between slots:
//   position: x y z radius      velocity: x y z mass      force: x y z potential energy
// Further arrays go along with them:
//   origin: where it started, moved by a period at each wrap      traits: species, charge, 1 if pinned

// A kernel that takes many steps keeps a copy in registers.
#ifdef KEEPS_WORLD
typedef const World* WorldPointer;
#else
typedef __constant World* WorldPointer;
#endif

// What the models add up for one particle. Energy and virial are its share of each pair's.
typedef struct {
    real3 force, torque;
    real energy, virial;
} Sum;

// A plain read races with halt_at in the same launch, harmlessly: that lowers the latch no further than to its own
// phase. Oclgrind cannot know this, so for it the read is atomic.
bool halted_before(__global const uint* latch, uint phase) {
#ifdef NS_ATOMIC_READS
    return atomic_or((__global uint*)latch, 0) < phase;
#else
    return *latch < phase;
#endif
}

void halt_at(__global uint* latch, uint phase) {
    if (!halted_before(latch, phase + 1))
        atomic_min(latch, phase);
}

// Not dot(), which a driver may contract whatever the scene says.
real squared(real3 v) {
    return v.x * v.x + v.y * v.y + v.z * v.z;
}

// For separations of less than one and a half periods. A period of 0 changes nothing.
#define NEAREST_IMAGE(d, period) ((d) + (d) > (period) ? (d) - (period) : (d) + (d) < -(period) ? (d) + (period) : (d))

// What keeps a particle's displacement from its origin whole, when it has wrapped between two positions.
INLINE real3 wrap_between(real3 before, real3 after, WorldPointer world) {
    const real3 jump = 2 * (after - before), period = world->period.xyz;
    return jump > period ? period : jump < -period ? -period : (real3)(0);
}

#define IS_ZERO(v) (((v).x == 0) & ((v).y == 0) & ((v).z == 0))

INLINE void follow_wrap(__global real4* origin, real3 before, real3 after, WorldPointer world) {
    const real3 shift = wrap_between(before, after, world);
    if (!IS_ZERO(shift))
        *origin += (real4)(shift, 0);
}

// False for a NaN. Spelled out, as any() and all() compile badly.
INLINE bool is_between(real3 p, real3 lo, real3 hi) {
    return (p.x >= lo.x) & (p.x <= hi.x) & (p.y >= lo.y) & (p.y <= hi.y) & (p.z >= lo.z) & (p.z <= hi.z);
}

// Unlike dot(), this obeys the scene's `fma`.
real inner(real3 a, real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The box's upper corner, with the lid where it is.
real3 upper_corner(WorldPointer world, Moment moment) {
    return (real3)(world->hi.x, moment.lid, world->hi.z);
}
