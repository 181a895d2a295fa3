// How much of the sky a pixel sees, at half the canvas's resolution. Opposite taps are summed, so that a slope does
// not shade itself.
uniform usampler2D facts;
uniform vec2 reach; // of the nearest and the farthest taps
uniform int pairs;
uniform int samples;

// The sine of the angle at which a tap stands above the pixel.
float rise(ivec2 tap, float depth, float radius) {
    uint bits = texelFetch(facts, clamp(tap, ivec2(0), textureSize(facts, 0) - 1), 0).y;
    float height = depth - uintBitsToFloat(bits);
    float slope = height / radius;
    return bits == 0u ? -0.5 : max(slope * inversesqrt(1.0 + slope * slope), -0.5) * (1.0 - smoothstep(1.5, 4.0, height / reach.y));
}

void main() {
    ivec2 centre = min(2 * ivec2(gl_FragCoord.xy), textureSize(facts, 0) - 1);
    uint bits = texelFetch(facts, centre, 0).y;
    if (bits == 0u) {
        pixel = vec4(1.0);
        return;
    }
    float depth = uintBitsToFloat(bits);
    // Each pixel of a block of 4×4 has other taps, and darkening.frag averages the block.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float turn = float((4 * cell.x + cell.y) * 7 & 15) / 16.0;
    float hidden = 0.0;
    for (int pair = 0; pair < pairs; ++pair) {
        float radius = reach.x * pow(reach.y / reach.x, (float(pair) + fract(turn * 5.0)) / float(pairs));
        float angle = 2.4 * float(pair) + 3.14159 * turn;
        ivec2 off = ivec2(vec2(cos(angle), sin(angle)) * radius * float(samples) / pixel_at(depth));
        hidden += max(rise(centre + off, depth, radius) + rise(centre - off, depth, radius), 0.0);
    }
    pixel = vec4(exp(-0.85 * hidden / float(pairs)));
}
