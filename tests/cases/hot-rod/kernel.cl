kernel void ignite(global float* heat) {
    heat[get_global_id(0)] = get_global_id(0) == 8;
}

kernel void spread(global const float* heat, global float* next, float dt, int n) {
    const int i = get_global_id(0);
    next[i] = heat[i] + 100 * dt * (heat[max(i - 1, 0)] + heat[min(i + 1, n - 1)] - 2 * heat[i]);
}

kernel void keep(global float* heat, global const float* next) {
    heat[get_global_id(0)] = next[get_global_id(0)];
}
