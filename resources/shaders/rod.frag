in vec3 point;
in vec3 outward;
flat in vec3 color;
flat in int index;

void main() {
    vec3 sight = line_of_sight(point);
    vec3 normal = outward - sqrt(max(1.0 - dot(outward, outward), 0.0)) * sight;
    draw_solid(mix(lit(color, normal, sight, 0.2), color, 0.25), -point.z, index);
}
