kernel void spring(global const float4* oldPos, global float4* newPos, global float4* vel, constant float* mass, float dt) {
    const uint i = get_global_id(0);
    const float inverse = native_recip(mass[i]);
    vel[i] = mad(oldPos[i], -inverse * dt, vel[i]);
    newPos[i] = mad(vel[i], dt, oldPos[i]);
}
