layout(location = 0) in vec3 point;
layout(location = 1) in vec4 ink;
out vec4 color;

void main() {
    color = vec4(ink.rgb * ink.a, ink.a);
    gl_Position = projection * view * vec4(point, 1.0);
}
