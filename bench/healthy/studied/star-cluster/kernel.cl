// Plummer star cluster, fourth-order Hermite predictor-corrector with tiles in local memory (G = 1).
#define TILE 32

__kernel void predict(__global const float4* pos, __global const float4* vel,
                      __global const float4* acc, __global const float4* jerk,
                      __global float4* xp, __global float4* vp, const float dt)
{
    const size_t gid = get_global_id(0);
    const float3 a = acc[gid].xyz;
    const float3 j = jerk[gid].xyz;
    const float3 x = pos[gid].xyz + dt * (vel[gid].xyz + dt * (a / 2.0f + dt * j / 6.0f));
    const float3 v = vel[gid].xyz + dt * (a + dt * j / 2.0f);
    xp[gid] = (float4)(x, pos[gid].w);  // w is the mass
    vp[gid] = (float4)(v, 0.0f);
}

// The number of stars is a multiple of TILE. A star's term with itself vanishes, thanks to the softening.
__kernel void evaluate(__global const float4* xp, __global const float4* vp,
                       __global float4* acc1, __global float4* jerk1, const int n, const float eps)
{
    __local float4 sh_x[TILE];
    __local float4 sh_v[TILE];
    const size_t gid = get_global_id(0);
    const size_t lid = get_local_id(0);
    const float3 xi = xp[gid].xyz;
    const float3 vi = vp[gid].xyz;
    float3 a = (float3)(0.0f);
    float3 j = (float3)(0.0f);

    for (int base = 0; base < n; base += TILE) {
        sh_x[lid] = xp[base + lid];
        sh_v[lid] = vp[base + lid];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) {
            const float3 dr = sh_x[k].xyz - xi;
            const float3 dv = sh_v[k].xyz - vi;
            const float rinv = rsqrt(dot(dr, dr) + eps * eps);
            const float rinv2 = rinv * rinv;
            const float mrinv3 = sh_x[k].w * rinv * rinv2;
            const float alpha = 3.0f * dot(dr, dv) * rinv2;
            a += mrinv3 * dr;
            j += mrinv3 * (dv - alpha * dr);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    acc1[gid] = (float4)(a, 0.0f);
    jerk1[gid] = (float4)(j, 0.0f);
}

__kernel void correct(__global float4* pos, __global float4* vel, __global float4* acc, __global float4* jerk,
                      __global const float4* acc1, __global const float4* jerk1, const float dt)
{
    const size_t gid = get_global_id(0);
    const float3 a0 = acc[gid].xyz;
    const float3 a1 = acc1[gid].xyz;
    const float3 v0 = vel[gid].xyz;
    const float dt2_12 = dt * dt / 12.0f;
    const float3 v1 = v0 + 0.5f * dt * (a0 + a1) + dt2_12 * (jerk[gid].xyz - jerk1[gid].xyz);
    pos[gid].xyz += 0.5f * dt * (v0 + v1) + dt2_12 * (a0 - a1);
    vel[gid].xyz = v1;
    acc[gid] = acc1[gid];
    jerk[gid] = jerk1[gid];
}
