float3 mirrored(float3 v, float3 normal) {
    const float along = dot(v, normal);
    return along > 0 ? v - 2 * along * normal : v;
}

kernel void roll(global float3* pos, global float3* vel, float dt) {
    const int i = get_global_id(0);
    const float3 p = pos[i] + vel[i] * dt;
    if (length(p) > 2)
        vel[i] = mirrored(vel[i], normalize(p));
    else
        pos[i] = p;
}
