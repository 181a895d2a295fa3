#include "app/control/inspection.h"

#include "sim/models/models.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// All within a pair force's cutoff, or else the nearest few.
std::vector<Neighbour> neighbours_of(const Engine& engine, std::size_t index) {
    const Particles particles = engine.particles();
    const PairModel* model = pair_model_of(engine.scene());
    const double reach = model ? engine.scene().number(model->cutoff_key()) : HUGE_VAL;
    const auto separation = [&](std::size_t other) {
        return engine.box().nearest_image(particles.positions[index] - particles.positions[other]);
    };
    std::vector<std::pair<double, std::size_t>> near;
    for (std::size_t other = 0; other < particles.size(); ++other)
        if (const double distance = glm::length(separation(other)); other != index && distance < reach)
            near.emplace_back(distance, other);
    const auto shown = std::min<std::ptrdiff_t>(std::ssize(near), model ? 200 : 12);
    std::ranges::partial_sort(near, near.begin() + shown);

    std::vector<Neighbour> found;
    for (const auto& [distance, other] : std::span(near).first(static_cast<std::size_t>(shown))) {
        found.push_back({particles.ids[other], distance});
        if (model)
            found.back().force =
                separation(other) * static_cast<double>(model->reference(engine.scene())(distance).force_over_distance);
    }
    return found;
}

} // namespace

Inspection inspect(const Timeline& timeline, std::size_t index, bool thoroughly) {
    const Engine& engine = timeline.engine();
    Inspection found{engine.ids()[index], engine.precision(), timeline.trail()};
    if (!thoroughly)
        return found;
    found.neighbours = neighbours_of(engine, index);
    for (const std::string& name : engine.kernel_info() ? engine.kernel_info()->buffers : Texts())
        if (Array array = engine.read_buffer(name).value(); array.length() == engine.count()) {
            const auto first = array.bytes.begin() + static_cast<std::ptrdiff_t>(index * array.type.size);
            found.buffers.push_back({name, array.type, {first, first + static_cast<std::ptrdiff_t>(array.type.size)}});
        }
    return found;
}

} // namespace nanscope
