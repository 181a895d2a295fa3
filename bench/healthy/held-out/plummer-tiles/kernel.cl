// Plummer star cluster: softened all-pairs gravity in local-memory tiles, kick-drift-kick leapfrog.
#define TILE 32

float3 bodyBodyInteraction(float4 bi, float4 bj, float epsSqr)
{
   float3 r = bj.xyz - bi.xyz;
   float distSqr = dot(r, r) + epsSqr;
   float invDist = rsqrt(distSqr);
   float invDistCube = invDist * invDist * invDist;
   return r * (bj.w * invDistCube);
}

// The w of a position is the star's mass. The number of stars is a multiple of TILE.
__kernel void gravity(__global const float4 *positions,
                      __global float4 *accelerations,
                      int numParticles,
                      float G,
                      float softening)
{
   __local float4 cache[TILE];
   int gid = get_global_id(0);
   int lid = get_local_id(0);
   float4 me = positions[gid];
   float3 pull = (float3)(0.0f, 0.0f, 0.0f);
   for (int base = 0; base < numParticles; base += TILE) {
      cache[lid] = positions[base + lid];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < TILE; k++) {
         pull += bodyBodyInteraction(me, cache[k], softening * softening);
      }
      barrier(CLK_LOCAL_MEM_FENCE);
   }
   accelerations[gid] = (float4)(G * pull, 0.0f);
}

__kernel void halfKick(__global float4 *velocities,
                       __global const float4 *accelerations,
                       float deltaTime)
{
   int gid = get_global_id(0);
   velocities[gid].xyz += accelerations[gid].xyz * (0.5f * deltaTime);
}

__kernel void drift(__global float4 *positions,
                    __global const float4 *velocities,
                    float deltaTime)
{
   int gid = get_global_id(0);
   float4 body = positions[gid];
   body.xyz += velocities[gid].xyz * deltaTime;
   positions[gid] = body;
}
