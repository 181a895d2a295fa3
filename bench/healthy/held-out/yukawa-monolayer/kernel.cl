/* 2D dusty plasma: Yukawa molecular dynamics with linked cells and a Langevin thermostat. */
#include <nanscope.h>
#define M 6

kernel void link_cells(global const float *x, global const float *y, global int *head, global int *next, int n, float box) {
  /* a single work-item builds the lists */
  for (int c = 0; c < M * M; c++)
    head[c] = -1;
  for (int i = 0; i < n; i++) {
    int cx = min((int)(x[i] / box * M), M - 1);
    int cy = min((int)(y[i] / box * M), M - 1);
    next[i] = head[cx + M * cy];
    head[cx + M * cy] = i;
  }
}

kernel void yukawa(global const float *x, global const float *y, global float *ax, global float *ay,
                   global const float *mass, global const int *head, global const int *next, float box, float kappa) {
  int i = get_global_id(0);
  float rc = box / M;
  int cx = min((int)(x[i] / box * M), M - 1);
  int cy = min((int)(y[i] / box * M), M - 1);
  float sx = 0.0f;
  float sy = 0.0f;
  for (int oy = -1; oy <= 1; oy++) {
    for (int ox = -1; ox <= 1; ox++) {
      int c = (cx + ox + M) % M + M * ((cy + oy + M) % M);
      for (int j = head[c]; j >= 0; j = next[j]) {
        float dx = x[i] - x[j];
        float dy = y[i] - y[j];
        dx -= box * round(dx / box);
        dy -= box * round(dy / box);
        float r = sqrt(dx * dx + dy * dy);
        if (j != i && r < rc) {
          float w = exp(-kappa * r) * (1.0f + kappa * r) / (r * r * r);
          sx += w * dx;
          sy += w * dy;
        }
      }
    }
  }
  ax[i] = sx / mass[i];
  ay[i] = sy / mass[i];
}

kernel void baoab(global float *x, global float *y, global float *vx, global float *vy, global const float *ax, global const float *ay,
                  global const float *mass, float dt, float box, float nu, float kT, uint seed, uint step) {
  int i = get_global_id(0);
  float ux = vx[i] + dt * ax[i];
  float uy = vy[i] + dt * ay[i];
  float c1 = exp(-nu * dt);
  float c2 = sqrt((1.0f - c1 * c1) * kT / mass[i]);
  float4 xi = ns_gaussian4(seed, i, step, 0);
  vx[i] = c1 * ux + c2 * xi.x;
  vy[i] = c1 * uy + c2 * xi.y;
  float xn = x[i] + 0.5f * dt * (ux + vx[i]);
  float yn = y[i] + 0.5f * dt * (uy + vy[i]);
  x[i] = xn - box * floor(xn / box);
  y[i] = yn - box * floor(yn / box);
}
