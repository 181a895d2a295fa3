// Fish schooling on a periodic plane: boids with zones of repulsion, orientation and attraction.
#define TWO_PI 6.2831853f

float rand01(uint key)
{
  key = (key ^ (key >> 16)) * 0x7feb352du;
  key = (key ^ (key >> 15)) * 0x846ca68bu;
  key = key ^ (key >> 16);
  return (key >> 8) / 16777216.0f;
}

__kernel void release_fish(__global float2 *pos, __global float2 *vel, __global float *theta, float box, float v0)
{
  uint fish = get_global_id(0);
  pos[fish].x = box * (rand01(3 * fish + 1) - 0.5f);
  pos[fish].y = box * (rand01(3 * fish + 2) - 0.5f);
  theta[fish] = TWO_PI * rand01(3 * fish + 3);
  vel[fish] = v0 * (float2)(cos(theta[fish]), sin(theta[fish]));
}

__kernel void decide(__global const float2 *pos, __global const float2 *vel, __global float *turn,
                     int n, float box, float zor, float zoo, float zoa)
{
  int fish = get_global_id(0);
  float2 ahead = normalize(vel[fish]);
  float2 repel = (float2)(0.0f, 0.0f);
  float2 social = ahead;
  int crowded = 0;
  for (int mate = 0; mate < n; mate++)
    {
      float2 to = pos[mate] - pos[fish];
      to -= box * round(to / box);
      float d = length(to);
      if (mate == fish || d > zoa || d < 1.0e-6f)
        continue;
      to /= d;
      if (d < zor)
        {
          repel -= to;
          crowded = 1;
        }
      else if (dot(to, ahead) > -0.8f)  // outside the blind angle
        social += d < zoo ? normalize(vel[mate]) : to;
    }
  float2 wish = crowded ? repel : social;
  turn[fish] = atan2(ahead.x * wish.y - ahead.y * wish.x, dot(ahead, wish));
}

__kernel void swim(__global float2 *pos, __global float2 *vel, __global float *theta, __global const float *turn,
                   int n, int step, float dt, float box, float v0, float turn_rate, float noise)
{
  int fish = get_global_id(0);
  float jitter = noise * sqrt(dt) * (2.0f * rand01((step + 3) * n + fish + 1) - 1.0f);
  float angle = theta[fish] + clamp(turn[fish], -turn_rate * dt, turn_rate * dt) + jitter;
  theta[fish] = angle - TWO_PI * floor(angle / TWO_PI);
  vel[fish] = v0 * (float2)(cos(angle), sin(angle));
  float2 there = pos[fish] + vel[fish] * dt;
  pos[fish] = there - box * round(there / box);
}
