// A star cluster with softened gravity. The bodies pass through local memory, one tile at a time.
#define TILE 32

__kernel void attract(__global const float4* pos, __global const float* mass, __global float4* acc, int n, float softening) {
    __local float4 tile[TILE];
    int i = get_global_id(0);
    int l = get_local_id(0);
    float4 p = pos[i];
    float ax = 0.0f, ay = 0.0f, az = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        tile[l] = (float4)(pos[start + l].xyz, mass[start + l]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++) {
            float dx = tile[k].x - p.x;
            float dy = tile[k].y - p.y;
            float dz = tile[k].z - p.z;
            float r2 = dx * dx + dy * dy + dz * dz;
            r2 += softening * softening;
            float pull = tile[k].w * pow(r2, -3.0f / 2.0f);
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    acc[i] = (float4)(ax, ay, az, 0.0f);
}

__kernel void drift(__global float4* pos, __global const float4* vel, float dt) {
    int i = get_global_id(0);
    pos[i].x += 0.5f * dt * vel[i].x;
    pos[i].y += 0.5f * dt * vel[i].y;
    pos[i].z += 0.5f * dt * vel[i].z;
}

__kernel void kick(__global float4* vel, __global const float4* acc, float dt) {
    int i = get_global_id(0);
    vel[i] += dt * acc[i];
}
