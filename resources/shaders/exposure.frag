// Turns light that has been added up into colours, as film does. On paper it is ink.
#if FROM_COUNTS
layout(std430, binding = 1) readonly buffer Light { uvec4 counts[]; };
uniform vec2 canvas;
#else
uniform sampler2D light;
#endif
uniform bool on_dark;

void main() {
#if FROM_COUNTS
    vec4 sum = vec4(counts[uint(gl_FragCoord.y) * uint(canvas.x) + uint(gl_FragCoord.x)]) / counts_per_light;
#else
    vec4 sum = texelFetch(light, ivec2(gl_FragCoord.xy), 0);
#endif
    if (on_dark) {
        vec3 seen = sqrt(1.0 - exp(-sum.rgb));
        pixel = vec4(seen, max(seen.r, max(seen.g, seen.b)));
    } else {
        float cover = 1.0 - exp(-1.5 * sum.a);
        pixel = vec4(0.55 * sqrt(sum.rgb / max(sum.a, 1e-4)) * cover, cover);
    }
}
