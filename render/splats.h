#pragma once

#include "render/gl_objects.h"

#include <functional>

namespace nanscope {

class ParticleStream;

/// A buffer that compute shaders write.
class StorageBuffer {
public:
    /// Binds it, also as GL_SHADER_STORAGE_BUFFER. True if it has another size than before, and so no content.
    bool bind(unsigned binding, std::size_t bytes);
    unsigned id() const { return buffer_.id(); }

private:
    GlObject buffer_{GlObject::Type::Buffer};
    std::size_t bytes_ = 0;
};

/// Runs the current compute shader with a work-item for each particle, in a number of groups that is a power of 2. It
/// sets the shader's `count`.
void dispatch_for_each(const Shader& shader, std::size_t particles);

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
    StorageBuffer nearest_, left_;
};

} // namespace nanscope
