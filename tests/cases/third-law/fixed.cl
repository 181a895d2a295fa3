#include <nanscope.h>
#define ADD(target, amount) ns_atomic_add(target, amount)

kernel void chain(global const float* x, global float* fx, int n) {
    const int i = get_global_id(0);
    if (i + 1 == n)
        return;
    const float pull = 0.5f * (x[i + 1] - x[i]);
    ADD(&fx[i], pull);
    ADD(&fx[i + 1], -pull);
}
