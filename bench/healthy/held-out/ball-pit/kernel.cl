// Rubber balls fall into a box: discrete elements with Hertz contacts and Hunt-Crossley damping.
typedef struct {
  float3 position;
  float3 velocity;
  float radius;
  float mass;
} ball_t;

// Normal force for a given indentation and speed of approach; contacts never pull.
float hertz(float indent, float approach, float r_eff, float modulus, float loss) {
  if (indent <= 0.0f) {
    return 0.0f;
  }
  float elastic = (4.0f / 3.0f) * modulus * sqrt(r_eff * indent) * indent;
  return fmax(elastic * (1.0f + loss * approach), 0.0f);
}

float3 wall_contact(ball_t b, float3 outward, float wall, float modulus, float loss) {
  float indent = dot(b.position, outward) + b.radius - wall;
  return -hertz(indent, dot(b.velocity, outward), b.radius, modulus, loss) * outward;
}

__kernel void contacts(__global const ball_t *balls, __global float3 *load, int n, float wall, float modulus, float loss) {
  int i = get_global_id(0);
  ball_t self = balls[i];
  float3 f = (float3)(0.0f);
  for (int j = 0; j < n; j++) {
    float3 to_other = balls[j].position - self.position;
    float reach = self.radius + balls[j].radius;
    float d2 = dot(to_other, to_other);
    if (j != i && d2 < reach * reach) {
      float d = sqrt(d2);
      float3 nrm = to_other / d;
      float approach = dot(self.velocity - balls[j].velocity, nrm);
      float r_eff = self.radius * balls[j].radius / reach;
      f -= hertz(reach - d, approach, r_eff, modulus, loss) * nrm;
    }
  }
  f += wall_contact(self, (float3)(sign(self.position.x), 0.0f, 0.0f), wall, modulus, loss);
  f += wall_contact(self, (float3)(0.0f, sign(self.position.y), 0.0f), wall, modulus, loss);
  f += wall_contact(self, (float3)(0.0f, 0.0f, sign(self.position.z)), wall, modulus, loss);
  load[i] = f;
}

__kernel void integrate(__global ball_t *balls, __global const float3 *load, float dt, float g) {
  int i = get_global_id(0);
  float3 a = load[i] / balls[i].mass;
  a.y -= g;
  balls[i].velocity += a * dt;
  balls[i].position += balls[i].velocity * dt;
}
