#define BEND(c) acos(c)

kernel void measure(global const float4* pos, global float* angle) {
    const int i = get_global_id(0);
    angle[i] = BEND(pos[i].x);
}

kernel void act(global float4* pos, global float4* vel, global const float* angle, float dt, int step) {
    const int i = get_global_id(0);
    if (step % 40 == 0)
        vel[i].z += 0.01f * angle[i];
    pos[i] += vel[i] * dt;
}
