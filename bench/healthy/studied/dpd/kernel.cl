// Dissipative particle dynamics of a simple fluid in a periodic box, in the scheme of Groot and Warren.
#include <nanscope.h>

// Units: the mass and the cutoff are 1.

__kernel void predict(__global float* x, __global float* y, __global float* z,
                      __global float* vx, __global float* vy, __global float* vz,
                      __global const float* fx, __global const float* fy, __global const float* fz,
                      float dt, float box) {
    int i = get_global_id(0);
    // With lambda = 1/2 the predicted velocity is that of the half step.
    vx[i] += 0.5f * dt * fx[i];
    vy[i] += 0.5f * dt * fy[i];
    vz[i] += 0.5f * dt * fz[i];
    x[i] += dt * vx[i];
    y[i] += dt * vy[i];
    z[i] += dt * vz[i];
    x[i] -= box * floor(x[i] / box + 0.5f);
    y[i] -= box * floor(y[i] / box + 0.5f);
    z[i] -= box * floor(z[i] / box + 0.5f);
}

__kernel void pair_forces(__global const float* x, __global const float* y, __global const float* z,
                          __global const float* vx, __global const float* vy, __global const float* vz,
                          __global float* fx, __global float* fy, __global float* fz,
                          int n, uint seed, uint step, float dt, float box,
                          float repulsion, float gamma, float kT) {
    int i = get_global_id(0);
    float noise = sqrt(2.0f * gamma * kT / dt);
    float sum_x = 0.0f;
    float sum_y = 0.0f;
    float sum_z = 0.0f;
    for (int j = 0; j < n; j++) {
        float dx = x[i] - x[j];
        float dy = y[i] - y[j];
        float dz = z[i] - z[j];
        dx -= box * rint(dx / box);
        dy -= box * rint(dy / box);
        dz -= box * rint(dz / box);
        float r2 = dx * dx + dy * dy + dz * dz;
        if (j == i || r2 >= 1.0f || r2 < 1e-12f) continue;
        float r = sqrt(r2);
        float ex = dx / r;
        float ey = dy / r;
        float ez = dz / r;
        float w = 1.0f - r;
        float v_along = (vx[i] - vx[j]) * ex + (vy[i] - vy[j]) * ey + (vz[i] - vz[j]) * ez;
        // Both partners draw the same number, so momentum is conserved.
        float theta = ns_gaussian4(seed, min(i, j), step, max(i, j)).x;
        float f = repulsion * w - gamma * w * w * v_along + noise * w * theta;
        sum_x += f * ex;
        sum_y += f * ey;
        sum_z += f * ez;
    }
    fx[i] = sum_x;
    fy[i] = sum_y;
    fz[i] = sum_z;
}

__kernel void correct(__global float* vx, __global float* vy, __global float* vz,
                      __global const float* fx, __global const float* fy, __global const float* fz, float dt) {
    int i = get_global_id(0);
    vx[i] += 0.5f * dt * fx[i];
    vy[i] += 0.5f * dt * fy[i];
    vz[i] += 0.5f * dt * fz[i];
}
