in vec4 ink;

void main() {
    vec2 off = 2.0 * gl_PointCoord - 1.0;
    float squared = dot(off, off), halo = max(1.0 - squared, 0.0);
#if IS_SHADOW
    pixel = ink * halo * halo;
#else
    pixel = ink * glow_at(squared);
#endif
}
