// A flock of boids in a periodic box: separation, alignment and cohesion, with a speed cap.

float4 nearest_image(float4 d, float box) {
    return d - box * round(d / box);
}

float4 limit(float4 v, float most) {
    float len = length(v);
    if (len > most) {
        return v * (most / len);
    }
    return v;
}

__kernel void steer(__global const float4* pos, __global const float4* vel, __global float4* steering,
                    int n, float box, float sight, float personal_space,
                    float separation, float alignment, float cohesion, float max_accel) {
    int me = get_global_id(0);
    float4 away = (float4)(0.0f);
    float4 heading = (float4)(0.0f);
    float4 centre = (float4)(0.0f);
    int seen = 0;
    for (int other = 0; other < n; other++) {
        if (other == me) continue;
        float4 offset = nearest_image(pos[other] - pos[me], box);
        float dist = length(offset);
        if (dist >= sight) continue;
        heading += vel[other];
        centre += offset;
        seen++;
        if (dist < personal_space) {
            away -= offset * (1.0f - dist / personal_space) / (dist + 0.01f);
        }
    }
    float4 wish = separation * away;
    if (seen > 0) {
        wish += alignment * (heading / (float)seen - vel[me]);
        wish += cohesion * centre / (float)seen;
    }
    steering[me] = limit(wish, max_accel);
}

__kernel void fly(__global float4* pos, __global float4* vel, __global const float4* steering,
                  float dt, float box, float cruise_speed, float thrust, float max_speed) {
    int me = get_global_id(0);
    float4 v = vel[me];
    // A bird cannot hover: it works its way back to the cruising speed.
    float speed = length(v);
    float4 drive = thrust * (cruise_speed - speed) * v / fmax(speed, 0.001f);
    v += (steering[me] + drive) * dt;
    v = limit(v, max_speed);
    vel[me] = v;
    pos[me] = nearest_image(pos[me] + v * dt, box);
}
