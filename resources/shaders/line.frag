in vec4 color;

void main() {
    pixel = color;
}
