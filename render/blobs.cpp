#include "render/blobs.h"

#include "render/particle_shading.h"
#include "render/particle_stream.h"
#include "sim/base/errors.h"

#include <epoxy/gl.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nanscope {

namespace {

constexpr int shadow_map_side = 256;
/// A shadow is soft, so a sample of so many particles will do. OpenGL promises strides of 2048 bytes.
constexpr std::size_t most_shadows = 60'000, widest_stride = 85;

/// Into the bound canvas, which is cleared first.
void add_up_spots(std::size_t count) {
    const glm::vec4 nothing(0);
    glClearBufferfv(GL_COLOR, 0, &nothing.x);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(count));
    glDisable(GL_PROGRAM_POINT_SIZE);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void finish_blending() {
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void prepare_light(const Shader& shader, const ParticleStream& particles, const Pass& pass) {
    prepare_particles(shader, particles.gl_buffer(), pass, Role::Everything);
    // More stars are fainter, though not so much that their sum stays the same.
    shader.set("strength",
               static_cast<float>(std::min(2.5, 250 * std::pow(static_cast<double>(particles.count()), -0.62))));
    shader.set("pixels", static_cast<float>(pass.samples));
}

} // namespace

bool Glow::can_splat(std::size_t count, glm::ivec2 size) {
    // A pixel's counts take twice the room of its nearest sphere.
    if (count < fewest_splats || !Splats::is_possible(count, {2 * size.x, size.y}))
        return false;
    if (!std::exchange(tried_splatting_, true))
        try {
            splatting_ = std::make_unique<Splatting>();
        } catch (const MachineError& error) {
            spdlog::warn("many stars will be drawn slowly, as {}", error.what());
        }
    return splatting_ != nullptr;
}

const Shader& Glow::splat(const ParticleStream& particles, const Pass& pass) {
    auto& [adding, exposure, counts] = *splatting_;
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, particles.gl_buffer());
    counts.bind(1, 4 * sizeof(GLuint) * static_cast<std::size_t>(pass.size.x) * static_cast<std::size_t>(pass.size.y));
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    prepare_light(adding, particles, pass);
    adding.set("canvas", glm::vec2(pass.size));
    dispatch_for_each(adding, particles.count());
    return exposure;
}

const Shader& Glow::rasterise(const ParticleStream& particles, const Pass& pass) {
    to_light_.bind(pass.size);
    prepare_light(spots_, particles, pass);
    add_up_spots(particles.count());
    glBindTexture(GL_TEXTURE_2D, light_.id());
    return exposure_;
}

void Glow::draw(const ParticleStream& particles, RenderTarget& canvas, const Pass& pass) {
    glBindVertexArray(layout_.id());
    const Shader& exposure =
        can_splat(particles.count(), pass.size) ? splat(particles, pass) : rasterise(particles, pass);
    canvas.bind(pass.size);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    exposure.use();
    exposure.set("canvas", glm::vec2(pass.size));
    exposure.set("on_dark", int{pass.view.background == Background::Dark});
    for (const GLuint attribute : {0U, 1U, 2U})
        glDisableVertexAttribArray(attribute);
    cover_canvas();
    finish_blending();
}

void Floor::draw(const ParticleStream& particles, RenderTarget& canvas, const Pass& pass) {
    const glm::vec3 half_box = pass.view.box.size() / pass.view.box.longest_edge() / 2.0;
    // An odd stride meets all sites of a lattice's cell.
    const std::size_t stride = std::min(particles.count() / most_shadows | 1, widest_stride);
    to_shadows_.bind(glm::ivec2(shadow_map_side));
    glBindVertexArray(layout_.id());
    prepare_particles(spots_, particles.gl_buffer(), pass, Role::Everything, stride);
    spots_.set("strength", static_cast<float>(stride));
    spots_.set("pixels", static_cast<float>(shadow_map_side));
    spots_.set("half_box", half_box);
    add_up_spots(particles.count() / stride);

    canvas.bind(pass.size);
    glBindTexture(GL_TEXTURE_2D, shadows_.id());
    pass.use(floor_);
    floor_.set("half_box", half_box);
    floor_.set("on_dark", int{pass.view.background == Background::Dark});
    for (const GLuint attribute : {0U, 1U, 2U})
        glDisableVertexAttribArray(attribute);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    finish_blending();
}

} // namespace nanscope
