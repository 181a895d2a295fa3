// Rods as strips that face the eye: a bond in two halves, or an arrow with its head.
#if BONDS
layout(lines) in;
#else
layout(points) in;
#endif
layout(triangle_strip, max_vertices = 8) out;

in PARTICLE particles[];
out vec3 point;
out vec3 outward; // of length 1 at the rod's sides
flat out vec3 color;
flat out int index;

void emit_pair(vec3 middle, vec3 side, float half_width, vec3 paint, int owner) {
    for (float way = -1.0; way < 2.0; way += 2.0) {
        outward = way * side;
        point = middle + half_width * outward;
        color = paint;
        index = owner;
        gl_Position = projection * vec4(point, 1.0);
        EmitVertex();
    }
}

#if BONDS
void main() {
    vec3 from = particles[0].centre, to = particles[1].centre, middle = 0.5 * (from + to);
    float thinnest = min(particles[0].radius, particles[1].radius);
    if (thinnest <= 0.0 || crosses_a_face(particles[0].place, particles[1].place))
        return;
    vec3 side = normalize(cross(to - from, line_of_sight(middle)));
    float half_width = max(0.4 * thinnest, 0.7 * pixel_at(middle.z));
    emit_pair(from, side, half_width, particles[0].color, particles[0].index);
    emit_pair(middle, side, half_width, particles[0].color, particles[0].index);
    emit_pair(to, side, half_width, particles[1].color, particles[1].index);
}
#else
uniform float longest;

void main() {
    float share = length(particles[0].arrow);
    if (particles[0].radius <= 0.0 || share < 0.02)
        return;
    vec3 from = particles[0].centre, along = particles[0].arrow / share;
    vec3 tip = from + along * (particles[0].radius + share * longest);
    float head = min(0.6 * share, 0.3) * longest;
    vec3 side = normalize(cross(along, line_of_sight(from)));
    vec3 paint = mix(particles[0].color, vec3(1.0) - haze_color, 0.3);
    float half_width = max(0.13 * head, 0.5 * pixel_at(from.z));
    emit_pair(from, side, half_width, paint, particles[0].index);
    emit_pair(tip - along * head, side, half_width, paint, particles[0].index);
    emit_pair(tip - along * head, side, 3.0 * half_width, paint, particles[0].index);
    emit_pair(tip, side, 0.0, paint, particles[0].index);
}
#endif
