// A molten 1:1 salt: soft-core ions with damped shifted-force electrostatics, periodic, leapfrog.
#define SIDE 6
#define ALPHA 0.6f
#define CUTOFF 3.2f

float damped_coulomb(float r) {
   float ar = ALPHA * r;
   return erfc(ar) / (r * r) + M_2_SQRTPI_F * ALPHA * exp(-ar * ar) / r;
}

__kernel void rock_salt(__global float *x, __global float *y, __global float *z, __global float *q, float box) {
   int i = get_global_id(0);
   int ix = i % SIDE;
   int iy = (i / SIDE) % SIDE;
   int iz = i / (SIDE * SIDE);
   float h = box / SIDE;
   x[i] = (ix + 0.5f) * h - 0.5f * box;
   y[i] = (iy + 0.5f) * h - 0.5f * box;
   z[i] = (iz + 0.5f) * h - 0.5f * box;
   q[i] = ((ix + iy + iz) % 2 == 0) ? 1.0f : -1.0f;
}

__kernel void update_v(__global const float *x, __global const float *y, __global const float *z,
                       __global float *vx, __global float *vy, __global float *vz, __global const float *q,
                       __global const float *mass, int n, float box, float dt, float coupling) {
   int i = get_global_id(0);
   float shift = damped_coulomb(CUTOFF);
   float sx = 0.0f;
   float sy = 0.0f;
   float sz = 0.0f;
   for (int j = 0; j < n; j++) {
      float dx = x[i] - x[j];
      float dy = y[i] - y[j];
      float dz = z[i] - z[j];
      dx -= box * rint(dx / box);
      dy -= box * rint(dy / box);
      dz -= box * rint(dz / box);
      float rsq = dx * dx + dy * dy + dz * dz;
      if (j == i || rsq >= CUTOFF * CUTOFF) continue;
      float r = sqrt(rsq);
      // the core energy is coupling / (9 r^9)
      float core = 1.0f / (rsq * rsq * rsq * rsq * rsq);
      float fr = coupling * (core + q[i] * q[j] * (damped_coulomb(r) - shift)) / r;
      sx += fr * dx;
      sy += fr * dy;
      sz += fr * dz;
   }
   vx[i] += dt * sx / mass[i];
   vy[i] += dt * sy / mass[i];
   vz[i] += dt * sz / mass[i];
}

__kernel void update_x(__global float *x, __global float *y, __global float *z,
                       __global const float *vx, __global const float *vy, __global const float *vz, float box, float dt) {
   int i = get_global_id(0);
   x[i] += dt * vx[i];
   y[i] += dt * vy[i];
   z[i] += dt * vz[i];
   x[i] -= box * floor(x[i] / box + 0.5f);
   y[i] -= box * floor(y[i] / box + 0.5f);
   z[i] -= box * floor(z[i] / box + 0.5f);
}
