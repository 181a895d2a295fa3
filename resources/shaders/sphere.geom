#version 330 core
// Covers each sphere with a square that faces the eye and touches its nearest point.
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;

uniform mat4 projection;

in Sphere {
    vec3 centre;
    float radius;
    vec3 color;
} spheres[];

out vec3 ray;
flat out vec4 sphere;
flat out vec3 color;

void main() {
    vec3 centre = spheres[0].centre;
    float radius = spheres[0].radius;
    float away = length(centre);
    if (radius <= 0.0 || away <= 1.05 * radius)
        return;
    vec3 forward = centre / away;
    float half_side = radius * sqrt((away - radius) / (away + radius));
    vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0))) * half_side;
    vec3 up = cross(right, forward);
    for (int corner = 0; corner < 4; ++corner) {
        ray = centre - forward * radius + (corner % 2 == 0 ? -right : right) + (corner < 2 ? -up : up);
        sphere = vec4(centre, radius);
        color = spheres[0].color;
        gl_Position = projection * vec4(ray, 1.0);
        EmitVertex();
    }
}
