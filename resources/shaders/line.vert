#version 330 core
layout(location = 0) in vec4 point; // w is the opacity

uniform mat4 view_projection;
out float opacity;

void main() {
    opacity = point.w;
    gl_Position = view_projection * vec4(point.xyz, 1.0);
}
