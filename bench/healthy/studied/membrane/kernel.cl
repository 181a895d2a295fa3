/* Soft cells in a dish. Each is a ring of nodes, with springs along its rim and a pressure that keeps its area. */

#define NODES 12

inline int nextNode(int id) { return id - id % NODES + (id + 1) % NODES; }
inline int prevNode(int id) { return id - id % NODES + (id + NODES - 1) % NODES; }

kernel void seedCells(global float4* position, const int perRow, const float cellRadius) {
  const int id = get_global_id(0);
  const int cell = id / NODES;
  const float angle = 2.0f * M_PI_F * (id % NODES) / NODES;
  const float2 centre = 2.3f * cellRadius * ((float2)(cell % perRow, cell / perRow) - 0.5f * (perRow - 1));
  position[id].x = centre.x + cellRadius * cos(angle);
  position[id].y = centre.y + cellRadius * sin(angle);
}

kernel void measureArea(global const float4* position, global float* area) {
  const int id = get_global_id(0);
  const int first = id - id % NODES;
  float twice = 0.0f;
  for (int k = 0; k < NODES; k++) {
    const float2 a = position[first + k].xy;
    const float2 b = position[nextNode(first + k)].xy;
    twice += a.x * b.y - a.y * b.x;
  }
  area[id] = 0.5f * twice;
}

float2 edgeTension(float2 from, float2 to, float restLength, float kEdge) {
  const float2 edge = to - from;
  return kEdge * (length(edge) - restLength) * normalize(edge);
}

kernel void accumulate(global const float4* position, global const float* area, global float2* netForce,
                       const int n, const float restLength, const float restArea, const float kEdge,
                       const float kArea, const float kContact, const float contactRange, const float dishRadius) {
  const int id = get_global_id(0);
  const float2 here = position[id].xy;
  const float2 left = position[prevNode(id)].xy;
  const float2 right = position[nextNode(id)].xy;

  float2 total = edgeTension(here, left, restLength, kEdge);
  total += edgeTension(here, right, restLength, kEdge);

  const float pressure = kArea * (restArea - area[id]);
  total.x += 0.5f * pressure * (right.y - left.y);
  total.y += 0.5f * pressure * (left.x - right.x);

  for (int other = 0; other < n; other++) {
    if (other / NODES == id / NODES) {
      continue;
    }
    const float2 apart = here - position[other].xy;
    const float gap = length(apart);
    if (gap < contactRange) {
      total += kContact * (contactRange - gap) * apart / gap;
    }
  }

  const float outside = length(here) - dishRadius;
  if (outside > 0.0f) {
    total -= kContact * outside * normalize(here);
  }
  netForce[id] = total;
}

kernel void integrate(global float4* position, global float4* velocity, global const float2* netForce,
                      const float dt, const float drag) {
  const int id = get_global_id(0);
  float2 v = velocity[id].xy;
  v = v + dt * (netForce[id] - drag * v);
  velocity[id].xy = v;
  position[id].xy = position[id].xy + dt * v;
}
