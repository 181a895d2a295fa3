#pragma once

#include "render/gl_objects.h"

#include <functional>

namespace nanscope {

class ParticleStream;

/// Draws many small spheres with a compute shader. Rasterising them takes far longer, most of all on data-centre cards.
class Splats {
public:
    /// Whether the current context can, for so many particles and pixels.
    static bool is_possible(std::size_t count, glm::ivec2 size);
    Splats();

    /// `prepare` makes a shader the current one, with its uniforms.
    void draw(const ParticleStream& particles, glm::ivec2 size, const std::function<void(const Shader&)>& prepare);
    /// Draws the particles that were left out as points, with the current shader and vertex array.
    void draw_the_rest() const;

private:
    bool has_wide_atomics_;
    Shader finding_, shading_;
    GlObject nearest_{GlObject::Type::Buffer}, left_{GlObject::Type::Buffer};
    std::size_t nearest_bytes_ = 0, left_bytes_ = 0;
};

} // namespace nanscope
