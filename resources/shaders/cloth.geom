// A sheet's triangles, with normals from the neighbouring nodes.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

uniform samplerBuffer frame; // six floats a particle
uniform ivec3 sheet;         // the first index, the count and the side

in PARTICLE particles[];
out vec3 point;
out vec3 facing;
out vec3 color;
out vec2 weave;
flat out int index;

vec3 node_at(ivec2 cell) {
    cell = clamp(cell, 0, sheet.z - 1);
    int first = 6 * (sheet.x + min(cell.y * sheet.z + cell.x, sheet.y - 1));
    return vec3(texelFetch(frame, first).x, texelFetch(frame, first + 1).x, texelFetch(frame, first + 2).x);
}

void main() {
    for (int corner = 0; corner < 3; ++corner)
        if (particles[corner].radius <= 0.0 || crosses_a_face(particles[corner].place, particles[0].place))
            return;
    for (int corner = 0; corner < 3; ++corner) {
        int node = particles[corner].index - sheet.x;
        ivec2 cell = ivec2(node % sheet.z, node / sheet.z);
        vec3 along = node_at(cell + ivec2(1, 0)) - node_at(cell - ivec2(1, 0));
        vec3 across = node_at(cell + ivec2(0, 1)) - node_at(cell - ivec2(0, 1));
        facing = mat3(view) * normalize(cross(across, along));
        point = particles[corner].centre;
        color = particles[corner].color;
        weave = vec2(cell) / float(sheet.z - 1);
        index = particles[corner].index;
        gl_Position = projection * vec4(point, 1.0);
        EmitVertex();
    }
}
