#ifdef GL_ARB_conservative_depth
// The sphere lies behind its square, so hidden squares can be skipped early.
layout(depth_greater) out float gl_FragDepth;
#endif

in vec3 ray;
flat in vec4 sphere;
flat in vec3 color;
flat in int index;

void main() {
    Hit hit = hit_on(sphere, ray);
    if (hit.inside < 0.0)
        discard;
    gl_FragDepth = window_depth(hit);
    draw_sphere(sphere, hit, color, index);
}
