uniform usampler2D facts;
uniform sampler2D shade;

void main() {
    if (texelFetch(facts, ivec2(gl_FragCoord.xy), 0).y == 0u)
        discard;
    vec2 texel = 1.0 / vec2(textureSize(shade, 0));
    float light = 0.0;
    for (int tap = 0; tap < 4; ++tap)
        light += 0.25 * texture(shade, (0.5 * gl_FragCoord.xy + vec2(2 * (tap & 1), tap & 2) - 1.0) * texel).x;
    pixel = vec4(vec3(light), 1.0);
}
