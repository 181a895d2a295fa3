kernel void repel(global const float4* pos, global float4* vel, local float4* tile, uint count, float dt) {
    const float4 me = pos[get_global_id(0)];
    float4 push = 0;
    for (uint base = 0; base < count; base += get_local_size(0)) {
        tile[get_local_id(0)] = pos[base + get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < get_local_size(0); ++k)
            push += (me - tile[k]) * pown(1 + distance(me, tile[k]), -3);
        /* next tile */
    }
    vel[get_global_id(0)] += push * dt;
}

kernel void drift(global float4* pos, global const float4* vel, float dt) {
    pos[get_global_id(0)] += vel[get_global_id(0)] * dt;
}
