#include "sim/core/color_field.h"
#include "sim/core/schema.h"

namespace nanscope {

Section view_section() {
    using namespace std::string_literals;
    Texts fields;
    for (const ColorField& field : color_fields)
        fields.emplace_back(field.name);
    return {.key = "view",
            .title = "View",
            .parameters = {
                {.key = "view.color_by",
                 .kind = Kind::Text,
                 .fallback = "speed"s,
                 .choices = fields,
                 .effect = Effect::ViewOnly,
                 .label = "Colour by",
                 .help = "What the particles' colours show."},
                {.key = "view.plot",
                 .kind = Kind::Text,
                 .fallback = "energy"s,
                 .choices = {"energy", "temperature", "pressure", "momentum", "displacement", "speeds", "rdf"},
                 .effect = Effect::ViewOnly,
                 .help = "What the window's third plot opens with."},
                {.key = "view.pace",
                 .fallback = "max"s,
                 .range = positive,
                 .choices = {"max"},
                 .effect = Effect::ViewOnly,
                 .label = "Pace",
                 .slider = SliderRange{1, 1e5, true},
                 .unit = "steps/s",
                 .help = "The most steps that the window takes in a second."},
                {.key = "view.yaw",
                 .fallback = 28.0,
                 .effect = Effect::ViewOnly,
                 .unit = "degrees",
                 .help = "The camera's turn about the y axis."},
                {.key = "view.pitch",
                 .fallback = 18.0,
                 .range = {-90, 90},
                 .effect = Effect::ViewOnly,
                 .unit = "degrees",
                 .help = "How far the camera looks down."},
                {.key = "view.zoom",
                 .fallback = 1.0,
                 .range = {1e-6, 1e6},
                 .effect = Effect::ViewOnly,
                 .help = "Magnification; at 1 the box fills the picture."},
            }};
}

} // namespace nanscope
