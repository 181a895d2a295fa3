// A flock of birds steering by separation, alignment and cohesion inside soft walls.
#define VIEW_RANGE 2.0f
#define PERSONAL_SPACE 0.7f
#define MIN_SPEED 1.0f
#define MAX_SPEED 3.0f
#define MAX_STEER 6.0f

float3 limit(float3 vec, float most) {
  float size = length(vec);
  if (size > most) {
    return vec * (most / size);
  }
  return vec;
}

__kernel void flock(__global const float4* posIn, __global const float4* velIn,
                    __global float4* posOut, __global float4* velOut,
                    int num_boids, float dt, float wall,
                    float cohesionWeight, float alignmentWeight, float separationWeight) {
  int self = get_global_id(0);
  float3 myPos = posIn[self].xyz;
  float3 myVel = velIn[self].xyz;

  float3 centre = (float3)(0.0f);
  float3 heading = (float3)(0.0f);
  float3 avoid = (float3)(0.0f);
  int seen = 0;
  for (int k = 0; k < num_boids; k++) {
    if (k == self) continue;
    float3 away = myPos - posIn[k].xyz;
    float dist = length(away);
    if (dist < VIEW_RANGE) {
      centre += posIn[k].xyz;
      heading += velIn[k].xyz;
      seen += 1;
    }
    if (dist < PERSONAL_SPACE && dist > 0.0f) {
      avoid += away / dist * (1.0f - dist / PERSONAL_SPACE);
    }
  }

  float3 steer = separationWeight * avoid;
  if (seen > 0) {
    steer += cohesionWeight * (centre / (float)seen - myPos);
    steer += alignmentWeight * (heading / (float)seen - myVel);
  }
  steer = limit(steer, MAX_STEER);

  // turn back before reaching a wall
  float margin = wall - 2.0f;
  steer -= 8.0f * (myPos - clamp(myPos, -margin, margin));

  myVel += steer * dt;
  float speed = length(myVel);
  if (speed > 0.0f) {
    myVel *= clamp(speed, MIN_SPEED, MAX_SPEED) / speed;
  }
  posOut[self] = (float4)(myPos + myVel * dt, 0.0f);
  velOut[self] = (float4)(myVel, 0.0f);
}
