kernel void gyrate(global float* positions, global float* velocities, float charge, float dt) {
    const int i = get_global_id(0);
    const float square = charge * charge;
    const float rate = 1e-12f / charge * 1e-13f;
    const float3 v = vload3(i, velocities) - rate * dt * vload3(i, positions);
    vstore3(v, i, velocities);
    vstore3(vload3(i, positions) + v * dt, i, positions);
}
