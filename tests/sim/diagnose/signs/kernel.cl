// Discs between soft walls, with the energy rho² / 2 each. `slip` turns on one bug, so that all of them share their builds.
kernel void density(global const float4* pos, global float* rho, int n, int slip) {
    int i = get_global_id(0);
    float sum = 0;
    for (int j = slip == 1 ? 1 : 0; j < n; j++) {
        float r = distance(pos[i].xy, pos[j].xy), w = fmax(1 - r, 0.0f);
        sum += w * w * (2 + r);
    }
    rho[i] = sum;
}

kernel void forces(global const float4* pos, global const float4* vel, global const float* rho, global float2* acc,
                   int n, float wall, int slip) {
    int i = get_global_id(0);
    float2 a = 0;
    for (int j = 0; j < n; j++) {
        float2 d = pos[i].xy - pos[j].xy, u = vel[i].xy - vel[j].xy;
        float r = length(d);
        if (j == i || r >= 1)
            continue;
        float w = 1 - r, fading = w, slope = 2 * w * (2 + r) - w * w;
        if (slip == 2)
            u = vel[i].xy + vel[j].xy;
        if (slip == 3)
            fading = 1 + r;
        if (slip == 4)
            slope = 2 * w * (2 + r) + w * w;
        a += ((rho[i] + rho[j]) * slope + 10 * fading - 0.5f * w * dot(u, d)) * d / r;
        if (slip == 5 && i > j)
            a += 0.02f * w * d;
    }
    float2 beyond = pos[i].xy - (wall - 0.7f);
    if (slip == 6)
        beyond = pos[i].xy - (wall + 0.7f);
    acc[i] = a + 100 * (fmax(0.7f - wall - pos[i].xy, 0.0f) - fmax(beyond, 0.0f));
}

kernel void advance(global float4* pos, global float4* vel, global const float2* acc, float dt, int slip) {
    int i = get_global_id(0);
    if (slip == 7)
        vel[i].xy -= acc[i] * dt;
    else
        vel[i].xy += acc[i] * dt;
    pos[i].xy += vel[i].xy * dt;
}
