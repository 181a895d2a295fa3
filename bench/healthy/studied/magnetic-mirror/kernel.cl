/* Test ions in a periodic row of magnetic mirrors along z, advanced with the Boris pusher. */

/* Paraxial field, free of divergence: Bz = B0 (1 + delta (1 - cos kz)) and Br = -(r / 2) dBz/dz. */
void bfield(float xp, float yp, float zp, float b0, float delta, float kz, float b[3])
{
   float dbdz = b0 * delta * kz * sin(kz * zp);
   b[0] = -0.5f * xp * dbdz;
   b[1] = -0.5f * yp * dbdz;
   b[2] = b0 * (1.0f + delta * (1.0f - cos(kz * zp)));
}

void cross3(const float a[3], const float b[3], float c[3])
{
   c[0] = a[1] * b[2] - a[2] * b[1];
   c[1] = a[2] * b[0] - a[0] * b[2];
   c[2] = a[0] * b[1] - a[1] * b[0];
}

__kernel void push(__global float *x, __global float *y, __global float *z,
                   __global float *vx, __global float *vy, __global float *vz,
                   float dt, float box, float qm, float b0, float delta, float er)
{
   int ip = get_global_id(0);
   float b[3], t[3], s[3], vminus[3], vprime[3], rot[3];
   float qmdt2 = 0.5f * qm * dt;
   float kz = 2.0f * M_PI_F / box;

   /* a radial electric field makes the plasma column rotate */
   float ex = er * x[ip];
   float ey = er * y[ip];
   bfield(x[ip], y[ip], z[ip], b0, delta, kz, b);

   /* first half of the electric impulse */
   vminus[0] = vx[ip] + qmdt2 * ex;
   vminus[1] = vy[ip] + qmdt2 * ey;
   vminus[2] = vz[ip];

   /* magnetic rotation */
   float tsq = 0.0f;
   for (int d = 0; d < 3; d++) {
      t[d] = qmdt2 * b[d];
      tsq += t[d] * t[d];
   }
   cross3(vminus, t, rot);
   for (int d = 0; d < 3; d++) {
      vprime[d] = vminus[d] + rot[d];
      s[d] = 2.0f * t[d] / (1.0f + tsq);
   }
   cross3(vprime, s, rot);

   /* second half of the electric impulse */
   vx[ip] = vminus[0] + rot[0] + qmdt2 * ex;
   vy[ip] = vminus[1] + rot[1] + qmdt2 * ey;
   vz[ip] = vminus[2] + rot[2];

   x[ip] += vx[ip] * dt;
   y[ip] += vy[ip] * dt;
   z[ip] += vz[ip] * dt;

   /* ions in the loss cone pass into the next cell */
   if (z[ip] >= 0.5f * box) z[ip] -= box;
   if (z[ip] < -0.5f * box) z[ip] += box;
}
