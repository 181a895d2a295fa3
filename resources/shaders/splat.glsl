// What splat.comp and splat.frag share. render/splats.cpp binds the buffers.
struct FrameParticle {
    float x, y, z, radius, value;
    uint tag;
};

layout(std430, binding = 0) readonly buffer Frame { FrameParticle frame[]; };
uniform vec2 canvas; // its size in pixels

const uint nothing = 0xffffffffu;

// As the eye sees it.
vec4 shown_sphere(FrameParticle particle) {
    vec4 sphere = vec4(particle.x, particle.y, particle.z, particle.radius);
    vec3 centre = (view * vec4(sphere.xyz, 1.0)).xyz;
    return vec4(centre, shown_radius(sphere, centre, particle.tag));
}

// Across the line of sight a place is in lengths, or with perspective in lengths over its depth.
vec2 pixels_per_place() {
    return 0.5 * canvas * vec2(projection[0].x, projection[1].y);
}

vec2 central_pixel() {
    return 0.5 * canvas * (1.0 + (orthographic ? projection[3].xy : -projection[2].xy));
}

// The point at a sphere's depth that a place on the canvas shows.
vec3 ray_through(vec2 spot, vec4 sphere) {
    return vec3((spot - central_pixel()) / pixels_per_place() * (orthographic ? 1.0 : -sphere.z), sphere.z);
}
