// Asteroids under the Sun and Jupiter, by classical Runge-Kutta in heliocentric coordinates (AU, years).

#define GM_SUN (4.0f * M_PI_F * M_PI_F)
#define GM_JUPITER (9.546e-4f * GM_SUN)
#define A_JUPITER 5.203f
#define GOLDEN_ANGLE 2.399963f

// Jupiter is taken to move on a circle in the x-y plane.
float3 jupiter_at(float t) {
    float mean_motion = sqrt((GM_SUN + GM_JUPITER) / (A_JUPITER * A_JUPITER * A_JUPITER));
    return A_JUPITER * (float3)(cos(mean_motion * t), sin(mean_motion * t), 0.0f);
}

// The pull of a point mass that lies at `towards`.
float3 pull(float gm, float3 towards) {
    float d = length(towards);
    return gm * towards / (d * d * d);
}

float3 acceleration(float3 r, float t) {
    float3 rj = jupiter_at(t);
    float3 sun = pull(GM_SUN, -r);
    float3 direct = pull(GM_JUPITER, rj - r);
    float3 indirect = pull(GM_JUPITER, rj);  // Jupiter accelerates the Sun too
    return sun + direct - indirect;
}

// Every asteroid starts at its perihelion, on the ascending node.
__kernel void make_belt(__global float3 *positions, __global float3 *velocities, int count,
                        float a_inner, float a_outer, float e_max) {
    int id = get_global_id(0);
    float a = a_inner + (a_outer - a_inner) * (id + 0.5f) / count;
    float e = e_max * (id % 7) / 6.0f;
    float incl = 0.03f * (id % 5);
    float node = GOLDEN_ANGLE * id;
    float q = a * (1.0f - e);
    float speed = sqrt(GM_SUN * (2.0f / q - 1.0f / a));  // vis-viva
    positions[id] = q * (float3)(cos(node), sin(node), 0.0f);
    velocities[id] = speed * (float3)(-sin(node) * cos(incl), cos(node) * cos(incl), sin(incl));
}

__kernel void rk4_step(__global float3 *positions, __global float3 *velocities, float time, float dt) {
    int id = get_global_id(0);
    float3 r = positions[id];
    float3 v = velocities[id];
    float half_dt = dt / 2.0f;

    float3 k1r = v;
    float3 k1v = acceleration(r, time);
    float3 k2r = v + half_dt * k1v;
    float3 k2v = acceleration(r + half_dt * k1r, time + half_dt);
    float3 k3r = v + half_dt * k2v;
    float3 k3v = acceleration(r + half_dt * k2r, time + half_dt);
    float3 k4r = v + dt * k3v;
    float3 k4v = acceleration(r + dt * k3r, time + dt);

    positions[id] = r + dt / 6.0f * (k1r + 2.0f * k2r + 2.0f * k3r + k4r);
    velocities[id] = v + dt / 6.0f * (k1v + 2.0f * k2v + 2.0f * k3v + k4v);
}
