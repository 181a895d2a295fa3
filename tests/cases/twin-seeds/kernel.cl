kernel void cores(global const float4* pos, global float4* force, int n) {
    const int i = get_global_id(0);
    for (int j = 0; j < n; ++j)
        if (j != i)
            force[i] += 48 * (pos[i] - pos[j]) * pown(distance(pos[i], pos[j]), -14);
}
