// Kob-Andersen 80:20 binary Lennard-Jones mixture with a Verlet neighbour list, leapfrog, NVE.
#define MAX_NEIGH 128
#define REBUILD_EVERY 10

// indexed by the sum of the two types: AA, AB, BB
__constant float EPSILON[3] = {1.0f, 1.5f, 0.5f};
__constant float SIGMA[3] = {1.0f, 0.8f, 0.88f};

inline float3 minimumImage(float3 d, float boxLength) {
  return d - boxLength * rint(d / boxLength);
}

__kernel void assignTypes(__global int* type) {
  int idx = get_global_id(0);
  type[idx] = (idx % 5 == 0) ? 1 : 0;
}

__kernel void buildNeighborList(__global const float4* position, __global int* neighList, __global int* neighCount,
                                int numParticles, float box, float cutoff, float skin, int step) {
  if ((step - 1) % REBUILD_EVERY != 0) return;
  int idx = get_global_id(0);
  float3 myPos = position[idx].xyz;
  float listRange = cutoff + skin;
  int found = 0;
  for (int j = 0; j < numParticles; j++) {
    float3 d = minimumImage(myPos - position[j].xyz, box);
    if (j != idx && dot(d, d) < listRange * listRange && found < MAX_NEIGH) {
      neighList[found * numParticles + idx] = j;
      found++;
    }
  }
  neighCount[idx] = found;
}

__kernel void computeForces(__global const float4* position, __global float4* force, __global const int* type,
                            __global const int* neighList, __global const int* neighCount,
                            int numParticles, float box, float cutoff) {
  int idx = get_global_id(0);
  float3 myPos = position[idx].xyz;
  float3 total = (float3)(0.0f);
  for (int k = 0; k < neighCount[idx]; k++) {
    int j = neighList[k * numParticles + idx];
    int pair = type[idx] + type[j];
    float sigma2 = SIGMA[pair] * SIGMA[pair];
    float3 d = minimumImage(myPos - position[j].xyz, box);
    float r2 = dot(d, d);
    if (r2 < cutoff * cutoff * sigma2) {
      float s2 = sigma2 / r2;
      float s6 = s2 * s2 * s2;
      float forceDivR = 24.0f * EPSILON[pair] * s6 * (2.0f * s6 - 1.0f) / r2;
      total += forceDivR * d;
    }
  }
  force[idx] = (float4)(total, 0.0f);
}

// both species have unit mass
__kernel void leapfrog(__global float4* position, __global float4* velocity, __global const float4* force,
                       float dt, float box) {
  int idx = get_global_id(0);
  float3 v = velocity[idx].xyz + force[idx].xyz * dt;
  float3 p = position[idx].xyz + v * dt;
  p -= box * floor(p / box + 0.5f);
  velocity[idx].xyz = v;
  position[idx].xyz = p;
}
