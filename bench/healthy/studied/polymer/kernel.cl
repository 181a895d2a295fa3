// Kremer-Grest bead-spring chains (FENE bonds, bending, WCA repulsion) in a periodic box, by velocity Verlet.

#define WCA_CUTOFF2 1.259921f

// The shortest vector from bead a to bead b.
float3 link(__global const float4* pos, int a, int b, float box) {
    float3 d = pos[b].xyz - pos[a].xyz;
    return d - box * rint(d / box);
}

// The pull of a FENE spring on the bead at the tail of the bond.
float3 fene(float3 bond, float k, float r_max) {
    return k * bond / (1.0f - dot(bond, bond) / (r_max * r_max));
}

// The gradient, with respect to u, of the cosine of the angle between u and w.
float3 cosine_gradient(float3 u, float3 w) {
    float3 u_hat = normalize(u);
    float3 w_hat = normalize(w);
    return (w_hat - dot(u_hat, w_hat) * u_hat) / length(u);
}

__kernel void kick_drift(__global float4* pos, __global float4* vel, __global const float4* force,
                         float mass, float dt, float box) {
    int i = get_global_id(0);
    float3 v = vel[i].xyz + 0.5f * dt * force[i].xyz / mass;
    float3 p = pos[i].xyz + dt * v;
    vel[i].xyz = v;
    pos[i].xyz = p - box * rint(p / box);
}

__kernel void bead_forces(__global const float4* pos, __global float4* force, int n, float box,
                          int chain_length, float k_bond, float r_max, float k_bend) {
    int i = get_global_id(0);
    int before = i % chain_length;
    int after = chain_length - 1 - before;
    float3 f = (float3)(0.0f);

    // Excluded volume between all beads, bonded or not, with sigma = epsilon = 1.
    for (int j = 0; j < n; j++) {
        if (j == i) continue;
        float3 d = link(pos, j, i, box);
        float r2 = dot(d, d);
        if (r2 < WCA_CUTOFF2) {
            float inv6 = 1.0f / (r2 * r2 * r2);
            f += 24.0f * inv6 * (2.0f * inv6 - 1.0f) / r2 * d;
        }
    }

    // Each joint has the energy k_bend (1 - cos theta), and a bead takes part in up to three joints.
    float3 back = (float3)(0.0f);
    float3 ahead = (float3)(0.0f);
    if (before >= 1) {
        back = link(pos, i - 1, i, box);
        f -= fene(back, k_bond, r_max);
    }
    if (after >= 1) {
        ahead = link(pos, i, i + 1, box);
        f += fene(ahead, k_bond, r_max);
    }
    if (before >= 2) {
        f += k_bend * cosine_gradient(back, link(pos, i - 2, i - 1, box));
    }
    if (before >= 1 && after >= 1) {
        f += k_bend * (cosine_gradient(back, ahead) - cosine_gradient(ahead, back));
    }
    if (after >= 2) {
        f -= k_bend * cosine_gradient(ahead, link(pos, i + 1, i + 2, box));
    }
    force[i] = (float4)(f, 0.0f);
}

__kernel void kick(__global float4* vel, __global const float4* force, float mass, float dt) {
    int i = get_global_id(0);
    vel[i].xyz += 0.5f * dt * force[i].xyz / mass;
}

// The chains start as straight rods along x, side by side on a square grid.
__kernel void lay_chains(__global float4* pos, int chain_length, int chains_per_row, float gap) {
    int i = get_global_id(0);
    int chain = i / chain_length;
    float along = i % chain_length - 0.5f * (chain_length - 1);
    float column = chain % chains_per_row - 0.5f * (chains_per_row - 1);
    float row = chain / chains_per_row - 0.5f * (chains_per_row - 1);
    pos[i] = (float4)(0.97f * along, gap * column, gap * row, 0.0f);
}
