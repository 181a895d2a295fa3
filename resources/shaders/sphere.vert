#version 330 core
// The attributes are those of FrameParticle.
layout(location = 0) in vec4 sphere;
layout(location = 1) in float speed;
layout(location = 2) in uint tag;

uniform mat4 view;
uniform float pixel_angle;
uniform float least_pixels;
uniform vec3 color_stops[7];
uniform float color_scale;
uniform bool color_by_index;
uniform int pass; // 0: everything; 1: the healthy ones, dimmed; 2: the offenders
uniform vec3 offender_color;

out Sphere {
    vec3 centre;
    float radius;
    vec3 color;
} result;

vec3 mapped(float fraction) {
    float place = clamp(fraction, 0.0, 1.0) * 6.0;
    int stop = min(int(place), 5);
    return mix(color_stops[stop], color_stops[stop + 1], place - float(stop));
}

void main() {
    bool offender = (tag >> 31) != 0u;
    result.centre = (view * vec4(sphere.xyz, 1.0)).xyz;
    // However small a particle is, it stays visible.
    result.radius = max(sphere.w, least_pixels * pixel_angle * abs(result.centre.z));
    if (offender != (pass == 2))
        result.radius = 0.0;

    vec3 color = mapped((color_by_index ? float(tag & 0x7fffffffu) : speed) * color_scale);
    if (pass == 1)
        color = mix(vec3(0.25, 0.28, 0.34), color, 0.12);
    result.color = pass == 2 ? offender_color : color;
}
