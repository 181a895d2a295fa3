// Dissipative particle dynamics of two immiscible fluids that demix in a periodic box.
#include <nanscope.h>

#define A_SAME 25.0f
#define A_CROSS 40.0f

// both beads of a pair draw the same number, of mean 0 and variance 1
float pairNoise(uint seed, uint step, int a, int b)
{
  float u = ns_uniform4(seed, min(a, b), step, max(a, b)).x;
  return sqrt(3.0f) * (2.0f * u - 1.0f);
}

__kernel void assignTypes(__global int* kind)
{
  int gid = get_global_id(0);
  kind[gid] = gid % 2;
}

__kernel void predict(__global float4* position, __global float4* velocity, __global const float4* force, float timestep, float box)
{
  int gid = get_global_id(0);
  float3 vHalf = velocity[gid].xyz + 0.5f * timestep * force[gid].xyz;
  float3 moved = position[gid].xyz + timestep * vHalf;
  moved -= box * floor(moved / box + 0.5f);
  position[gid].xyz = moved;
  velocity[gid].xyz = vHalf;
}

__kernel void dpdForces(__global const float4* position, __global const float4* velocity, __global float4* force,
                        __global const int* kind, int numParticles, float timestep, float box,
                        float friction, float kBT, uint seed, uint step)
{
  int gid = get_global_id(0);
  float sigma = sqrt(2.0f * friction * kBT / timestep);
  float3 net = (float3)(0.0f);
  for (int j = 0; j < numParticles; j++)
  {
    float3 rij = position[gid].xyz - position[j].xyz;
    rij -= box * rint(rij / box);
    float distSq = dot(rij, rij);
    if (j == gid || distSq >= 1.0f || distSq < 1e-12f)
      continue;
    float dist = sqrt(distSq);
    float3 e = rij / dist;
    float w = 1.0f - dist;
    float3 vij = velocity[gid].xyz - velocity[j].xyz;
    float conservative = (kind[gid] == kind[j] ? A_SAME : A_CROSS) * w;
    float dissipative = -friction * w * w * dot(e, vij);
    float stochastic = sigma * w * pairNoise(seed, step, gid, j);
    net += (conservative + dissipative + stochastic) * e;
  }
  force[gid] = (float4)(net, 0.0f);
}

__kernel void correct(__global float4* velocity, __global const float4* force, float timestep)
{
  int gid = get_global_id(0);
  velocity[gid].xyz += 0.5f * timestep * force[gid].xyz;
}
