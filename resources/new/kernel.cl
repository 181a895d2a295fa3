// Open scene.toml in Nanscope, edit this file and save it: the change takes effect in the running box.
#include <nanscope.h> // ns_is_nan, ns_is_finite, ns_atomic_add, ns_uniform4, ns_gaussian4

// One work-item moves one particle. Arguments are bound by name: pos, vel, mass, radius, dt, wall, seed and step are
// known. Any other number comes from [kernel.args] and gets a slider; any other pointer is a buffer of your own.
__kernel void advance(__global float4* pos, __global float4* vel, __global const float* mass,
                      __global const float* radius, float dt, float wall, uint seed, uint step,
                      float pull, float swirl, float drag, float jitter) {
    const uint i = get_global_id(0);
    float3 p = pos[i].xyz;
    float3 v = vel[i].xyz;

    const float3 f = -pull * p + swirl * cross((float3)(0.0f, 1.0f, 0.0f), v) - drag * v;
    v += f / mass[i] * dt;
    v += jitter * sqrt(dt) * ns_gaussian4(seed, i, step, 0).xyz;
    p += v * dt;

    // Each axis bounces on its own, and only a velocity that points outward.
    const float limit = wall - radius[i];
    v = fabs(p) > limit && p * v > 0.0f ? -v : v;
    p = clamp(p, -limit, limit);

    pos[i].xyz = p;
    vel[i].xyz = v;
}
