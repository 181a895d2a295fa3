#version 330 core
uniform vec3 haze_color;
in vec2 place;
out vec4 pixel;

void main() {
    pixel = vec4(haze_color * (1.15 - 0.3 * dot(place, place)), 1.0);
}
