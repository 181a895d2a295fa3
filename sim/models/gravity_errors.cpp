#include "sim/models/gravity_errors.h"

#include "sim/base/parallel.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace nanscope {

GravityErrors gravity_errors(const Particles& particles, double g, double softening, std::size_t samples) {
    const std::size_t stride = 1 + particles.size() / samples;
    std::vector<double> errors((particles.size() + stride - 1) / stride);
    for_each_in_parallel(errors.size(), [&](std::size_t sample) {
        const std::size_t i = sample * stride;
        Vec3 exact(0);
        for (std::size_t j = 0; j < particles.size(); ++j) {
            const Vec3 apart = particles.positions[j] - particles.positions[i];
            const double softened = glm::dot(apart, apart) + softening * softening;
            if (j != i)
                exact += particles.masses[j] / (softened * std::sqrt(softened)) * apart;
        }
        exact *= g * particles.masses[i];
        const double error = glm::distance(exact, particles.forces[i]) / glm::length(exact);
        errors[sample] = std::isnan(error) ? HUGE_VAL : error;
    });
    std::ranges::sort(errors);
    return {errors.at(errors.size() / 2), errors.at(errors.size() * 99 / 100)};
}

} // namespace nanscope
