/* A free copper nanoparticle with the Gupta many-body potential (eV, angstrom, amu), position Verlet. */
#define A_REP 0.0855f
#define XI 1.224f
#define P_EXP 10.96f
#define Q_EXP 2.278f
#define R_NN 2.556f

kernel void half_drift(global float *pos, global const float *vel, const float dt) {
  const int a = get_global_id(0);
  for (int c = 0; c < 3; ++c)
    pos[3 * a + c] += 0.5f * dt * vel[3 * a + c];
}

/* Electron density at each atom; the embedding energy is minus its square root. */
kernel void band_density(global const float *pos, global float *rho, const int natoms) {
  const int a = get_global_id(0);
  const float3 ra = vload3(a, pos);
  float sum = 0.0f;
  for (int b = 0; b < natoms; ++b) {
    if (b != a) {
      const float r = distance(ra, vload3(b, pos));
      sum += XI * XI * exp(-2.0f * Q_EXP * (r / R_NN - 1.0f));
    }
  }
  rho[a] = sum;
}

kernel void accelerate(global const float *pos, global float *vel, global const float *rho,
                       global const float *mass, const int natoms, const float dt) {
  const int a = get_global_id(0);
  const float3 ra = vload3(a, pos);
  const float embed_a = rsqrt(rho[a]);
  float3 total = (float3)(0.0f, 0.0f, 0.0f);
  for (int b = 0; b < natoms; ++b) {
    if (b == a) continue;
    const float3 rab = ra - vload3(b, pos);
    const float r = length(rab);
    const float strain = r / R_NN - 1.0f;
    const float repulsion = 2.0f * A_REP * P_EXP / R_NN * exp(-P_EXP * strain);
    const float hopping = XI * XI * Q_EXP / R_NN * exp(-2.0f * Q_EXP * strain);
    const float cohesion = hopping * (embed_a + rsqrt(rho[b]));
    total += (repulsion - cohesion) * rab / r;
  }
  const float3 va = vload3(a, vel) + total * (dt / mass[a]);
  vstore3(va, a, vel);
}
