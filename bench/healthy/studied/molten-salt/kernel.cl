// A molten salt: Born repulsion and damped, shifted Coulomb forces, with a Langevin thermostat (BAOAB).
// Ported from C, so the arrays are flat, with three numbers for each ion.
#include <nanscope.h>

#define NDIM 3

static float pbc(float d, float L)
{
    if (d > 0.5f * L) d -= L;
    if (d < -0.5f * L) d += L;
    return d;
}

static float coulomb_slope(float r, float alpha)
{
    float gauss = exp(-alpha * alpha * r * r);
    return erfc(alpha * r) / (r * r) + M_2_SQRTPI_F * alpha * gauss / r;
}

__kernel void assign_charges(__global float *q)
{
    int i = get_global_id(0);
    q[i] = (i % 2 == 0) ? 1.0f : -1.0f;
}

__kernel void baoa(__global float *pos, __global float *vel, __global const float *frc,
                   float dt, float box, float friction, float kT, uint seed, uint step)
{
    int i = get_global_id(0);
    float4 g = ns_gaussian4(seed, i, step, 0);
    float xi[NDIM] = {g.x, g.y, g.z};
    float c1 = exp(-friction * dt);
    float c2 = sqrt(kT * (1.0f - c1 * c1));
    for (int k = 0; k < NDIM; ++k) {
        float x = pos[NDIM * i + k];
        float v = vel[NDIM * i + k];
        v += 0.5f * dt * frc[NDIM * i + k];
        x += 0.5f * dt * v;
        v = c1 * v + c2 * xi[k];
        x += 0.5f * dt * v;
        pos[NDIM * i + k] = pbc(x, box);
        vel[NDIM * i + k] = v;
    }
}

__kernel void calc_forces(__global const float *pos, __global const float *q, __global float *frc,
                          int n, float box, float rcut, float alpha, float bjerrum, float born_a, float born_rho)
{
    int i = get_global_id(0);
    float f[NDIM] = {0.0f, 0.0f, 0.0f};
    float shift = coulomb_slope(rcut, alpha);
    for (int j = 0; j < n; ++j) {
        float dr[NDIM];
        float rsq = 0.0f;
        for (int k = 0; k < NDIM; ++k) {
            dr[k] = pbc(pos[NDIM * i + k] - pos[NDIM * j + k], box);
            rsq += dr[k] * dr[k];
        }
        if (rsq > 0.0f && rsq < rcut * rcut) {
            float r = sqrt(rsq);
            float fpair = born_a / born_rho * exp((1.0f - r) / born_rho);
            fpair += bjerrum * q[i] * q[j] * (coulomb_slope(r, alpha) - shift);
            for (int k = 0; k < NDIM; ++k)
                f[k] += fpair * dr[k] / r;
        }
    }
    for (int k = 0; k < NDIM; ++k)
        frc[NDIM * i + k] = f[k];
}

__kernel void final_kick(__global float *vel, __global const float *frc, float dt)
{
    int i = get_global_id(0);
    for (int k = 0; k < NDIM; ++k)
        vel[NDIM * i + k] += 0.5f * dt * frc[NDIM * i + k];
}
