// Finds the nearest sphere at each pixel. A work-item walks over one sphere's pixels, so it leaves large ones, and those
// that the clipping planes cut, to the rasteriser.
layout(local_size_x = 128) in;

// For each pixel an index, then the bits of a depth.
layout(std430, binding = 1) buffer Nearest { uint nearest[]; };
#if WIDE_ATOMICS
layout(std430, binding = 1) buffer NearestAsOne { uint64_t nearest_as_one[]; };
#endif
// The arguments of glDrawElementsIndirect, and its indices.
layout(std430, binding = 2) buffer Left { uint left_count, unchanged[4], left[]; };

uniform int count;
uniform bool finds_indices; // without wide atomics a first round finds the depths alone

const float widest = 64.0; // pixels

bool is_within_planes(float depth) {
    vec4 clip = projection * vec4(0.0, 0.0, -depth, 1.0);
    return depth > 0.0 && abs(clip.z) < clip.w;
}

void offer(uint at, uint depth, uint index) {
#if WIDE_ATOMICS
    atomicMin(nearest_as_one[at], packUint2x32(uvec2(index, depth)));
#else
    if (!finds_indices)
        atomicMin(nearest[2u * at + 1u], depth);
    else if (nearest[2u * at + 1u] == depth)
        atomicMin(nearest[2u * at], index);
#endif
}

void main() {
    // In their own order particles may come back to front, and each would then be written. The groups are a power of 2.
    uint groups = gl_NumWorkGroups.x * gl_NumWorkGroups.y;
    uint group = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * (uint(0.618 * float(groups)) | 1u) & (groups - 1u);
    uint index = group * gl_WorkGroupSize.x + gl_LocalInvocationID.x;
    if (index >= uint(count))
        return;
    FrameParticle particle = frame[index];
    vec4 sphere = shown_sphere(particle);
    float depth = -sphere.z, radius = sphere.w;
    if (!(radius > 0.0) || (!orthographic && depth < -radius))
        return;

    vec2 middle = sphere.xy, reach = vec2(radius);
    if (!orthographic) {
        float clear = depth * depth - radius * radius;
        middle = sphere.xy * depth / clear;
        reach = radius * sqrt(sphere.xy * sphere.xy + clear) / clear;
    }
    vec2 lo = max(ceil((middle - reach) * pixels_per_place() + central_pixel() - 0.5), 0.0);
    vec2 hi = min(floor((middle + reach) * pixels_per_place() + central_pixel() - 0.5), canvas - 1.0);
    if (!is_within_planes(depth - radius) || !is_within_planes(depth) || any(greaterThan(hi - lo, vec2(widest)))) {
        if (finds_indices)
            left[atomicAdd(left_count, 1u)] = index;
        return;
    }

    uint front = floatBitsToUint(depth - radius);
    for (float y = lo.y; y <= hi.y; ++y)
        for (float x = lo.x; x <= hi.x; ++x) {
            uint at = uint(y) * uint(canvas.x) + uint(x);
            // Another's write may not show yet, which only costs time.
            uint so_far = nearest[2u * at + 1u];
            if (so_far < front)
                continue;
            Hit hit = hit_on(sphere, ray_through(vec2(x, y) + 0.5, sphere));
            uint bits = max(floatBitsToUint(-hit.surface.z), front);
            if (hit.inside >= 0.0 && bits <= so_far)
                offer(at, bits, index);
        }
}
