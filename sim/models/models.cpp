#include "sim/models/models.h"

#include "sim/core/setup.h"

#include <fmt/core.h>

#include <cmath>

namespace nanscope {
namespace {

Value default_radius(const Scene& scene) {
    const PairModel* model = pair_model_of(scene);
    const double sigma = model ? scene.number(model->section.key + ".sigma") : NAN;
    return std::isfinite(sigma) ? sigma / 2 : 0.1;
}

std::vector<Section> all_sections() {
    std::vector<Section> sections;
    for (Section& section : general_sections()) {
        if (section.key == "kernel")
            for (const PairModel& model : pair_models())
                sections.push_back(model.section);
        for (Parameter& parameter : section.parameters)
            if (parameter.key == "particles.#.radius")
                parameter.derived_fallback = default_radius;
        sections.push_back(std::move(section));
    }
    return sections;
}

} // namespace

const Schema& scene_schema() {
    static const Schema schema(all_sections());
    return schema;
}

const std::vector<PairModel>& pair_models() {
    static const std::vector<PairModel> models{lennard_jones()};
    return models;
}

const PairModel* pair_model_of(const Scene& scene) {
    for (const PairModel& model : pair_models())
        if (scene.has_table(model.section.key))
            return &model;
    return nullptr;
}

void check_models(const Scene& scene, const Box& box) {
    const PairModel* model = pair_model_of(scene);
    if (scene.group_count() == 0 && uses_builtin_integrator(scene))
        throw InputError("kernel.integrate needs particles to move", scene.origin("kernel.integrate"));
    if (!model)
        return;
    if (!uses_builtin_integrator(scene))
        throw InputError(fmt::format("[{}] cannot act, as the kernels do the whole step; with kernel.integrate = true "
                                     "their forces are added to it",
                                     model->section.key),
                         scene.origin(model->section.key));
    const double cutoff = scene.number(model->cutoff_key());
    for (int axis = 0; axis < 3; ++axis)
        if (box.is(axis, Boundary::Periodic) && cutoff > box.size()[axis] / 2 * (1 + 1e-12))
            throw InputError(fmt::format("{} is {}, more than half of the periodic box, whose {} edge is {:.6g}: "
                                         "a particle would meet two images of another",
                                         model->cutoff_key(), cutoff, "xyz"[axis], box.size()[axis]),
                             scene.origin(model->cutoff_key()));
}

double speed_limit(const Scene& scene, const Box& box) {
    if (const std::optional<double> stated = as_number(scene.find("watch.max_speed").value()))
        return *stated;
    if (scene.text("watch.max_speed") == "off")
        return HUGE_VAL;
    const PairModel* model = pair_model_of(scene);
    const double resolution = model ? scene.number(model->cutoff_key()) : box.shortest_edge() / 4;
    return resolution / scene.number("dt");
}

} // namespace nanscope
