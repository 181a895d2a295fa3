// 2D dam break by weakly compressible SPH: Wendland kernel, continuity density, Tait pressure, Monaghan viscosity.

#define RHO0 1000.0f
#define GRAV 9.81f

// (1/r) dW/dr of the Wendland C2 kernel, whose support is 2h
float wendland_grad(float r, float h) {
  const float t = 1.0f - 0.5f * r / h;
  const float norm = 7.0f / (4.0f * M_PI_F * h * h);
  return -5.0f * norm * t * t * t / (h * h);
}

// no tension, so that the free surface does not clump
float tait(float rho, float c0) {
  const float B = RHO0 * c0 * c0 / 7.0f;
  return fmax(B * (pown(rho / RHO0, 7) - 1.0f), 0.0f);
}

__kernel void fill_column(__global float2 *pos, __global float *rho, int ncols, float dp, float wall) {
  const int a = get_global_id(0);
  pos[a].x = -wall + (a % ncols + 0.5f) * dp;
  pos[a].y = -wall + (a / ncols + 0.5f) * dp;
  rho[a] = RHO0;
}

__kernel void momentum(__global const float2 *pos, __global const float2 *vel, __global const float *rho,
                       __global float2 *dvdt, int n, float mass, float h, float c0, float alpha) {
  const int a = get_global_id(0);
  const float pa = tait(rho[a], c0) / (rho[a] * rho[a]);
  float2 acc = (float2)(0.0f, -GRAV);
  for (int b = 0; b < n; ++b) {
    const float2 rab = pos[a] - pos[b];
    const float r2 = dot(rab, rab);
    if (b == a || r2 >= 4.0f * h * h) continue;
    const float pb = tait(rho[b], c0) / (rho[b] * rho[b]);
    const float vr = dot(vel[a] - vel[b], rab);
    float visc = 0.0f;
    if (vr < 0.0f) {
      const float mu = h * vr / (r2 + 0.01f * h * h);
      visc = -alpha * c0 * mu / (0.5f * (rho[a] + rho[b]));
    }
    acc -= mass * (pa + pb + visc) * wendland_grad(sqrt(r2), h) * rab;
  }
  dvdt[a] = acc;
}

// the tank is a penalty spring that begins half a spacing from the floor and the side walls
__kernel void advect(__global float2 *pos, __global float2 *vel, __global const float2 *dvdt,
                     float dt, float wall, float dp, float kwall) {
  const int a = get_global_id(0);
  const float edge = wall - 0.5f * dp;
  float2 acc = dvdt[a];
  acc.x += kwall * fmax(-edge - pos[a].x, 0.0f);
  acc.x -= kwall * fmax(pos[a].x - edge, 0.0f);
  acc.y += kwall * fmax(-edge - pos[a].y, 0.0f);
  vel[a] += dt * acc;
  pos[a] += dt * vel[a];
}

__kernel void continuity(__global const float2 *pos, __global const float2 *vel, __global float *rho,
                         int n, float mass, float h, float dt) {
  const int a = get_global_id(0);
  float drhodt = 0.0f;
  for (int b = 0; b < n; ++b) {
    const float2 rab = pos[a] - pos[b];
    const float r = length(rab);
    if (r < 2.0f * h) {
      drhodt += mass * dot(vel[a] - vel[b], rab) * wendland_grad(r, h);
    }
  }
  rho[a] += dt * drhodt;
}
