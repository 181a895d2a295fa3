#include "render/picking.h"

#include "render/particle_stream.h"
#include "sim/core/frame.h"

#include <epoxy/gl.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

std::optional<std::size_t> pick(const ParticleStream& particles, const View& view, glm::vec2 point, double aspect,
                                float least_size) {
    std::vector<FrameParticle> frame(particles.count());
    glBindBuffer(GL_ARRAY_BUFFER, particles.gl_buffer());
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(frame.size() * sizeof(FrameParticle)), frame.data());

    const glm::mat4 to_eye = view.camera.view(view.box, aspect);
    const auto half_view = static_cast<float>(std::tan(Camera::field_of_view / 2));
    const glm::vec3 ray =
        glm::normalize(glm::vec3(point.x * half_view * static_cast<float>(aspect), point.y * half_view, -1));
    std::optional<std::size_t> nearest;
    float least = INFINITY;
    for (const FrameParticle& particle : frame) {
        const glm::vec3 centre(to_eye * glm::vec4(particle.x, particle.y, particle.z, 1));
        const float along = glm::dot(centre, ray);
        const float radius = std::max(particle.radius, along * half_view * least_size);
        const float miss = glm::distance(centre, along * ray);
        if (const float entry = along - std::sqrt(radius * radius - miss * miss);
            along > 0 && miss <= radius && entry < least) {
            least = entry;
            nearest = particle.tag & ~FrameParticle::offender_bit;
        }
    }
    return nearest;
}

} // namespace nanscope
