// What the kernels that read a user's buffers share. They are built strictly.
// sim/engine/steppers/link_source.cpp defines the NS_ macros from the binding plan.
#pragma once
#include "watch.h"

// After the types that they need.
#include "guard_layout.h"
#include "step_layout.h"

#define AT(type, buffer, stride, offset) (*(__global type*)((buffer) + (size_t)id * (stride) + (offset)))

// What a run of numbers holds, as bits.
#define HAS_NAN 1
#define HAS_INF 2
#define CLASS_OF(magnitude, infinity) ((magnitude) > (infinity) ? HAS_NAN : (magnitude) == (infinity) ? HAS_INF : 0)

uint aligned_floats(__global const uchar* first, uint count) {
    uint found = 0;
    for (uint k = 0; k < count; ++k)
        found |= CLASS_OF(((__global const uint*)first)[k] & 0x7fffffffu, 0x7f800000u);
    return found;
}

// Halves, floats or doubles. Byte by byte, as a packed struct's members may lie anywhere.
uint any_reals(__global const uchar* first, uint size, uint count) {
    const ulong infinity = size == 8 ? 0x7ff0000000000000UL : size == 4 ? 0x7f800000UL : 0x7c00UL;
    uint found = 0;
    for (uint k = 0; k < count; ++k, first += size) {
        ulong magnitude = first[size - 1] & 0x7f;
        for (uint byte = size - 1; byte-- > 0;)
            magnitude = magnitude << 8 | first[byte];
        found |= CLASS_OF(magnitude, infinity);
    }
    return found;
}

// A NaN halts the batch. An Inf may be a sentinel, as in a search for a minimum, so it mostly just raises a flag.
// `classes` is an expression in `element`. The host counts the bad elements; here the count only leaves 0. It also
// clears a bit of `reports_infinities` once it knows, to spare the atomics.
#define WATCH_BUFFER(number, buffer, bytes, size, classes)                                                             \
    for (ulong at = get_global_id(0) * (ulong)(size); at < (bytes); at += get_global_size(0) * (ulong)(size)) {        \
        __global const uchar* element = (buffer) + at;                                                                 \
        const uint found = (classes);                                                                                  \
        if (found & NS_FAULTY_CLASSES) {                                                                               \
            halt_at(latch, WATCHING(step));                                                                            \
            atomic_or(fault_counts + NON_FINITE, 1);                                                                   \
        }                                                                                                              \
        if (found & HAS_INF & ~NS_FAULTY_CLASSES && reports_infinities >> min(number, 31) & 1)                         \
            atomic_or(infinities + (number), 1);                                                                       \
    }

// Whether the user's kernels have left this step whole. If a guard has stopped them, it halts the batch.
INLINE bool is_whole(uint step, __global uint* latch, __global const uint* guard_log) {
    const bool is_halted = halted_before(latch, WATCHING(step)), is_stopped = guard_log[NSG_FIRST_LAUNCH] != ~0u;
    if (is_stopped && !is_halted)
        halt_at(latch, MOVING(step));
    return !(is_halted | is_stopped);
}

// Where a particle is in a periodic box, to a 64th of each period and in ten bits an axis. That is enough to see it
// wrap, at a quarter of the bytes of its position.
INLINE uint rough_place(real3 p, __constant World* world) {
    const real3 period = world->period.xyz;
    const real3 parts = period > (real)0 ? floor((p - world->lo.xyz) * (64 / period)) : (real3)(0);
    const uint3 bits = as_uint3(convert_int3_sat(parts)) & 1023;
    return bits.x | bits.y << 10 | bits.z << 20;
}

// As wrap_between, for two rough places.
INLINE real3 rough_wrap(uint before, uint after, __constant World* world) {
    const uint3 shifts = (uint3)(0, 10, 20);
    const int3 jump = as_int3((((uint3)(after) >> shifts) - ((uint3)(before) >> shifts)) << 22) >> 22;
    const int3 turns = (jump < -32) - (jump > 32);
    return (real3)((real)turns.x, (real)turns.y, (real)turns.z) * world->period.xyz;
}
