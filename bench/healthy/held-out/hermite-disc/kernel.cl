// Planetesimals around a star, integrated with the fourth-order Hermite scheme (G = 1).
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void setup(__global double4 *pos, __global double4 *vel, __global const double *mass, int n)
{
    int i = get_global_id(0);
    if (i == 0) {
        pos[i] = (double4)(0.0);
        vel[i] = (double4)(0.0);
        return;
    }
    double a = 1.0 + 2.0 * i / n;
    double phi = 2.399963229728653 * i;
    double vc = sqrt((mass[0] + mass[i]) / a);
    double inc = 0.03 * sin(1.7 * i);
    pos[i] = (double4)(a * cos(phi), 0.0, a * sin(phi), 0.0);
    vel[i] = vc * (double4)(-sin(phi) * cos(inc), sin(inc), cos(phi) * cos(inc), 0.0);
}

void acc_and_jerk(int i, int n, __global const double4 *r, __global const double4 *u, __global const double *m,
                  double eps, double4 *a, double4 *jk)
{
    *a = (double4)(0.0);
    *jk = (double4)(0.0);
    for (int j = 0; j < n; j++) {
        if (j == i) continue;
        double4 dr = r[j] - r[i];
        double4 du = u[j] - u[i];
        double s2 = dot(dr, dr) + eps * eps;
        double mr3 = m[j] / (s2 * sqrt(s2));
        *a += mr3 * dr;
        *jk += mr3 * (du - 3.0 * dot(dr, du) / s2 * dr);
    }
}

__kernel void first_forces(__global const double4 *pos, __global const double4 *vel, __global const double *mass,
                           __global double4 *a0, __global double4 *j0, int n, double eps)
{
    int i = get_global_id(0);
    double4 a, jk;
    acc_and_jerk(i, n, pos, vel, mass, eps, &a, &jk);
    a0[i] = a;
    j0[i] = jk;
}

__kernel void predictor(__global const double4 *pos, __global const double4 *vel, __global const double4 *a0,
                        __global const double4 *j0, __global double4 *rp, __global double4 *up, double dt)
{
    int i = get_global_id(0);
    rp[i] = pos[i] + dt * (vel[i] + dt / 2.0 * (a0[i] + dt / 3.0 * j0[i]));
    up[i] = vel[i] + dt * (a0[i] + dt / 2.0 * j0[i]);
}

__kernel void corrector(__global double4 *pos, __global double4 *vel, __global const double *mass, __global double4 *a0,
                        __global double4 *j0, __global const double4 *rp, __global const double4 *up, int n, double eps, double dt)
{
    int i = get_global_id(0);
    double4 a1, j1;
    acc_and_jerk(i, n, rp, up, mass, eps, &a1, &j1);
    double4 v1 = vel[i] + dt / 2.0 * (a0[i] + a1) + dt * dt / 12.0 * (j0[i] - j1);
    pos[i] += dt / 2.0 * (vel[i] + v1) + dt * dt / 12.0 * (a0[i] - a1);
    vel[i] = v1;
    a0[i] = a1;
    j0[i] = j1;
}
