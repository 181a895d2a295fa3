// Adds up the light of many particles, as blob.vert and blob.frag do. A work-item walks over one spot's pixels.
layout(local_size_x = 128) in;

// Four counts for each pixel: red, green, blue and the sum of the weights.
layout(std430, binding = 1) buffer Light { uint counts[]; };

uniform int count;
uniform float strength;
uniform float pixels; // of the canvas, in one of the picture

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (index >= uint(count))
        return;
    FrameParticle particle = frame[index];
    vec4 sphere = shown_sphere(particle), clip = projection * vec4(sphere.xyz, 1.0);
    if (!(sphere.w > 0.0) || !(abs(clip.z) < clip.w))
        return;
    float wanted = pixels * glow_width * sphere.w / pixel_at(sphere.z), reach = spot_size(wanted) / 2.0;
    vec3 color = shown_color(particle.value, int(index));
    vec4 ink = counts_per_light * strength * spot_share(wanted) * vec4(color * color, 1.0);

    vec2 middle = (clip.xy / clip.w + 1.0) / 2.0 * canvas;
    vec2 lo = max(ceil(middle - reach - 0.5), 0.0), hi = min(floor(middle + reach - 0.5), canvas - 1.0);
    for (float y = lo.y; y <= hi.y; ++y)
        for (float x = lo.x; x <= hi.x; ++x) {
            vec2 off = (vec2(x, y) + 0.5 - middle) / reach;
            uvec4 added = uvec4(ink * glow_at(dot(off, off)) + 0.5);
            uint at = 4u * (uint(y) * uint(canvas.x) + uint(x));
            // Far beyond white a pixel takes no more, so that it cannot wrap around.
            if (added.a > 0u && counts[at + 3u] < 1u << 28)
                for (int part = 0; part < 4; ++part)
                    atomicAdd(counts[at + uint(part)], added[part]);
        }
}
