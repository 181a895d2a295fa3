#pragma once

#include "render/camera.h"
#include "render/coloring.h"
#include "render/gl_objects.h"

#include <vector>

namespace nanscope {

class ParticleStream;

/// How the particles are looked at.
struct View {
    Box box;
    Camera camera;
    Coloring coloring;
    bool highlights_offenders = false; ///< and dims all others
};

/// Draws with the current OpenGL 3.3 context, whoever made it.
class Renderer {
public:
    /// Draws into a framebuffer. `smooth` takes four samples a pixel.
    void draw(const ParticleStream& particles, const View& view, unsigned framebuffer, int width, int height,
              bool smooth);

    /// A smooth picture as RGBA bytes, bottom row first.
    std::vector<std::uint8_t> capture(const ParticleStream& particles, const View& view, int width, int height);

private:
    struct Pass {
        const View& view;
        double aspect;
        int height;
        int samples; ///< along each side of a pixel
    };

    void draw_background();
    void draw_box(const Pass& pass);
    void prepare_spheres(const ParticleStream& particles, const Pass& pass);

    Shader background_{"background.vert", "background.frag"};
    Shader lines_{"line.vert", "line.frag"};
    Shader spheres_{"sphere.vert", "sphere.geom", "sphere.frag"};
    GlObject line_buffer_{GlObject::Type::Buffer};
    GlObject empty_layout_{GlObject::Type::VertexArray};
    GlObject line_layout_{GlObject::Type::VertexArray};
    GlObject sphere_layout_{GlObject::Type::VertexArray};
    RenderTarget canvas_;
};

} // namespace nanscope
