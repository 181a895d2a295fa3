#include "render/pass.h"

#include <glm/geometric.hpp>

namespace nanscope {

void Pass::use(const Shader& shader) const {
    const Camera& camera = view.camera;
    const double depth = camera.project(Vec3(0), view.box, aspect()).depth;
    const double reach = glm::length(view.box.size() / view.box.longest_edge()) / 2;
    const bool dark = view.background == Background::Dark;
    shader.use();
    shader.set("view", camera.view(view.box, aspect()));
    shader.set("projection", camera.projection(view.box, aspect()));
    shader.set("orthographic", int{camera.orthographic});
    shader.set("unit_pixel", static_cast<float>(2 * camera.half_height_at(1, view.box, aspect()) * samples / size.y));
    shader.set("haze_color", dark ? glm::vec3(0.075F, 0.09F, 0.125F) : glm::vec3(1));
    shader.set("haze", view.box.flat ? 0.0F : dark ? 0.42F : 0.2F);
    shader.set("haze_range", glm::vec2(depth - 0.5 * reach, depth + reach));
    shader.set("period", glm::vec3(view.box.period() / view.box.longest_edge()));
}

} // namespace nanscope
