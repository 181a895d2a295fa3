// Helbing's social forces: two streams of walkers meet in a corridor that is periodic along x.

typedef struct {
    float x, y;
} vec2;

vec2 make_vec2(float x, float y) {
    vec2 r;
    r.x = x;
    r.y = y;
    return r;
}

// The push of someone at distance `dist`, who touches from `reach` on.
float social_push(float dist, float reach, float A, float B, float k_body) {
    float push = A * exp((reach - dist) / B);
    if (dist < reach)
        push += k_body * (reach - dist);
    return push;
}

__kernel void social_force(__global const float4 *pos, __global const float4 *vel, __global float *ax, __global float *ay,
                           int count, float corridor_length, float half_width, float body, float v0, float tau,
                           float A, float B, float k_body, float kappa) {
    int gid = get_global_id(0);
    if (gid >= count) return;

    vec2 p = make_vec2(pos[gid].x, pos[gid].y);
    vec2 v = make_vec2(vel[gid].x, vel[gid].y);
    float goal = (gid & 1) ? -v0 : v0;
    vec2 a = make_vec2((goal - v.x) / tau, -v.y / tau);

    for (int j = 0; j < count; j++) {
        if (j == gid) continue;
        float dx = p.x - pos[j].x;
        float dy = p.y - pos[j].y;
        dx = dx - corridor_length * round(dx / corridor_length);
        float dist = hypot(dx, dy);
        if (dist > 2.0f) continue;
        float nx = dx / dist, ny = dy / dist;
        float push = social_push(dist, 2 * body, A, B, k_body);
        // Bodies that touch rub along the tangent.
        float slip = (vel[j].y - v.y) * nx - (vel[j].x - v.x) * ny;
        float rub = kappa * fmax(2 * body - dist, 0.0f) * slip;
        a.x += push * nx - rub * ny;
        a.y += push * ny + rub * nx;
    }

    a.y += social_push(half_width + p.y, body, A, B, k_body);
    a.y -= social_push(half_width - p.y, body, A, B, k_body);
    ax[gid] = a.x;
    ay[gid] = a.y;
}

__kernel void walk(__global float4 *pos, __global float4 *vel, __global const float *ax, __global const float *ay,
                   int count, float corridor_length, float dt) {
    int gid = get_global_id(0);
    if (gid >= count) return;

    vel[gid].x += ax[gid] * dt;
    vel[gid].y += ay[gid] * dt;
    pos[gid].x += vel[gid].x * dt;
    pos[gid].y += vel[gid].y * dt;
    if (pos[gid].x > corridor_length / 2) pos[gid].x -= corridor_length;
    if (pos[gid].x < -corridor_length / 2) pos[gid].x += corridor_length;
}
