// Liquid argon in reduced units: Lennard-Jones atoms in a periodic cube, velocity Verlet.
#define CELLS 3
#define RCUT 2.5f

float3 minimum_image(float3 d, float box)
{
    return d - box * rint(d / box);
}

__kernel void fcc_lattice(__global float4* pos, float box)
{
    int i = get_global_id(0);
    int cell = i / 4;
    int site = i % 4;
    float a = box / CELLS;
    float3 r = (float3)(cell % CELLS, (cell / CELLS) % CELLS, cell / (CELLS * CELLS));
    r.x += (site == 1 || site == 2) ? 0.5f : 0.0f;
    r.y += (site == 1 || site == 3) ? 0.5f : 0.0f;
    r.z += (site == 2 || site == 3) ? 0.5f : 0.0f;
    pos[i] = (float4)((r + 0.25f) * a - 0.5f * box, 0.0f);
}

__kernel void kick_drift(__global float4* pos, __global float4* vel, __global const float4* force, float dt, float box)
{
    int i = get_global_id(0);
    vel[i].xyz += 0.5f * dt * force[i].xyz;
    float3 r = pos[i].xyz + dt * vel[i].xyz;
    pos[i].xyz = minimum_image(r, box);
}

__kernel void lj_forces(__global const float4* pos, __global float4* force, int n, float box)
{
    int i = get_global_id(0);
    float3 ri = pos[i].xyz;
    float3 f = (float3)(0.0f);
    for (int j = 0; j < n; j++) {
        if (j == i)
            continue;
        float3 d = minimum_image(ri - pos[j].xyz, box);
        float r2 = dot(d, d);
        if (r2 < RCUT * RCUT) {
            float inv2 = 1.0f / r2;
            float inv6 = inv2 * inv2 * inv2;
            f += 24.0f * inv2 * inv6 * (2.0f * inv6 - 1.0f) * d;
        }
    }
    force[i] = (float4)(f, 0.0f);
}

__kernel void kick(__global float4* vel, __global const float4* force, float dt)
{
    int i = get_global_id(0);
    vel[i].xyz += 0.5f * dt * force[i].xyz;
}
