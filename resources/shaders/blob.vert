// A particle as a soft spot: of light as the eye sees it, or of shadow as it falls on the floor.
layout(location = 0) in vec4 sphere;
layout(location = 1) in float value;
layout(location = 2) in uint tag;

uniform float strength;
uniform float pixels; // for light, those of the canvas in one of the picture; for shadow, along the floor's map
uniform vec3 half_box;
out vec4 ink;

void main() {
    vec3 centre = (view * vec4(sphere.xyz, 1.0)).xyz;
    float radius = shown_radius(sphere, centre, tag);
#if IS_SHADOW
    // The light leans a little, and a shadow softens as its particle rises.
    float height = max(sphere.y + half_box.y, 0.0);
    vec2 foot = sphere.xz + height * vec2(0.22, -0.16);
    float reach = 1.7 * radius + 0.025 * height;
    float wanted = pixels * reach / max(half_box.x, half_box.z);
    gl_Position = vec4(foot / max(half_box.x, half_box.z), 0.0, 1.0);
    ink = vec4(strength * 3.0 * radius * radius / (reach * reach));
#else
    float wanted = pixels * glow_width * radius / pixel_at(centre.z);
    gl_Position = projection * vec4(centre, 1.0);
    vec3 color = shown_color(value, gl_VertexID);
    ink = strength * vec4(color * color, 1.0);
#endif
    gl_PointSize = spot_size(wanted);
    ink *= spot_share(wanted);
    if (radius <= 0.0)
        gl_Position = vec4(2.0, 2.0, 2.0, 1.0);
}
