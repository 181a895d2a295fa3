/* Melting fcc copper with the Morse potential: velocity Verlet in a periodic cube (eV, Angstrom, amu). */

#define DEPTH 0.3429f
#define ALPHA 1.3588f
#define R_EQ 2.866f

static float pbc(float x, const float boxby2, const float box)
{
    if (x > boxby2) x -= box;
    if (x < -boxby2) x += box;
    return x;
}

__kernel void morse_force(__global const float *pos, __global float *force, __global float *epot,
                          const int natoms, const float box, const float rcut)
{
    const int i = get_global_id(0);
    if (i >= natoms) return;

    const float boxby2 = 0.5f * box;
    float fx = 0.0f;
    float fy = 0.0f;
    float fz = 0.0f;
    float u = 0.0f;

    for (int j = 0; j < natoms; ++j) {
        if (j == i) continue;
        const float rx = pbc(pos[3 * i] - pos[3 * j], boxby2, box);
        const float ry = pbc(pos[3 * i + 1] - pos[3 * j + 1], boxby2, box);
        const float rz = pbc(pos[3 * i + 2] - pos[3 * j + 2], boxby2, box);
        const float rsq = rx * rx + ry * ry + rz * rz;
        if (rsq < rcut * rcut) {
            const float r = sqrt(rsq);
            const float ex = exp(-ALPHA * (r - R_EQ));
            const float ffac = 2.0f * DEPTH * ALPHA * (ex * ex - ex) / r;
            fx += ffac * rx;
            fy += ffac * ry;
            fz += ffac * rz;
            u += 0.5f * DEPTH * (ex * ex - 2.0f * ex);
        }
    }
    force[3 * i] = fx;
    force[3 * i + 1] = fy;
    force[3 * i + 2] = fz;
    epot[i] = u;
}

/* velocities by half a step, positions by a full one */
__kernel void verlet_first(__global float *pos, __global float *vel, __global const float *force,
                           const int natoms, const float mass, const float dt, const float box)
{
    const int i = get_global_id(0);
    if (i >= natoms) return;
    for (int k = 3 * i; k < 3 * i + 3; ++k) {
        vel[k] += 0.5f * dt * force[k] / mass;
        pos[k] = pbc(pos[k] + dt * vel[k], 0.5f * box, box);
    }
}

/* the other half, with the new forces */
__kernel void verlet_second(__global float *vel, __global const float *force,
                            const int natoms, const float mass, const float dt)
{
    const int i = get_global_id(0);
    if (i >= natoms) return;
    for (int k = 3 * i; k < 3 * i + 3; ++k) {
        vel[k] += 0.5f * dt * force[k] / mass;
    }
}
