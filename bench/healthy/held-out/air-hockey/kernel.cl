// Elastic pucks of two sizes on a frictionless table; each puck takes part in at most one collision per step.

// Choose the approaching puck with the deepest overlap, or -1 if there is none.
__kernel void findPartner(__global const float2* pos, __global const float2* vel, __global const float* radius,
                          __global int* partner, const int count) {
    const int me = get_global_id(0);
    int best = -1;
    float deepest = 0.0f;
    for (int you = 0; you < count; ++you) {
        if (you == me) continue;
        float2 offset = pos[you] - pos[me];
        float overlap = radius[me] + radius[you] - length(offset);
        bool approaching = dot(vel[you] - vel[me], offset) < 0.0f;
        if (approaching && overlap > deepest) {
            deepest = overlap;
            best = you;
        }
    }
    partner[me] = best;
}

// Two pucks that chose each other exchange momentum along their line of centres.
__kernel void collide(__global const float2* pos, __global const float2* vel, __global const float* mass,
                      __global const int* partner, __global float2* deltaV) {
    const int me = get_global_id(0);
    const int you = partner[me];
    float2 change = (float2)(0.0f, 0.0f);
    if (you >= 0 && partner[you] == me) {
        float2 normal = normalize(pos[you] - pos[me]);
        float closing = dot(vel[me] - vel[you], normal);
        float share = 2.0f * mass[you] / (mass[me] + mass[you]);
        change = -share * closing * normal;
    }
    deltaV[me] = change;
}

__kernel void glide(__global float2* pos, __global float2* vel, __global const float2* deltaV,
                    __global const float* radius, const float deltaTime, const float wall) {
    const int me = get_global_id(0);
    const float limit = wall - radius[me];
    float2 v = vel[me] + deltaV[me];
    float2 p = pos[me] + v * deltaTime;
    if (p.x > limit) {
        p.x = 2.0f * limit - p.x;
        v.x = -v.x;
    } else if (p.x < -limit) {
        p.x = -2.0f * limit - p.x;
        v.x = -v.x;
    }
    if (p.y > limit) {
        p.y = 2.0f * limit - p.y;
        v.y = -v.y;
    } else if (p.y < -limit) {
        p.y = -2.0f * limit - p.y;
        v.y = -v.y;
    }
    pos[me] = p;
    vel[me] = v;
}
