// Grains of several sizes fall into a box. Contacts and walls are springs with dashpots.

float wall_push(float x, float v, float radius, float wall, float stiffness, float damping) {
    float below = radius - wall - x;
    float above = x + radius - wall;
    float f = 0.0f;
    if (below > 0.0f)
        f += stiffness * below - damping * v;
    if (above > 0.0f)
        f -= stiffness * above + damping * v;
    return f;
}

__kernel void start(__global float4* push) {
    push[get_global_id(0)] = 0.0f;
}

__kernel void contacts(__global const float4* pos, __global const float4* vel, __global const float* radius,
                       __global float4* push, int n, float wall, float stiffness, float damping) {
    int i = get_global_id(0);
    float3 p = pos[i].xyz;
    float3 v = vel[i].xyz;
    float3 f = 0.0f;
    for (int j = 0; j < n; j++) {
        float3 d = p - pos[j].xyz;
        float reach = radius[i] + radius[j];
        float r2 = dot(d, d);
        if (j == i || r2 >= reach * reach)
            continue;
        float r = sqrt(r2);
        float3 normal = d / r;
        float overlap = reach - r;
        float parting = dot(v - vel[j].xyz, normal);
        f += (stiffness * overlap - damping * parting) * normal;
    }
    f.x += wall_push(p.x, v.x, radius[i], wall, stiffness, damping);
    f.y += wall_push(p.y, v.y, radius[i], wall, stiffness, damping);
    f.z += wall_push(p.z, v.z, radius[i], wall, stiffness, damping);
    push[i] += (float4)(f, 0.0f);
}

__kernel void advance(__global float4* pos, __global float4* vel, __global const float* radius, __global float4* push,
                      float g, float dt) {
    int i = get_global_id(0);
    float weight = 4.0f / 3.0f * M_PI_F * pown(radius[i], 3) * 5.0f;
    vel[i] += push[i] / weight * dt;
    vel[i].y -= g * dt;
    pos[i] += vel[i] * dt;
    push[i] = 0.0f;
}
