// What all shaders begin with. render/pass.cpp sets the uniforms.
#if IS_FRAGMENT
#extension GL_ARB_conservative_depth : enable
#endif

uniform mat4 view;
uniform mat4 projection;
uniform bool orthographic;
uniform float unit_pixel; // the size of a pixel of the picture at a depth of 1
uniform vec3 haze_color;
uniform float haze;
uniform vec2 haze_range;
uniform vec3 period; // the edge on a periodic axis, else 0

const int crowd = 1, offenders = 2, obstacle = 3;
uniform int role; // of the particles being drawn; otherwise everything

// A particle as particle.vert hands it on. A radius of 0 hides it.
#define PARTICLE Particle { vec3 place; vec3 centre; float radius; vec3 color; vec3 arrow; int index; }

float pixel_at(float depth) {
    return orthographic ? unit_pixel : unit_pixel * abs(depth);
}

vec3 line_of_sight(vec3 point) {
    return orthographic ? vec3(0.0, 0.0, -1.0) : normalize(point);
}

bool crosses_a_face(vec3 from, vec3 to) {
    return any(greaterThan(2.0 * abs(to - from) * sign(period), period));
}

#if IS_FRAGMENT
layout(location = 0) out vec4 pixel;
layout(location = 1) out uvec2 fact;

vec3 lit(vec3 color, vec3 normal, vec3 sight, float gloss) {
    const vec3 key_light = vec3(-0.42, 0.64, 0.643);
    float facing = max(-dot(normal, sight), 0.0);
    float light = 0.24 + 0.10 * normal.y + 0.78 * max(dot(normal, key_light), 0.0) + 0.16 * facing;
    float rim = mix(0.5, 1.0, smoothstep(0.0, 0.55, facing));
    float shine = pow(max(dot(normal, normalize(key_light - sight)), 0.0), 48.0);
    float brightness = max(color.r, max(color.g, color.b));
    return sqrt(color * color * light * rim + gloss * shine * brightness * brightness);
}

void draw_solid(vec3 color, float depth, int index) {
    pixel = vec4(mix(color, haze_color, haze * smoothstep(haze_range.x, haze_range.y, depth)), 1.0);
    fact = uvec2(index + 1, floatBitsToUint(depth));
}
#endif
