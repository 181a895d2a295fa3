// A toy star: polytropic SPH gas settling in a harmonic potential, with damped leapfrog.
typedef struct {
    float4 pos;
    float4 vel;
    float mass;
} Parcel;

// Wendland C2 kernel in three dimensions, with support radius h
inline float wendland(float r, float h)
{
    const float q = r / h;
    const float t = max(1.0f - q, 0.0f);
    return 21.0f / (2.0f * M_PI_F * h * h * h) * t * t * t * t * (1.0f + 4.0f * q);
}

inline float3 grad_wendland(float3 sep, float h)
{
    const float t = max(1.0f - length(sep) / h, 0.0f);
    return -210.0f / (M_PI_F * pown(h, 5)) * t * t * t * sep;
}

__kernel void half_drift(__global Parcel *gas, const float dt)
{
    const size_t a = get_global_id(0);
    gas[a].pos.xyz += 0.5f * dt * gas[a].vel.xyz;
}

__kernel void equation_of_state(__global const Parcel *gas, __global float *rho, __global float *prs,
                                const int count, const float h, const float poly_k, const float poly_index)
{
    const size_t a = get_global_id(0);
    float sum = 0.0f;
    for (int b = 0; b < count; b++)
    {
        const float r = length(gas[a].pos.xyz - gas[b].pos.xyz);
        sum += gas[b].mass * wendland(r, h);
    }
    rho[a] = sum;
    prs[a] = poly_k * pow(sum, 1.0f + 1.0f / poly_index);
}

__kernel void momentum(__global const Parcel *gas, __global const float *rho, __global const float *prs,
                       __global float4 *dvdt, const int count, const float h, const float lambda)
{
    const size_t a = get_global_id(0);
    float3 rate = -lambda * gas[a].pos.xyz;
    for (int b = 0; b < count; b++)
    {
        const float3 sep = gas[a].pos.xyz - gas[b].pos.xyz;
        if (dot(sep, sep) > h * h)
            continue;
        const float sym = prs[a] / (rho[a] * rho[a]) + prs[b] / (rho[b] * rho[b]);
        rate -= gas[b].mass * sym * grad_wendland(sep, h);
    }
    dvdt[a] = (float4)(rate, 0.0f);
}

__kernel void full_kick(__global Parcel *gas, __global const float4 *dvdt, const float dt, const float damping)
{
    const size_t a = get_global_id(0);
    const float loss = 0.5f * damping * dt;
    gas[a].vel.xyz = ((1.0f - loss) * gas[a].vel.xyz + dt * dvdt[a].xyz) / (1.0f + loss);
}
