// A cloud of ions in a Penning trap. Coulomb sums go through local memory, and the Boris scheme turns the velocities.

#define BLOCK 32

float3 coulomb(float4 self, float4 other, float3 E, float eps2)
{
	float3 r;
	r.x = self.x - other.x;
	r.y = self.y - other.y;
	r.z = self.z - other.z;
	float distSqr = r.x * r.x + r.y * r.y + r.z * r.z + eps2;
	float invDist = rsqrt(distSqr);
	float s = invDist * invDist * invDist;
	E.x += r.x * s;
	E.y += r.y * s;
	E.z += r.z * s;
	return E;
}

__kernel void field(__global const float4 *pos, __global float4 *efield, int n, float charge, float eps2, float wz2)
{
	__local float4 cache[BLOCK];
	const int gti = get_global_id(0);
	const int ti = get_local_id(0);
	const float4 me = pos[gti];
	float3 E = (float3)(0.0f, 0.0f, 0.0f);

	for (int b = 0; b < n / BLOCK; b++) {
		cache[ti] = pos[b * BLOCK + ti];
		barrier(CLK_LOCAL_MEM_FENCE);
		for (int j = 0; j < BLOCK; j++)
			E = coulomb(me, cache[j], E, eps2);
		barrier(CLK_LOCAL_MEM_FENCE);
	}
	E *= charge;

	// The quadrupole holds the ions along z, and pushes them outwards in the plane.
	E.xy += 0.5f * wz2 * me.xy;
	E.z -= wz2 * me.z;
	efield[gti] = (float4)(E, 0.0f);
}

__kernel void boris(__global float4 *pos, __global float4 *vel, __global const float4 *efield, float wc, float dt)
{
	const int gti = get_global_id(0);
	const float3 half_kick = 0.5f * dt * efield[gti].xyz;
	const float3 t = (float3)(0.0f, 0.0f, 0.5f * wc * dt);
	const float3 s = 2.0f * t / (1.0f + dot(t, t));

	float3 u = vel[gti].xyz + half_kick;
	float3 u_prime = u + cross(u, t);
	u += cross(u_prime, s);
	u += half_kick;

	vel[gti].xyz = u;
	pos[gti].xyz += dt * u;
}
