#pragma once

#include "render/gl_objects.h"
#include "render/view.h"

namespace nanscope {

/// A view on its way to a canvas.
struct Pass {
    const View& view;
    glm::ivec2 size;
    int samples; ///< along each side of a pixel of the picture

    double aspect() const { return static_cast<double>(size.x) / size.y; }
    /// A length of the scene, in view units.
    float scaled(double length) const { return static_cast<float>(length / view.box.longest_edge()); }
    /// Makes a shader the current one, with the uniforms of common.glsl.
    void use(const Shader& shader) const;
};

} // namespace nanscope
