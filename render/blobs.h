#pragma once

#include "render/pass.h"
#include "render/splats.h"

#include <memory>

namespace nanscope {

class ParticleStream;

// Both of these add up a soft spot for each particle.

/// Particles as sources of light, which hide nothing.
class Glow {
public:
    /// From so many on, their light is added up by a compute shader, where there are such.
    static inline std::size_t fewest_splats = 50'000;

    void draw(const ParticleStream& particles, RenderTarget& canvas, const Pass& pass);

private:
    /// Data-centre cards rasterise a million spots in about ten times the time.
    struct Splatting {
        Shader adding = Shader({"particle.glsl", "glow.glsl", "splat.glsl", "glow.comp"}, "", 430);
        Shader exposure = Shader({"screen.vert", "glow.glsl", "exposure.frag"}, "#define FROM_COUNTS 1", 430);
        StorageBuffer counts;
    };

    bool can_splat(std::size_t count, glm::ivec2 size);
    /// Each of these adds up the light, and returns the shader that shows it.
    const Shader& splat(const ParticleStream& particles, const Pass& pass);
    const Shader& rasterise(const ParticleStream& particles, const Pass& pass);

    std::unique_ptr<Splatting> splatting_;
    bool tried_splatting_ = false;
    Shader spots_ =
        Shader({"particle.glsl", "glow.glsl", "blob.vert", "glow.glsl", "blob.frag"}, "#define IS_SHADOW 0");
    Shader exposure_ = Shader({"screen.vert", "exposure.frag"}, "#define FROM_COUNTS 0");
    GlObject layout_{GlObject::Type::VertexArray};
    Surface light_{Surface::Format::Light};
    RenderTarget to_light_{{&light_}};
};

/// The floor of the box, with the particles' shadows on it. It is drawn before all that stands on it.
class Floor {
public:
    void draw(const ParticleStream& particles, RenderTarget& canvas, const Pass& pass);

private:
    Shader spots_ =
        Shader({"particle.glsl", "glow.glsl", "blob.vert", "glow.glsl", "blob.frag"}, "#define IS_SHADOW 1");
    Shader floor_{"floor.vert", "floor.frag"};
    GlObject layout_{GlObject::Type::VertexArray};
    Surface shadows_{Surface::Format::Light};
    RenderTarget to_shadows_{{&shadows_}};
};

} // namespace nanscope
