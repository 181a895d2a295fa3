// A flock. Each bird keeps its distance, matches its neighbours' heading and drifts towards them.
#include <nanscope.h>

__kernel void scatter(__global float4* vel, uint seed, float cruise) {
    const uint i = get_global_id(0);
    vel[i].xyz = cruise * normalize(ns_gaussian4(seed, i, 0, 0).xyz);
}

// Looking and flying are separate kernels, so that no bird moves while another is looking at it.
__kernel void look(__global const float4* pos, __global const float4* vel, __global float4* steering, int n,
                   float sight, float separation, float alignment, float cohesion) {
    const int i = get_global_id(0);
    const float3 p = pos[i].xyz;
    float3 away = 0.0f, heading = 0.0f, centre = 0.0f;
    float seen = 0.0f;
    for (int j = 0; j < n; ++j) {
        const float3 d = pos[j].xyz - p;
        const float distance_squared = d.x * d.x + d.y * d.y + d.z * d.z;
        if (distance_squared < sight * sight && j != i) {
            away -= d / (distance_squared * distance_squared + 0.001f);
            heading += vel[j].xyz;
            centre += d;
            seen += 1.0f;
        }
    }
    float3 wish = 0.0f;
    if (seen > 0.0f)
        wish = separation * away + alignment * (heading / seen - vel[i].xyz) + cohesion * centre / seen;
    steering[i] = (float4)(wish, 0.0f);
}

__kernel void fly(__global float4* pos, __global float4* vel, __global const float4* steering, float wall,
                  float cruise, float whim, float dt, uint seed, uint step) {
    const uint i = get_global_id(0);
    const float3 p = pos[i].xyz;
    float3 v = vel[i].xyz;

    const float3 too_far = p - clamp(p, -0.6f * wall, 0.6f * wall);
    const float3 thrust = (cruise - length(v)) * normalize(v);
    v += (steering[i].xyz + thrust - 2.0f * too_far) * dt;
    v += whim * sqrt(dt) * ns_gaussian4(seed, i, step, 1).xyz;

    vel[i].xyz = v;
    pos[i].xyz = clamp(p + v * dt, -wall, wall);
}
