// A square cloth of springs and dampers, which hangs from two corners.
#define WIDTH 12

float3 spring(float3 p, float3 v, float3 q, float3 w, float rest, float stiffness, float damping) {
    float3 d = q - p;
    float len = length(d);
    float3 along = d / len;
    float stretch = len - rest;
    float closing = dot(w - v, along);
    return (stiffness * stretch + damping * closing) * along;
}

__kernel void lay_out(__global float4* pos, float gap) {
    int i = get_global_id(0);
    float u = (i % WIDTH) * gap - 2.0f;
    float w = (i / WIDTH) * gap - 2.0f;
    pos[i] = (float4)(u, 3.0f, w, 0.0f);
}

__kernel void forces(__global const float4* pos, __global const float4* vel, __global float4* acc, float gap,
                     float stiffness, float damping, float g) {
    int i = get_global_id(0);
    int column = i % WIDTH;
    int row = i / WIDTH;
    float3 p = pos[i].xyz;
    float3 v = vel[i].xyz;
    float3 f = (float3)(0.0f, -g, 0.0f);
    for (int down = -1; down <= 1; down++)
        for (int right = -1; right <= 1; right++) {
            int r = row + down;
            int c = column + right;
            if (r < 0 || r >= WIDTH || c < 0 || c >= WIDTH)
                continue;
            int j = r * WIDTH + c;
            if (j == i)
                continue;
            float rest = gap * sqrt((float)(down * down + right * right));
            f += spring(p, v, pos[j].xyz, vel[j].xyz, rest, stiffness, damping);
        }
    f -= 0.1f * v;
    acc[i] = (float4)(f, 0.0f);
}

__kernel void advance(__global float4* pos, __global float4* vel, __global const float4* acc, float dt) {
    int i = get_global_id(0);
    if (i == 0 || i == WIDTH - 1)
        return;
    vel[i].x += acc[i].x * dt;
    vel[i].y += acc[i].y * dt;
    vel[i].z += acc[i].z * dt;
    pos[i] += vel[i] * dt;
}
