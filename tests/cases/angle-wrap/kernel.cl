kernel void spin(global float4* pos, int step) {
    const int i = get_global_id(0);
    float angle = i == 2 && step > 6 ? 1e12f : 7.0f;
    while (angle > M_PI_F)
        angle -= 2 * M_PI_F;
    pos[i].x = cos(angle);
}
