in vec3 point;
in vec3 facing;
in vec3 color;
in vec2 weave;
flat in int index;

void main() {
    vec3 sight = line_of_sight(point);
    // Gingham stripes show how the cloth stretches and folds.
    vec2 stripes = smoothstep(-0.15, 0.15, sin(weave * 3.14159 * 21.0));
    vec3 dyed = mix(color, vec3(1.0), 0.14 * (stripes.x + stripes.y));
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    draw_solid(lit(dyed, normal, sight, 0.06), -point.z, index);
}
