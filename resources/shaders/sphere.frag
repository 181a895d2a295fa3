#version 330 core
#extension GL_ARB_conservative_depth : enable
#ifdef GL_ARB_conservative_depth
// The sphere lies behind its square, so hidden squares can be skipped early.
layout(depth_greater) out float gl_FragDepth;
#endif

uniform mat4 projection;
uniform vec2 haze_range;
uniform float haze;
uniform float glow;
uniform vec3 haze_color;

in vec3 ray;
flat in vec4 sphere;
flat in vec3 color;
out vec4 pixel;

const vec3 key_light = vec3(-0.42, 0.64, 0.643);

void main() {
    vec3 direction = normalize(ray);
    // From the ray's closest approach, which keeps its digits for a small and distant sphere.
    vec3 miss = (dot(sphere.xyz, direction) * direction - sphere.xyz) / sphere.w;
    float inside = 1.0 - dot(miss, miss);
    if (inside < 0.0)
        discard;
    float facing = sqrt(inside);
    vec3 normal = miss - facing * direction;
    vec3 surface = sphere.xyz + sphere.w * normal;
    vec4 clip = projection * vec4(surface, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;

    float light = 0.16 + 0.10 * normal.y + 0.84 * max(dot(normal, key_light), 0.0) + 0.12 * facing + glow;
    float rim = mix(0.45, 1.0, smoothstep(0.0, 0.55, facing));
    float shine = pow(max(dot(normal, normalize(key_light - direction)), 0.0), 48.0);
    float brightness = max(color.r, max(color.g, color.b));
    vec3 lit = sqrt(color * color * light * rim + 0.42 * shine * brightness * brightness);
    pixel = vec4(mix(lit, haze_color, haze * smoothstep(haze_range.x, haze_range.y, -surface.z)), 1.0);
}
