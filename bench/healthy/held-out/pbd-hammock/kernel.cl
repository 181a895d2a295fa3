// position-based cloth held at its four corners, sagging onto a ball (Jacobi iterations)
#define SIDE 13
#define REST 0.15f
#define BALL_R 0.5f

bool pinned(int i) {
  int u = i % SIDE;
  int v = i / SIDE;
  return (u == 0 || u == SIDE - 1) && (v == 0 || v == SIDE - 1);
}

kernel void predict(global const float *pos, global const float *vel, global float *guess, float dt, float grav) {
  int i = get_global_id(0);
  float3 p = vload3(i, pos);
  if (!pinned(i)) {
    float3 v = vload3(i, vel);
    v.y -= grav * dt;
    p += v * dt;
  }
  vstore3(p, i, guess);
}

kernel void solve(global const float *guess, global float *shift) {
  int i = get_global_id(0);
  float3 p = vload3(i, guess);
  float3 sum = 0.0f;
  for (int dv = -1; dv <= 1; dv++) {
    for (int du = -1; du <= 1; du++) {
      int u = i % SIDE + du;
      int v = i / SIDE + dv;
      if (du == 0 && dv == 0) continue;
      if (u < 0 || v < 0 || u >= SIDE || v >= SIDE) continue;
      int j = u + v * SIDE;
      float3 e = vload3(j, guess) - p;
      float l = length(e);
      float l0 = REST * sqrt((float)(du * du + dv * dv));
      float share = pinned(j) ? 1.0f : 0.5f;
      if (l > 1e-7f) sum += share * (l - l0) / l * e;
    }
  }
  vstore3(sum, i, shift);
}

kernel void apply(global float *guess, global const float *shift, float relax) {
  int i = get_global_id(0);
  if (pinned(i)) return;
  float3 p = vload3(i, guess) + relax * vload3(i, shift);
  float3 centre = (float3)(0.1f, -0.62f, 0.0f);
  float d = distance(p, centre);
  if (d < BALL_R) p = centre + (p - centre) * (BALL_R / d);
  vstore3(p, i, guess);
}

kernel void commit(global float *pos, global float *vel, global const float *guess, float dt, float drag) {
  int i = get_global_id(0);
  for (int k = 0; k < 3; k++) {
    vel[3 * i + k] = (guess[3 * i + k] - pos[3 * i + k]) / dt * (1.0f - drag * dt);
    pos[3 * i + k] = guess[3 * i + k];
  }
}
