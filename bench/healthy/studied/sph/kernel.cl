// Weakly compressible SPH in two dimensions: a block of water collapses in a tank.

// Wendland's C2 function, which reaches out to 2h.
float wendland(float r, float h) {
    float q = r / h;
    float t = fmax(1.0f - 0.5f * q, 0.0f);
    return 7.0f / (4.0f * M_PI_F * h * h) * t * t * t * t * (2.0f * q + 1.0f);
}

// Its derivative divided by r: multiply by the separation to get the gradient.
float wendland_slope(float r, float h) {
    float t = fmax(1.0f - 0.5f * r / h, 0.0f);
    return -35.0f / (4.0f * M_PI_F * h * h * h * h) * t * t * t;
}

__kernel void compute_density(__global const float4* pos, __global float* rho, __global float* pressure,
                              int n, float mass, float h, float rho0, float c0) {
    int i = get_global_id(0);
    float sum = 0.0f;
    for (int j = 0; j < n; j++) {
        sum += mass * wendland(distance(pos[i].xy, pos[j].xy), h);
    }
    rho[i] = sum;
    // Tait's equation of state, without tension at the free surface.
    float stiffness = rho0 * c0 * c0 / 7.0f;
    pressure[i] = fmax(stiffness * (pown(sum / rho0, 7) - 1.0f), 0.0f);
}

__kernel void compute_forces(__global const float4* pos, __global const float4* vel, __global const float* rho,
                             __global const float* pressure, __global float2* acc,
                             int n, float mass, float h, float c0, float alpha, float g) {
    int i = get_global_id(0);
    float own = pressure[i] / (rho[i] * rho[i]);
    float2 a = (float2)(0.0f, -g);
    for (int j = 0; j < n; j++) {
        float2 d = pos[i].xy - pos[j].xy;
        float r = length(d);
        if (j == i || r >= 2.0f * h) continue;
        float term = own + pressure[j] / (rho[j] * rho[j]);
        // Monaghan's artificial viscosity acts on approaching pairs only.
        float approach = dot(vel[i].xy - vel[j].xy, d);
        if (approach < 0.0f) {
            float mu = h * approach / (r * r + 0.01f * h * h);
            term -= alpha * c0 * mu / (0.5f * (rho[i] + rho[j]));
        }
        a -= mass * term * wendland_slope(r, h) * d;
    }
    acc[i] = a;
}

// Symplectic Euler. The walls are damped springs that begin one smoothing length inside the tank.
__kernel void advance(__global float4* pos, __global float4* vel, __global const float2* acc,
                      float dt, float wall, float h, float wall_k, float wall_damping) {
    int i = get_global_id(0);
    float2 p = pos[i].xy;
    float2 v = vel[i].xy;
    float2 a = acc[i];
    float2 depth = fabs(p) - (wall - h);
    float2 outward = sign(p);
    if (depth.x > 0.0f) {
        a.x -= outward.x * fmax(wall_k * depth.x + wall_damping * v.x * outward.x, 0.0f);
    }
    if (depth.y > 0.0f) {
        a.y -= outward.y * fmax(wall_k * depth.y + wall_damping * v.y * outward.y, 0.0f);
    }
    v += a * dt;
    p += v * dt;
    vel[i].xy = v;
    pos[i].xy = p;
}
