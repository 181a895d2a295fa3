// Kremer-Grest ring polymers (FENE bonds, WCA beads) in a Langevin bath, BAOAB splitting.
#include <nanscope.h>
#define RING 24
#define K_FENE 30.0f
#define R_MAX 1.5f
#define WCA_CUT2 1.259921f

inline float4 separation(float4 a, float4 b, float L) {
	float4 d = a - b;
	d -= L * round(d / L);
	d.w = 0.0f;
	return d;
}

inline float4 fene(float4 d) {
	float stretch = dot(d, d) / (R_MAX * R_MAX);
	return -K_FENE / (1.0f - stretch) * d;
}

__kernel void makeRings(__global float4 *positions, int numBeads) {
	int id = get_global_id(0);
	float phi = 2.0f * M_PI_F * (id % RING) / RING;
	float ringRadius = 0.97f / (2.0f * sin(M_PI_F / RING));
	float height = 1.5f * (id / RING - 0.5f * (numBeads / RING - 1));
	positions[id] = (float4)(ringRadius * cos(phi), height, ringRadius * sin(phi), 0.0f);
}

__kernel void beadForces(__global const float4 *positions, __global float4 *forces, int numBeads, float box) {
	int id = get_global_id(0);
	int first = id - id % RING;
	int next = first + (id + 1) % RING;
	int prev = first + (id + RING - 1) % RING;
	float4 me = positions[id];
	float4 sum = fene(separation(me, positions[next], box));
	sum += fene(separation(me, positions[prev], box));
	for (int other = 0; other < numBeads; other++) {
		float4 d = separation(me, positions[other], box);
		float rr = dot(d, d);
		if (other != id && rr < WCA_CUT2) {
			float s6 = 1.0f / (rr * rr * rr);
			sum += 48.0f * s6 * (s6 - 0.5f) / rr * d;
		}
	}
	forces[id] = sum;
}

__kernel void stepBAOA(__global float4 *positions, __global float4 *velocities, __global const float4 *forces,
		float dt, float box, float kT, float gamma, uint seed, uint step) {
	int id = get_global_id(0);
	float4 v = velocities[id] + 0.5f * dt * forces[id];
	float4 p = positions[id] + 0.5f * dt * v;
	float c1 = exp(-gamma * dt);
	float c2 = sqrt(kT * (1.0f - c1 * c1));
	float4 noise = ns_gaussian4(seed, id, step, 0);
	noise.w = 0.0f;
	v = c1 * v + c2 * noise;
	p += 0.5f * dt * v;
	positions[id] = p - box * round(p / box);
	velocities[id] = v;
}

__kernel void stepB(__global float4 *velocities, __global const float4 *forces, float dt) {
	int id = get_global_id(0);
	velocities[id] += 0.5f * dt * forces[id];
}
