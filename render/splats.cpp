#include "render/splats.h"

#include "render/particle_stream.h"

#include <epoxy/gl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace nanscope {

namespace {

// As in splat.comp and glow.comp.
constexpr std::size_t splats_per_group = 128;
constexpr std::array<GLuint, 5> nothing_left{0, 1, 5, 0, 0};

std::size_t bytes_of_pixels(glm::ivec2 size) {
    return 2 * sizeof(GLuint) * static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y);
}

} // namespace

bool StorageBuffer::bind(unsigned binding, std::size_t bytes) {
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer_.id());
    const bool is_new = std::exchange(bytes_, bytes) != bytes;
    if (is_new)
        glBufferData(GL_SHADER_STORAGE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer_.id());
    return is_new;
}

void dispatch_for_each(const Shader& shader, std::size_t particles) {
    shader.set("count", static_cast<int>(particles));
    const auto groups = static_cast<GLuint>(std::bit_ceil((particles + splats_per_group - 1) / splats_per_group));
    const GLuint across = std::min(groups, 1U << 15);
    glDispatchCompute(across, groups / across, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

bool Splats::is_possible(std::size_t count, glm::ivec2 size) {
    GLint64 largest = 0;
    if (epoxy_gl_version() >= 43)
        glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &largest);
    return std::cmp_less_equal(std::max(count * sizeof(FrameParticle), bytes_of_pixels(size)), largest);
}

Splats::Splats()
    : has_wide_atomics_(epoxy_has_gl_extension("GL_NV_shader_atomic_int64") &&
                        epoxy_has_gl_extension("GL_ARB_gpu_shader_int64")),
      finding_({"particle.glsl", "sphere.glsl", "splat.glsl", "splat.comp"},
               has_wide_atomics_ ? "#extension GL_ARB_gpu_shader_int64 : require\n"
                                   "#extension GL_NV_shader_atomic_int64 : require\n#define WIDE_ATOMICS 1"
                                 : "#define WIDE_ATOMICS 0",
               430),
      shading_({"screen.vert", "particle.glsl", "sphere.glsl", "splat.glsl", "splat.frag"}, "", 430) {}

void Splats::draw(const ParticleStream& particles, glm::ivec2 size, const std::function<void(const Shader&)>& prepare) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, particles.gl_buffer());
    nearest_.bind(1, bytes_of_pixels(size));
    const GLuint nothing = ~GLuint{0};
    glClearBufferData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &nothing);
    // Only the count changes, and clearing it needs no transfer from the host.
    if (left_.bind(2, sizeof nothing_left + particles.count() * sizeof(GLuint)))
        glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof nothing_left, nothing_left.data());
    glClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32UI, 0, sizeof(GLuint), GL_RED_INTEGER, GL_UNSIGNED_INT,
                         nullptr);

    prepare(finding_);
    finding_.set("canvas", glm::vec2(size));
    for (int finds_indices = has_wide_atomics_ ? 1 : 0; finds_indices < 2; ++finds_indices) {
        finding_.set("finds_indices", finds_indices);
        dispatch_for_each(finding_, particles.count());
    }

    prepare(shading_);
    shading_.set("canvas", glm::vec2(size));
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void Splats::draw_the_rest() const {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, left_.id());
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, left_.id());
    glDrawElementsIndirect(GL_POINTS, GL_UNSIGNED_INT, nullptr);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, 0);
}

} // namespace nanscope
