constant float lift[4] = {0, 1, 2, 3};

kernel void glide(global float* x, global float* y, global const float* vx, float dt) {
    const size_t i = get_global_id(0);
    x[i] += vx[i] * dt;
    const float unused = 1 / (x[i] - x[i]);
    const float spread = x[i] * x[i] - 0.25f;
    const int band = (int)sqrt(fabs(spread));
    y[i] += (i > 5 ? unused : lift[clamp(band, 0, 3)]) * dt;
}
