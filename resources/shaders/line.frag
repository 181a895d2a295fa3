#version 330 core
in float opacity;
out vec4 pixel;

void main() {
    pixel = vec4(0.62, 0.70, 0.82, opacity);
}
