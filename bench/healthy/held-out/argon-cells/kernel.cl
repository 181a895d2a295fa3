// Supercritical Lennard-Jones argon in a periodic box, with cell bins and velocity Verlet.
#define NC 3
#define CAPACITY 48
#define RCUT 2.5f

int3 cell_of(float4 p, float box)
{
    int3 c = convert_int3(floor((p.xyz / box + 0.5f) * NC));
    return clamp(c, 0, NC - 1);
}

int cell_index(int3 c)
{
    c = (c + NC) % NC;
    return (c.z * NC + c.y) * NC + c.x;
}

__kernel void kick_drift(__global float4 *pos, __global float4 *vel, __global const float4 *acc, float dt, float box)
{
    int i = get_global_id(0);
    vel[i] += 0.5f * dt * acc[i];
    float4 p = pos[i] + dt * vel[i];
    pos[i] = p - box * rint(p / box);
}

__kernel void fill_cells(__global const float4 *pos, __global int *occupancy, __global int *members, int n, float box)
{
    int c = get_global_id(0);
    int filled = 0;
    for (int j = 0; j < n; j++) {
        if (cell_index(cell_of(pos[j], box)) == c && filled < CAPACITY) {
            members[c * CAPACITY + filled] = j;
            filled++;
        }
    }
    occupancy[c] = filled;
}

__kernel void lj_forces(__global const float4 *pos, __global float4 *acc, __global const int *occupancy, __global const int *members, float box)
{
    int i = get_global_id(0);
    int3 home = cell_of(pos[i], box);
    float3 sum = (float3)(0.0f);
    for (int k = 0; k < 27; k++) {
        int c = cell_index(home + (int3)(k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1));
        for (int s = 0; s < occupancy[c]; s++) {
            int j = members[c * CAPACITY + s];
            if (j == i)
                continue;
            float3 d = pos[i].xyz - pos[j].xyz;
            d -= box * rint(d / box);
            float r2 = dot(d, d);
            if (r2 < RCUT * RCUT) {
                float inv2 = 1.0f / r2;
                float inv6 = inv2 * inv2 * inv2;
                sum += 24.0f * inv2 * inv6 * (2.0f * inv6 - 1.0f) * d;
            }
        }
    }
    // Reduced units: every atom has mass 1.
    acc[i] = (float4)(sum, 0.0f);
}

__kernel void kick(__global float4 *vel, __global const float4 *acc, float dt)
{
    int i = get_global_id(0);
    vel[i] += 0.5f * dt * acc[i];
}
