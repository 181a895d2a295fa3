// An ion cloud in a Penning trap: quadrupole field, axial magnetic field and Coulomb repulsion, Boris pusher.
typedef struct {
    float4 pos;
    float4 vel;
} Ion;

#define CHARGE 1.0f
#define SOFT2 0.0025f

static float3 trap_field(float3 r, float curvature)
{
    return curvature * (float3)(0.5f * r.x, 0.5f * r.y, -r.z);
}

static float3 boris_rotate(float3 v_minus, float3 t)
{
    float3 s = 2.0f * t / (1.0f + dot(t, t));
    float3 v_prime = v_minus + cross(v_minus, t);
    return v_minus + cross(v_prime, s);
}

__kernel void gather_field(__global const Ion *ions, __global float4 *efield, const int n,
                           const float curvature, const float ke)
{
    const int p = get_global_id(0);
    const float3 here = ions[p].pos.xyz;
    float3 space_charge = (float3)(0.0f);
    for (int q = 0; q < n; ++q)
    {
        if (q == p)
            continue;
        float3 sep = here - ions[q].pos.xyz;
        float inv_r = rsqrt(dot(sep, sep) + SOFT2);
        space_charge += CHARGE * inv_r * inv_r * inv_r * sep;
    }
    efield[p] = (float4)(trap_field(here, curvature) + ke * space_charge, 0.0f);
}

__kernel void boris_push(__global Ion *ions, __global const float4 *efield, __global const float *mass,
                         const float dt, const float b0)
{
    const int p = get_global_id(0);
    const float half_qm = 0.5f * dt * CHARGE / mass[p];
    const float3 impulse = half_qm * efield[p].xyz;
    float3 v = ions[p].vel.xyz + impulse;
    v = boris_rotate(v, (float3)(0.0f, 0.0f, half_qm * b0));
    v += impulse;
    ions[p].vel.xyz = v;
    ions[p].pos.xyz += v * dt;
}
