kernel void drift(global float* x, global const float* vx, float box, float dt) {
    const int i = get_global_id(0);
    x[i] += vx[i] * dt;
    if (x[i] > box / 2)
        x[i] -= box;
    if (x[i] < -box / 2)
        x[i] += box;
}
