kernel void slow(global float4* pos, global float4* vel, float drag, float dt) {
    const int i = get_global_id(0);
    vel[i] *= exp(-drag * dt * 3);
    pos[i] += vel[i] * dt;
}
