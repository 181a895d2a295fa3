// The attributes are those of FrameParticle.
layout(location = 0) in vec4 sphere;
layout(location = 1) in float value;
layout(location = 2) in uint tag;

out PARTICLE result;

void main() {
    result.place = sphere.xyz;
    result.centre = (view * vec4(sphere.xyz, 1.0)).xyz;
    result.index = role == obstacle ? -1 : gl_VertexID;
    result.arrow = mat3(view) * vec3(ivec3(uvec3(tag) << uvec3(22, 12, 2)) >> 22) / 511.0;
    result.radius = shown_radius(sphere, result.centre, tag);
    result.color = shown_color(value, gl_VertexID);
}
