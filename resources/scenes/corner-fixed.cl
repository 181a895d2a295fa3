// The gas of corner-bug.cl, repaired.

__kernel void advance(__global float4* position, __global float4* velocity, __global const float4* force,
                      __global const float* mass, __global const float* radius, float timestep, int wall) {
    const int i = get_global_id(0);
    const float limit = wall - radius[i];
    float4 v = velocity[i] + force[i] * (timestep / mass[i]);
    float4 p = position[i] + v * timestep;

    // The inward normal of every wall that the particle touches.
    float4 normal = 0.0f;
    normal.x = (p.x < -limit) - (p.x > limit);
    normal.y = (p.y < -limit) - (p.y > limit);
    normal.z = (p.z < -limit) - (p.z > limit);

    // A reflection needs a normal of length 1, which a sum of normals is not. So each wall reflects on its own.
    v = v * normal < 0.0f ? -v : v;

    position[i] = clamp(p, -limit, limit);
    velocity[i] = v;
}
