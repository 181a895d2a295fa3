in vec2 place;

void main() {
    pixel = vec4(haze_color * (1.15 - 0.3 * dot(place, place)), 1.0);
}
