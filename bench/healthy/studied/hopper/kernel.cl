// 2D DEM: spinning discs drain from a wedge hopper onto the floor (spring-dashpot contacts, Coulomb friction).

typedef struct {
	float kn;      // normal stiffness
	float gamma_n; // normal damping
	float gamma_t; // tangential damping
	float mu;      // friction coefficient
} material_t;

// nrm points towards the disc; rim is the sum of omega * R over both bodies. Returns (fx, fy, torque / R).
static float3 contact(float2 nrm, float overlap, float2 vrel, float rim, material_t mat)
{
	float2 tng = (float2)(-nrm.y, nrm.x);
	float fn = fmax(mat.kn * overlap - mat.gamma_n * dot(vrel, nrm), 0.0f);
	float slip = dot(vrel, tng) - rim;
	float ft = clamp(-mat.gamma_t * slip, -mat.mu * fn, mat.mu * fn);
	return (float3)(fn * nrm + ft * tng, -ft);
}

static float3 segment_contact(float2 a, float2 b, float2 p, float2 v, float rad, float w, material_t mat)
{
	float2 ab = b - a;
	float s = clamp(dot(p - a, ab) / dot(ab, ab), 0.0f, 1.0f);
	float2 d = p - (a + s * ab);
	float dist = length(d);
	if (dist >= rad)
		return (float3)(0.0f);
	return contact(d / dist, rad - dist, v, w * rad, mat);
}

__kernel void dem_contacts(__global const float2 *pos, __global const float2 *vel, __global const float *omega,
			   __global const float *radius, __global float2 *force, __global float *torque,
			   int n, material_t mat, float wall, float orifice, float y_outlet)
{
	int i = get_global_id(0);
	float2 p = pos[i];
	float2 v = vel[i];
	float ri = radius[i];
	float3 load = (float3)(0.0f);

	for (int j = 0; j < n; j++) {
		float2 d = p - pos[j];
		float dist = length(d);
		float overlap = ri + radius[j] - dist;
		if (j == i || overlap <= 0.0f)
			continue;
		float rim = omega[i] * ri + omega[j] * radius[j];
		load += contact(d / dist, overlap, v - vel[j], rim, mat);
	}
	for (int side = -1; side <= 1; side += 2) {
		float2 lip = (float2)(side * 0.5f * orifice, y_outlet);
		float2 knee = (float2)(side * wall, y_outlet + 0.6f * wall);
		float2 foot = (float2)(side * wall, -wall);
		float2 top = (float2)(side * wall, wall);
		load += segment_contact(lip, knee, p, v, ri, omega[i], mat);
		load += segment_contact(foot, top, p, v, ri, omega[i], mat);
	}
	load += segment_contact((float2)(-wall, -wall), (float2)(wall, -wall), p, v, ri, omega[i], mat);

	force[i] = load.xy;
	torque[i] = load.z * ri;
}

__kernel void dem_move(__global float2 *pos, __global float2 *vel, __global float *omega,
		       __global const float2 *force, __global const float *torque,
		       __global const float *radius, __global const float *mass, float g, float dt)
{
	int i = get_global_id(0);
	float inertia = 0.5f * mass[i] * radius[i] * radius[i];
	float2 accel = force[i] / mass[i];
	accel.y -= g;
	vel[i] += accel * dt;
	omega[i] += torque[i] / inertia * dt;
	pos[i] += vel[i] * dt;
}

__kernel void dem_start(__global float *omega)
{
	omega[get_global_id(0)] = 0.0f;
}
