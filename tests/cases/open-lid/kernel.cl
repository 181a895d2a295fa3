kernel void fly(global float4* pos, global float4* vel, float wall, float radius, float dt) {
    const int i = get_global_id(0);
    const float4 next = pos[i] + vel[i] * dt;
    vel[i] = select(vel[i], -vel[i], next < radius - wall);
    pos[i] += vel[i] * dt;
}
