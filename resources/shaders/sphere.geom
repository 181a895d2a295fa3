// Covers each sphere with a square that faces the eye and touches its nearest point.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

in PARTICLE particles[];
out vec3 ray;
flat out vec4 sphere;
flat out vec3 color;
flat out int index;

void main() {
    vec3 centre = particles[0].centre;
    float radius = particles[0].radius;
    float away = length(centre);
    if (radius <= 0.0 || (!orthographic && away <= 1.05 * radius))
        return;
    vec3 forward = line_of_sight(centre);
    float half_side = orthographic ? radius : radius * sqrt((away - radius) / (away + radius));
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0))) * half_side;
    vec3 up = cross(right, forward);
    for (int corner = 0; corner < 4; ++corner) {
        ray = centre - forward * radius + (corner % 2 == 0 ? -right : right) + (corner < 2 ? -up : up);
        sphere = vec4(centre, radius);
        color = particles[0].color;
        index = particles[0].index;
        gl_Position = projection * vec4(ray, 1.0);
        EmitVertex();
    }
}
