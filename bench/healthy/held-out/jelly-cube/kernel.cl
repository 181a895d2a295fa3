// A tilted cube of jelly, a lattice of damped springs, drops onto the floor and wobbles.
#define DIM 5
#define REST 0.4f
#define TILT 0.35f

int3 node_of(int index) {
    return (int3)(index % DIM, (index / DIM) % DIM, index / (DIM * DIM));
}

__kernel void build_cube(__global float4* pos, __global float4* vel) {
    int idx = get_global_id(0);
    float3 p = (convert_float3(node_of(idx)) - 0.5f * (DIM - 1)) * REST;
    float px = p.x * cos(TILT) - p.y * sin(TILT);
    float py = p.x * sin(TILT) + p.y * cos(TILT);
    pos[idx] = (float4)(px, py - 1.0f, p.z, 0.0f);
    vel[idx] = (float4)(0.0f);
}

__kernel void step_jelly(__global const float4* pos_in, __global const float4* vel_in,
                         __global float4* pos_out, __global float4* vel_out, __global const float* mass,
                         float dt, float wall, float stiffness, float damping, float grav) {
    int idx = get_global_id(0);
    int3 node = node_of(idx);
    float3 p = pos_in[idx].xyz;
    float3 v = vel_in[idx].xyz;
    float3 F = (float3)(0.0f, -grav * mass[idx], 0.0f);

    // springs to all 26 surrounding nodes
    for (int s = 0; s < 27; s++) {
        int3 offset = (int3)(s % 3 - 1, (s / 3) % 3 - 1, s / 9 - 1);
        int3 nb = node + offset;
        if (s == 13 || any(nb < 0) || any(nb >= DIM)) {
            continue;
        }
        int other = nb.x + DIM * (nb.y + DIM * nb.z);
        float restLength = REST * length(convert_float3(offset));
        float3 span = pos_in[other].xyz - p;
        float len = length(span);
        float3 axis = span / len;
        float opening = dot(vel_in[other].xyz - v, axis);
        F += (stiffness * (len - restLength) + damping * opening) * axis;
    }

    // a springy floor with viscous grip
    float depth = -0.8f * wall - p.y;
    if (depth > 0.0f) {
        F.y += 8.0f * stiffness * depth;
        F.xz -= 5.0f * damping * v.xz;
    }

    v += F / mass[idx] * dt;
    p += v * dt;
    pos_out[idx] = (float4)(p, 0.0f);
    vel_out[idx] = (float4)(v, 0.0f);
}
