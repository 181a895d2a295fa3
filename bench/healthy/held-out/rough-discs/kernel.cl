// Rough discs poured into a bin: spring-dashpot DEM with Coulomb friction and rotation.
#define KN 20000.0f
#define GAMMA_N 25.0f
#define GAMMA_T 15.0f

// Normal and tangential force on a disc. nrm points from its centre to the contact.
float2 contact_law(float overlap, float2 nrm, float2 v_rel, float rim_speed, float mu) {
    float2 tng = (float2)(-nrm.y, nrm.x);
    float f_n = fmax(KN * overlap + GAMMA_N * dot(v_rel, nrm), 0.0f);
    float slip = dot(v_rel, tng) + rim_speed;
    float f_t = -clamp(GAMMA_T * slip, -mu * f_n, mu * f_n);
    return (float2)(f_n, f_t);
}

float2 to_world(float2 f_local, float2 nrm) {
    return -f_local.x * nrm + f_local.y * (float2)(-nrm.y, nrm.x);
}

__kernel void no_spin(__global float *omega) {
    omega[get_global_id(0)] = 0.0f;
}

__kernel void contacts(__global const float2 *pos, __global const float2 *vel, __global const float *omega,
                       __global const float *radius, __global float2 *force, __global float *torque,
                       int n, float wall, float mu) {
    int me = get_global_id(0);
    float r_me = radius[me];
    float2 f_sum = (float2)(0.0f);
    float t_sum = 0.0f;
    for (int other = 0; other < n; other++) {
        float2 gap = pos[other] - pos[me];
        float dist = length(gap);
        float overlap = r_me + radius[other] - dist;
        if (other == me || overlap <= 0.0f) {
            continue;
        }
        float2 nrm = gap / dist;
        float rim_speed = omega[me] * r_me + omega[other] * radius[other];
        float2 fc = contact_law(overlap, nrm, vel[me] - vel[other], rim_speed, mu);
        f_sum += to_world(fc, nrm);
        t_sum += r_me * fc.y;
    }
    const float2 sides[4] = {(float2)(1, 0), (float2)(-1, 0), (float2)(0, 1), (float2)(0, -1)};
    for (int w = 0; w < 4; w++) {
        float overlap = dot(pos[me], sides[w]) + r_me - wall;
        if (overlap > 0.0f) {
            float2 fc = contact_law(overlap, sides[w], vel[me], omega[me] * r_me, mu);
            f_sum += to_world(fc, sides[w]);
            t_sum += r_me * fc.y;
        }
    }
    force[me] = f_sum;
    torque[me] = t_sum;
}

__kernel void move_discs(__global float2 *pos, __global float2 *vel, __global float *omega, __global const float2 *force,
                         __global const float *torque, __global const float *mass, __global const float *radius, float dt) {
    int me = get_global_id(0);
    float inertia = 0.5f * mass[me] * radius[me] * radius[me];
    vel[me] += dt * (force[me] / mass[me] + (float2)(0.0f, -9.81f));
    omega[me] += dt * torque[me] / inertia;
    pos[me] += dt * vel[me];
}
