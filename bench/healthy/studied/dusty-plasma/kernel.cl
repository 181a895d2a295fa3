// 2D dusty plasma: Yukawa grains in a parabolic trap, with gas drag and thermal noise (BAOAB Langevin).
#include <nanscope.h>

// Lengths are in units of a typical grain spacing; the grain mass and Q^2 / (4 pi eps0) are 1.

__kernel void yukawa_accel(__global const float *x, __global const float *y,
                           __global float *ax, __global float *ay,
                           int N, float kappa, float omega0)
{
    int i = get_global_id(0);
    float xi = x[i];
    float yi = y[i];

    // confinement by the electrode
    float axi = -omega0 * omega0 * xi;
    float ayi = -omega0 * omega0 * yi;

    // phi(r) = exp(-kappa r) / r
    for (int j = 0; j < N; j++)
    {
        if (j != i)
        {
            float dx = xi - x[j];
            float dy = yi - y[j];
            float r = hypot(dx, dy);
            float F = (1.0f + kappa * r) * exp(-kappa * r) / (r * r);
            axi += F * dx / r;
            ayi += F * dy / r;
        }
    }
    ax[i] = axi;
    ay[i] = ayi;
}

__kernel void step_BAOA(__global float *x, __global float *y, __global float *vx, __global float *vy,
                        __global const float *ax, __global const float *ay,
                        float dt, float nu, float kT, uint seed, uint step)
{
    int i = get_global_id(0);
    float h = 0.5f * dt;
    float c1 = exp(-nu * dt);
    float c2 = sqrt(kT * (1.0f - c1 * c1));
    float4 R = ns_gaussian4(seed, i, step, 0);

    vx[i] += h * ax[i];
    vy[i] += h * ay[i];
    x[i] += h * vx[i];
    y[i] += h * vy[i];
    vx[i] = c1 * vx[i] + c2 * R.x;
    vy[i] = c1 * vy[i] + c2 * R.y;
    x[i] += h * vx[i];
    y[i] += h * vy[i];
}

__kernel void step_B(__global float *vx, __global float *vy,
                     __global const float *ax, __global const float *ay, float dt)
{
    int i = get_global_id(0);
    vx[i] += 0.5f * dt * ax[i];
    vy[i] += 0.5f * dt * ay[i];
}
