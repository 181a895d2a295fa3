// Shades the sphere that splat.comp found at each pixel.
layout(std430, binding = 1) readonly restrict buffer Nearest { uvec2 nearest[]; };

void main() {
    uint index = nearest[uint(gl_FragCoord.y) * uint(canvas.x) + uint(gl_FragCoord.x)].x;
    if (index == nothing)
        discard;
    FrameParticle particle = frame[index];
    vec4 sphere = shown_sphere(particle);
    Hit hit = hit_on(sphere, ray_through(gl_FragCoord.xy, sphere));
    gl_FragDepth = window_depth(hit);
    draw_sphere(sphere, hit, shown_color(particle.value, int(index)), int(index));
}
