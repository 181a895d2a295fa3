// Active Brownian particles in a periodic square: overdamped self-propelled discs with soft repulsion.

uint xorshift32(uint *state) {
    uint s = *state;
    s ^= s << 13;
    s ^= s >> 17;
    s ^= s << 5;
    *state = s;
    return s;
}

// in (0, 1]
float rand_uniform(uint *state) {
    return ((xorshift32(state) >> 8) + 1u) / 16777216.0f;
}

// Box-Muller
float rand_normal(uint *state) {
    float u1 = rand_uniform(state);
    float u2 = rand_uniform(state);
    return sqrt(-2.0f * log(u1)) * cospi(2.0f * u2);
}

kernel void init_swimmers(global float *theta, global uint *rng, uint seed) {
    uint i = get_global_id(0);
    uint state = (seed + i) * 2654435761u;
    state = (state ^ (state >> 15)) * 2246822519u;
    state |= 1u;
    theta[i] = 2.0f * M_PI_F * rand_uniform(&state);
    rng[i] = state;
}

// no inertia: the velocity is the swimming plus the mobility times the force
kernel void drift_velocity(global const float2 *pos, global float2 *vel, global const float *theta,
                           int n, float box, float sigma, float k_rep, float mobility, float v0) {
    int i = get_global_id(0);
    float2 f = 0.0f;
    for (int j = 0; j < n; j++) {
        float2 rij = pos[i] - pos[j];
        rij -= box * round(rij / box);
        float r = length(rij);
        if (j != i && r < sigma) {
            f += k_rep * (sigma - r) * rij / r;
        }
    }
    float2 heading = (float2)(cos(theta[i]), sin(theta[i]));
    vel[i] = v0 * heading + mobility * f;
}

kernel void euler_maruyama(global float2 *pos, global const float2 *vel, global float *theta, global uint *rng,
                           float dt, float box, float D_t, float D_r) {
    int i = get_global_id(0);
    uint state = rng[i];
    float2 noise;
    noise.x = rand_normal(&state);
    noise.y = rand_normal(&state);
    float2 r = pos[i] + vel[i] * dt + sqrt(2.0f * D_t * dt) * noise;
    pos[i] = r - box * round(r / box);
    theta[i] += sqrt(2.0f * D_r * dt) * rand_normal(&state);
    rng[i] = state;
}
