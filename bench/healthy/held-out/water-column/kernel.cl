// Collapse of a 2D water column by weakly compressible SPH (cubic spline, Tait equation).
#define DX 0.04f
#define H (1.3f * DX)
#define RHO0 1000.0f
#define PMASS (RHO0 * DX * DX)
#define NORM (10.0f / (7.0f * M_PI_F * H * H))

float W(float r) {
	float q = r / H;
	if (q >= 2.0f) return 0.0f;
	if (q >= 1.0f) return NORM * 0.25f * pown(2.0f - q, 3);
	return NORM * (1.0f - 1.5f * q * q + 0.75f * q * q * q);
}

float dWdr(float r) {
	float q = r / H;
	if (q >= 1.0f) return -0.75f * NORM / H * (2.0f - q) * (2.0f - q);
	return NORM / H * (2.25f * q * q - 3.0f * q);
}

__kernel void placeColumn(__global float2* position, __global float2* velocity, float wall) {
	int id = get_global_id(0);
	position[id] = (float2)(id % 12 + 1.5f, id / 12 + 1.5f) * DX - wall;
	velocity[id] = (float2)(0.0f, 0.0f);
}

__kernel void computeDensity(__global const float2* position, __global float* density, __global float* pressure, int numParticles, float soundSpeed) {
	int id = get_global_id(0);
	float rho = 0.0f;
	for (int j = 0; j < numParticles; ++j) {
		rho += PMASS * W(distance(position[id], position[j]));
	}
	float stiffness = RHO0 * soundSpeed * soundSpeed / 7.0f;
	density[id] = rho;
	pressure[id] = fmax(stiffness * (pown(rho / RHO0, 7) - 1.0f), 0.0f);
}

__kernel void computeAcceleration(__global const float2* position, __global const float2* velocity, __global const float* density,
		__global const float* pressure, __global float2* accel, int numParticles, float soundSpeed, float alpha) {
	int id = get_global_id(0);
	float2 total = (float2)(0.0f, -9.81f);
	float own = pressure[id] / (density[id] * density[id]);
	for (int j = 0; j < numParticles; ++j) {
		float2 rij = position[id] - position[j];
		float r = length(rij);
		if (r < 1e-6f || r >= 2.0f * H) continue;
		float other = pressure[j] / (density[j] * density[j]);
		float approach = fmin(dot(velocity[id] - velocity[j], rij), 0.0f);
		float mu = H * approach / (r * r + 0.01f * H * H);
		float visc = -alpha * soundSpeed * mu / (0.5f * (density[id] + density[j]));
		total -= PMASS * (own + other + visc) * dWdr(r) * rij / r;
	}
	accel[id] = total;
}

__kernel void integrate(__global float2* position, __global float2* velocity, __global const float2* accel, float dt, float wall) {
	int id = get_global_id(0);
	// The tank pushes back like a damped spring within 1.5 spacings of its sides.
	float inner = wall - 1.5f * DX;
	float2 depth = position[id] - clamp(position[id], -inner, inner);
	float2 push = -1.5e5f * depth;
	if (depth.x != 0.0f) push.x -= 100.0f * velocity[id].x;
	if (depth.y != 0.0f) push.y -= 100.0f * velocity[id].y;
	velocity[id] += (accel[id] + push) * dt;
	position[id] += velocity[id] * dt;
}
