// Brownian dynamics of a monolayer of superparamagnetic colloids that repel as parallel dipoles.
#define RANGE 4.5f

uint hash32(uint h) {
    h ^= h >> 16;
    h *= 0x7feb352du;
    h ^= h >> 15;
    h *= 0x846ca68bu;
    h ^= h >> 16;
    return h;
}

float next_uniform(uint *state) {
    *state = *state * 1664525u + 1013904223u;
    return ((hash32(*state) >> 8) + 1u) / 16777216.0f;
}

float2 box_muller(uint *state) {
    float amplitude = sqrt(-2.0f * log(next_uniform(state)));
    float angle = 2.0f * M_PI_F * next_uniform(state);
    return amplitude * (float2)(cos(angle), sin(angle));
}

kernel void seed_streams(global uint *rng, uint seed) {
    uint c = get_global_id(0);
    rng[c] = hash32(c + hash32(seed));
}

// The pair energy is dipole / r^3, with the force shifted to vanish at RANGE.
kernel void drift_velocity(global const float2 *pos, global float2 *vel, int n, float box, float dipole, float mobility) {
    int c = get_global_id(0);
    float tail = 1.0f / (RANGE * RANGE * RANGE * RANGE);
    float2 push = (float2)(0.0f);
    for (int o = 0; o < n; o++) {
        float2 delta = pos[c] - pos[o];
        delta -= box * round(delta / box);
        float s2 = dot(delta, delta);
        if (o != c && s2 < RANGE * RANGE) {
            float strength = 3.0f * dipole * (1.0f / (s2 * s2) - tail);
            push += strength * delta * rsqrt(s2);
        }
    }
    vel[c] = mobility * push;
}

kernel void brownian_step(global float2 *pos, global const float2 *vel, global uint *rng, float dt, float box, float mobility, float kT) {
    int c = get_global_id(0);
    uint state = rng[c];
    float diffusion = mobility * kT;
    float2 jiggle = sqrt(2.0f * diffusion * dt) * box_muller(&state);
    float2 r = pos[c] + vel[c] * dt + jiggle;
    pos[c] = r - box * round(r / box);
    rng[c] = state;
}
