// The attributes are those of FrameParticle.
layout(location = 0) in vec4 sphere;
layout(location = 1) in float value;
layout(location = 2) in uint tag;

const int crowd = 1, offenders = 2, obstacle = 3;
uniform int role; // otherwise everything
uniform float particle_scale;
uniform float least_pixels;
uniform vec3 stops[9];
uniform int stop_count;
uniform bool by_species;
uniform vec2 color_range;
uniform vec3 offender_color;
uniform vec3 slice_across;
uniform vec2 slice_range;
uniform int hovered;

out PARTICLE result;

vec3 own_color() {
    if (by_species)
        return stops[int(value) % stop_count];
    float share = (value - color_range.x) / (color_range.y - color_range.x);
    float place = (isnan(share) ? 0.0 : clamp(share, 0.0, 1.0)) * float(stop_count - 1);
    int stop = min(int(place), stop_count - 2);
    return mix(stops[stop], stops[stop + 1], place - float(stop));
}

void main() {
    result.place = sphere.xyz;
    result.centre = (view * vec4(sphere.xyz, 1.0)).xyz;
    result.index = role == obstacle ? -1 : gl_VertexID;
    result.arrow = mat3(view) * vec3(ivec3(uvec3(tag) << uvec3(22, 12, 2)) >> 22) / 511.0;
    // However small a particle is, it stays visible.
    result.radius = max(sphere.w * particle_scale, least_pixels * pixel_at(result.centre.z));
    float layer = dot(sphere.xyz, slice_across);
    bool is_cut = role < offenders && (layer < slice_range.x || layer > slice_range.y);
    if (is_cut || (tag >> 31 != 0u) != (role == offenders))
        result.radius = 0.0;

    vec3 color = own_color();
    if (role == crowd)
        color = mix(mix(haze_color, vec3(0.5, 0.54, 0.62), 0.45), color, 0.12);
    color = role == offenders ? offender_color : role == obstacle ? vec3(0.55, 0.58, 0.64) : color;
    result.color = role != obstacle && gl_VertexID == hovered ? mix(color, vec3(1.0), 0.6) : color;
}
