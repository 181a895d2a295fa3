kernel void empty(global int* cells) {
    for (int c = 0; c < 10; ++c)
        cells[c] = 0;
}

kernel void visit(global float4* pos, global const float4* vel, global int* cells, float wall, float dt) {
    const int i = get_global_id(0);
    pos[i] += vel[i] * dt;
    atomic_inc(&cells[(int)(pos[i].x + wall)]);
}
