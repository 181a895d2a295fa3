#include "render/renderer.h"

#include "render/particle_stream.h"
#include "sim/core/frame.h"

#include <epoxy/gl.h>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

namespace nanscope {
namespace {

constexpr glm::vec3 haze_color{0.075F, 0.09F, 0.125F};

enum SpherePass { everything, dimmed_crowd, offenders };

/// Pairs of ends, with the opacity in w. Walls are drawn stronger than periodic or open faces.
std::vector<glm::vec4> box_lines(const Box& box) {
    const glm::vec3 half = box.size() / box.longest_edge() / 2.0;
    std::vector<glm::vec4> ends;
    const auto line_along = [&](int axis, glm::vec3 through, float opacity) {
        for (const float side : {-1.0F, 1.0F}) {
            through[axis] = side * half[axis];
            ends.emplace_back(through, opacity);
        }
    };
    for (int axis = 0; axis < 3; ++axis)
        for (int edge = 0; edge < 4; ++edge) {
            glm::vec3 corner = half;
            corner[(axis + 1) % 3] *= edge & 1 ? 1 : -1;
            corner[(axis + 2) % 3] *= edge & 2 ? 1 : -1;
            line_along(axis, corner, box.has(Boundary::Wall) ? 0.7F : 0.35F);
        }
    if (box.is(1, Boundary::Wall))
        for (const int across : {0, 2}) {
            const int tiles = static_cast<int>(std::lround(24 * half[across]));
            for (int line = 1; line < tiles; ++line) {
                glm::vec3 through = -half;
                through[across] += 2 * half[across] * static_cast<float>(line) / static_cast<float>(tiles);
                line_along(2 - across, through, 0.13F);
            }
        }
    return ends;
}

const void* at_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes); // NOLINT(performance-no-int-to-ptr): OpenGL's way to pass an offset
}

} // namespace

void Renderer::draw_background() {
    glDisable(GL_DEPTH_TEST);
    background_.use();
    background_.set("haze_color", haze_color);
    glBindVertexArray(empty_layout_.id());
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);
}

void Renderer::draw_box(const Pass& pass) {
    const View& view = pass.view;
    const std::vector<glm::vec4> ends = box_lines(view.box);
    lines_.use();
    lines_.set("view_projection",
               view.camera.projection(view.box, pass.aspect) * view.camera.view(view.box, pass.aspect));
    glBindVertexArray(line_layout_.id());
    glBindBuffer(GL_ARRAY_BUFFER, line_buffer_.id());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(ends.size() * sizeof(glm::vec4)), ends.data(),
                 GL_STREAM_DRAW);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glLineWidth(std::max(static_cast<float>(pass.samples), static_cast<float>(pass.height) / 900));
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(ends.size()));
    glDisable(GL_BLEND);
}

void Renderer::prepare_spheres(const ParticleStream& particles, const Pass& pass) {
    const View& view = pass.view;
    glBindVertexArray(sphere_layout_.id());
    glBindBuffer(GL_ARRAY_BUFFER, particles.gl_buffer());
    for (const GLuint attribute : {0U, 1U, 2U})
        glEnableVertexAttribArray(attribute);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(FrameParticle), nullptr);
    glVertexAttribPointer(1, 1, GL_FLOAT, GL_FALSE, sizeof(FrameParticle), at_offset(offsetof(FrameParticle, value)));
    glVertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(FrameParticle), at_offset(offsetof(FrameParticle, tag)));

    const bool by_index = view.coloring.by == Coloring::By::Index;
    const double top =
        by_index ? std::max(1.0, static_cast<double>(particles.count()) - 1) : view.coloring.speed_range();
    const double depth = view.camera.project(Vec3(0), view.box, pass.aspect).depth;
    const double reach = glm::length(view.box.size() / view.box.longest_edge()) / 2;
    spheres_.use();
    spheres_.set("view", view.camera.view(view.box, pass.aspect));
    spheres_.set("projection", view.camera.projection(view.box, pass.aspect));
    spheres_.set("pixel_angle",
                 static_cast<float>(2 * std::tan(Camera::field_of_view / 2) * pass.samples / pass.height));
    spheres_.set("color_stops", color_stops);
    spheres_.set("color_scale", static_cast<float>(1 / top));
    spheres_.set("color_by_index", int{by_index});
    spheres_.set("offender_color", offender_color);
    spheres_.set("haze_color", haze_color);
    spheres_.set("haze_range", glm::vec2(depth - 0.6 * reach, depth + reach));
}

void Renderer::draw(const ParticleStream& particles, const View& view, unsigned framebuffer, int width, int height,
                    bool smooth) {
    constexpr int widest_smooth = 4096;
    const int samples = smooth && std::max(width, height) <= widest_smooth ? 2 : 1;
    const Pass pass{view, static_cast<double>(width) / height, height * samples, samples};
    canvas_.bind(width * samples, height * samples);
    // A painter that shares the context leaves its own settings behind.
    for (const GLenum setting : std::initializer_list<GLenum>{GL_BLEND, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_CULL_FACE})
        glDisable(setting);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_LESS);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_background();

    const auto draw_spheres = [&](SpherePass which) {
        const bool offending = which == offenders;
        spheres_.set("pass", which);
        spheres_.set("least_pixels", offending ? 4.0F : particles.count() < 1000 ? 2.5F : 0.9F);
        spheres_.set("haze", offending ? 0.0F : 0.55F);
        spheres_.set("glow", offending ? 0.3F : 0.0F);
        glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(particles.count()));
    };
    prepare_spheres(particles, pass);
    draw_spheres(view.highlights_offenders ? dimmed_crowd : everything);
    draw_box(pass);
    if (view.highlights_offenders) {
        glClear(GL_DEPTH_BUFFER_BIT); // nothing hides an offender but another
        prepare_spheres(particles, pass);
        draw_spheres(offenders);
    }

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, width * samples, height * samples, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      samples == 1 ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}

std::vector<std::uint8_t> Renderer::capture(const ParticleStream& particles, const View& view, int width, int height) {
    RenderTarget picture;
    picture.bind(width, height);
    draw(particles, view, picture.id(), width, height, true);
    std::vector<std::uint8_t> pixels(std::size_t{4} * static_cast<std::size_t>(width) *
                                     static_cast<std::size_t>(height));
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    return pixels;
}

} // namespace nanscope
