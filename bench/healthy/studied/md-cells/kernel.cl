// A Lennard-Jones liquid in a periodic cube. Cells find the pairs, and velocity Verlet moves them.
#define SIDE 4
#define SLOTS 24

int cell_along(float x, float box) {
    int c = (int)floor((x / box + 0.5f) * SIDE);
    return clamp(c, 0, SIDE - 1);
}

__kernel void kick_and_drift(__global float4* pos, __global float4* vel, __global const float4* acc, float box, float dt) {
    int i = get_global_id(0);
    vel[i] += 0.5f * dt * acc[i];
    float4 p = pos[i] + dt * vel[i];
    p.x -= box * rint(p.x / box);
    p.y -= box * rint(p.y / box);
    p.z -= box * rint(p.z / box);
    pos[i] = p;
}

__kernel void clear_cells(__global int* filled) {
    int c = get_global_id(0);
    if (c < SIDE * SIDE * SIDE)
        filled[c] = 0;
}

__kernel void fill_cells(__global const float4* pos, __global int* filled, __global int* members, float box) {
    int i = get_global_id(0);
    int cx = cell_along(pos[i].x, box);
    int cy = cell_along(pos[i].y, box);
    int cz = cell_along(pos[i].z, box);
    int cell = (cz * SIDE + cy) * SIDE + cx;
    int slot = atomic_inc(&filled[cell]);
    members[cell * SLOTS + slot] = i;
}

__kernel void forces(__global const float4* pos, __global float4* acc, __global const int* filled,
                     __global const int* members, float box, float cutoff) {
    int i = get_global_id(0);
    float4 p = pos[i];
    int cx = cell_along(p.x, box);
    int cy = cell_along(p.y, box);
    int cz = cell_along(p.z, box);
    float fx = 0.0f, fy = 0.0f, fz = 0.0f;
    for (int oz = -1; oz <= 1; oz++)
        for (int oy = -1; oy <= 1; oy++)
            for (int ox = -1; ox <= 1; ox++) {
                int nx = (cx + ox + SIDE) % SIDE;
                int ny = (cy + oy + SIDE) % SIDE;
                int nz = (cz + oz + SIDE) % SIDE;
                int cell = (nz * SIDE + ny) * SIDE + nx;
                for (int s = 0; s < filled[cell]; s++) {
                    int j = members[cell * SLOTS + s];
                    float dx = p.x - pos[j].x;
                    float dy = p.y - pos[j].y;
                    float dz = p.z - pos[j].z;
                    dx -= box * rint(dx / box);
                    dy -= box * rint(dy / box);
                    dz -= box * rint(dz / box);
                    float r2 = dx * dx + dy * dy + dz * dz;
                    if (j == i || r2 > cutoff * cutoff)
                        continue;
                    float s2 = 1.0f / r2;
                    float s6 = s2 * s2 * s2;
                    float f = 48.0f * s2 * s6 * (s6 - 0.5f);
                    fx += f * dx;
                    fy += f * dy;
                    fz += f * dz;
                }
            }
    acc[i] = (float4)(fx, fy, fz, 0.0f);
}

__kernel void kick(__global float4* vel, __global const float4* acc, float dt) {
    int i = get_global_id(0);
    vel[i] += 0.5f * dt * acc[i];
}
