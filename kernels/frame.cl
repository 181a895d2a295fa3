// Writes the particles as they are drawn, in the order of their indices. It is built strictly.
#include "watch.h"

// FrameParticle in sim/core/frame.h.
typedef struct {
    float x, y, z, radius, value;
    uint tag;
} FrameParticle;

// An integer that is ordered as the float is.
int rank_of(float value) {
    return as_int(value) < 0 ? as_int(value) ^ 0x7fffffff : as_int(value);
}

// A particle's value is one `lane` of its element of `field`, or as ColorField::Lane says. `extremes` gets the ranks of
// the lowest and the highest finite value.
GROUP_KERNEL void write_frame(uint count, uint highlighted, __constant World* world, __global const real4* position,
                              __global const real4* previous, __global const uint* marks, __global const uint* index,
                              __global const real4* field, uint lane, __global int* extremes,
                              __global FrameParticle* frame) {
    const uint i = get_global_id(0);
    if (i >= count)
        return;
    const real4 p = position[i], f = field[i];
    const real values[] = {f.x, f.y, f.z, f.w, speed_of(f.xyz), speed_of(p.xyz - f.xyz), index[i]};
    const float value = values[lane];
    if (isfinite(value) && rank_of(value) < extremes[0])
        atomic_min(extremes, rank_of(value));
    if (isfinite(value) && rank_of(value) > extremes[1])
        atomic_max(extremes + 1, rank_of(value));

    const bool offender = highlighted && marks[index[i]];
    const real3 size = world->hi.xyz - world->lo.xyz;
    const real unit = fmax(size.x, fmax(size.y, size.z));
    const real3 centred = shown_position(p.xyz, previous[i].xyz, world) - (world->lo.xyz + size / 2);
    const real3 shown = clamp(centred / unit, (real)-1e6f, (real)1e6f);
    const FrameParticle drawn = {
        shown.x, shown.y, shown.z, IS_NON_FINITE(, p.w) ? 0 : p.w / unit, value, index[i] | (uint)offender << 31};
    frame[index[i]] = drawn;
}
