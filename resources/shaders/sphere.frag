#ifdef GL_ARB_conservative_depth
// The sphere lies behind its square, so hidden squares can be skipped early.
layout(depth_greater) out float gl_FragDepth;
#endif

const int offenders = 2;
uniform int role;

in vec3 ray;
flat in vec4 sphere;
flat in vec3 color;
flat in int index;

void main() {
    vec3 sight = line_of_sight(ray);
    // From the ray's closest approach, which keeps its digits for a small and distant sphere.
    vec3 off = (ray - sphere.xyz) / sphere.w;
    vec3 miss = off - dot(off, sight) * sight;
    float inside = 1.0 - dot(miss, miss);
    if (inside < 0.0)
        discard;
    vec3 normal = miss - sqrt(inside) * sight;
    vec3 surface = sphere.xyz + sphere.w * normal;
    vec4 clip = projection * vec4(surface, 1.0);
    gl_FragDepth = 0.5 + 0.5 * clip.z / clip.w;

    // Shading would only dim a sphere of a pixel or two.
    float unshaded = role == offenders ? 0.35 : 0.8 * (1.0 - smoothstep(1.0, 3.5, sphere.w / pixel_at(sphere.z)));
    // An offender bears a cross, for those who cannot tell its red.
    bool crossed = role == offenders && abs(abs(miss.x) - abs(miss.y)) < 0.16 && inside > 0.35;
    draw_solid(crossed ? vec3(1.0) : mix(lit(color, normal, sight, 0.42), color, unshaded), -surface.z, index);
}
