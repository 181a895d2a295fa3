#include "sim/models/models.h"

#include "sim/models/pair_model.h"
#include "sim/models/shared_keys.h"
#include "sim/scene/box_motion.h"
#include "sim/scene/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <vector>

namespace nanscope {

namespace {

ModelTraits traits_of_forces(const Scene& scene) {
    ModelTraits traits;
    for (const Force* model : models_of(scene))
        if (model->describe)
            model->describe(scene, traits);
    return traits;
}

Value default_radius(const Scene& scene, const std::string&) {
    double size = scene.has_table("fluid") ? scene.get(keys::fluid::spacing) : NAN;
    for (const PairModel* model : pair_models_of(scene))
        if (std::isnan(size) && !model->size_key.empty())
            size = scene.number(model->key + '.' + model->size_key);
    return std::isfinite(size) ? size / 2 : 0.1;
}

Value default_mass(const Scene& scene, const std::string&) {
    return scene.has_table("fluid") ? scene.get(keys::fluid::density) *
                                          std::pow(scene.get(keys::fluid::spacing), scene.number(keys::dimensions))
                                    : 1.0;
}

std::vector<Section> all_sections() {
    find_model_traits_with(traits_of_forces);
    std::vector<Section> sections;
    for (Section& section : general_sections()) {
        if (section.key == "kernel")
            std::ranges::transform(all_forces(), std::back_inserter(sections), &Force::section);
        for (Parameter& parameter : section.parameters)
            if (parameter.key == "particles.#.radius" || parameter.key == "particles.#.mass")
                parameter.derived_fallback = parameter.key.ends_with("mass") ? default_mass : default_radius;
        sections.push_back(std::move(section));
    }
    return sections;
}

void check_box_motion(const Scene& scene, const Box& box) {
    for (const std::string key : {keys::box::tilt, keys::box::shake, keys::box::squeeze})
        if (scene.number(key) != 0 && !uses_builtin_integrator(scene))
            throw InputError(key + " cannot act, as the kernels do the whole step", scene.origin(key));
    if (scene.get(keys::box::squeeze) != 0 && !box.is(1, Boundary::Wall))
        throw InputError("box.squeeze lowers the top wall, but this box has no walls along y",
                         scene.origin(keys::box::squeeze));
}

} // namespace

const Schema& scene_schema() {
    static const Schema schema(all_sections());
    return schema;
}

std::vector<const Force*> models_of(const Scene& scene) {
    std::vector<const Force*> models;
    for (const Force& model : all_forces())
        if (scene.has_table(model.section.key))
            models.push_back(&model);
    return models;
}

bool any_force(const Scene& scene, bool Force::*property) {
    return std::ranges::any_of(models_of(scene), property);
}

double long_range_partners(const Scene& scene, std::size_t count) {
    double partners = 0;
    for (const Force* model : models_of(scene))
        partners += model->partners ? model->partners(scene, static_cast<double>(count)) : 0;
    return partners;
}

std::size_t neighbour_list_users(const Scene& scene) {
    return static_cast<std::size_t>(
        std::ranges::count_if(models_of(scene), [](const Force* model) { return model->reach != nullptr; }));
}

bool lists_by_contact(const Scene& scene) {
    return any_force(scene, &Force::keeps_contacts) && neighbour_list_users(scene) == 1;
}

std::size_t listed_giants(const Scene& scene, const Matter& matter) {
    return lists_by_contact(scene) ? matter.giants.size() : 0;
}

bool has_physics(const Scene& scene, const Texts& except) {
    return std::ranges::any_of(scene.schema().sections(), [&](const Section& section) {
        return section.optional && section.key != "ramp" && scene.has_table(section.key) &&
               std::ranges::count(except, section.key) == 0;
    });
}

Texts forces_in(const Scene& scene) {
    Texts tables;
    for (const Force* model : models_of(scene))
        if (model->add_forces && model->section.key != "dpd")
            tables.push_back(model->section.key);
    if (scene.has_table("kernel"))
        tables.emplace_back("kernel");
    return tables;
}

KnownForces known_forces(const Setup& setup, const KernelInfo* kernels) {
    if (kernels && kernels->gives_potential)
        return KnownForces::Energy;
    const Scene& scene = setup.scene;
    // A file's particles had forces of their own where they came from.
    const bool is_bare_file =
        scene.has(keys::group::file.of(0)) && forces_in(scene).empty() && scene.get(keys::gravity) == Vec3(0);
    if (setup.trajectory || is_bare_file || !uses_builtin_integrator(scene))
        return KnownForces::None;
    return scene.has_table("kernel") ? KnownForces::BuiltIn : KnownForces::All;
}

std::string table_needed_for_color(const Scene& scene, std::string_view field) {
    std::string needed;
    for (const Force& force : all_forces())
        if (std::ranges::find(force.colors, field) != force.colors.end()) {
            if (scene.has_table(force.section.key))
                return {};
            needed = force.section.key;
        }
    return needed;
}

void check_models(const Scene& scene, const Matter& matter) {
    if (scene.group_count() == 0 && uses_builtin_integrator(scene))
        throw InputError("kernel.integrate needs particles to move", scene.origin(keys::kernel::integrate));
    check_box_motion(scene, matter.box);
    if (scene.get(keys::integrator) != "verlet" && !uses_builtin_integrator(scene))
        throw InputError("integrator cannot act, as the kernels do the whole step", scene.origin(keys::integrator));
    if (scene.get(keys::exclude_bonded) && !model_traits(scene).has_bonds())
        throw InputError("exclude_bonded needs bonds that act: [springs] or [fene]",
                         scene.origin(keys::exclude_bonded));
    for (const std::string table : {"fluid", "self_gravity", "kernel"})
        if (scene.has_table(table) && Units::of(scene).mass != 1)
            throw InputError(fmt::format("[{}] needs units that agree with each other, which {} do not: use lj or si",
                                         table, Units::of(scene).name),
                             scene.origin(keys::units));
    const std::string color = scene.get(keys::view::color_by);
    if (const std::string table = table_needed_for_color(scene, color);
        !table.empty() && !scene.has_table("kernel") && !scene.has(keys::group::file.of(0)))
        throw InputError(fmt::format("view.color_by is {}, which only particles of [{}] have", color, table),
                         scene.origin(keys::view::color_by));
    for (const Force* model : models_of(scene)) {
        const std::string& table = model->section.key;
        if (!uses_builtin_integrator(scene))
            throw InputError(fmt::format("[{}] cannot act, as the kernels do the whole step; with kernel.integrate = "
                                         "true their forces are added to it",
                                         table),
                             scene.origin(table));
        if (model->check)
            model->check(scene, matter);
        const double reach = model->reach ? model->reach(scene, matter) : 0;
        const std::string key = table + ".cutoff";
        const bool is_cutoff = scene.schema().find(key) && scene.number(key) == reach;
        for (int axis = 0; axis < 3; ++axis)
            if (matter.box.is(axis, Boundary::Periodic) && reach > matter.box.size()[axis] / 2 * (1 + 1e-12))
                throw InputError(
                    fmt::format("{} is {}, more than half of the periodic box, whose {} edge is {:.6g}: a particle "
                                "would meet two images of another",
                                is_cutoff ? key : "the longest cutoff or contact distance of [" + table + "]", reach,
                                "xyz"[axis], matter.box.size()[axis]),
                    scene.origin(key));
    }
}

Texts model_warnings(const Scene& scene, const Matter& matter) {
    Texts warnings;
    for (const Force* model : models_of(scene))
        if (const double stable = model->stable_step ? model->stable_step(scene, matter) : HUGE_VAL;
            scene.get(keys::dt) > stable)
            warnings.push_back(fmt::format(
                "the time step dt is beyond {:.2g}, about the longest at which [{}] stays stable: the run may blow up",
                stable, model->section.key));
    for (const Force* model : models_of(scene))
        if (model->warnings)
            std::ranges::copy(model->warnings(scene, matter), std::back_inserter(warnings));
    for (const std::string key : {keys::box::tilt, keys::box::shake})
        if (scene.number(key) != 0 && scene.get(keys::gravity) == Vec3(0))
            warnings.push_back(key + " has no effect without gravity");
    for (int group = 0; group < scene.group_count(); ++group)
        for (const auto& [name, table] : {std::pair("charge", "screened_coulomb"), {"spin", "granular"}})
            if (scene.has(group_key(group, name)) && !scene.has_table(table))
                warnings.push_back(fmt::format("{} has no effect without [{}]", group_key(group, name), table));
    return warnings;
}

double neighbour_reach(const Scene& scene, const Matter& matter) {
    double reach = 0;
    for (const Force* model : models_of(scene))
        reach = std::fmax(reach, model->reach ? model->reach(scene, matter) : 0);
    return reach;
}

double resolved_distance(const Scene& scene, const Matter& matter) {
    double distance = HUGE_VAL;
    for (const Force* model : models_of(scene))
        if (model->reach)
            distance = std::fmin(distance, (model->resolution ? model->resolution : model->reach)(scene, matter));
    return std::isinf(distance) ? matter.box.shortest_edge() / 4 : distance;
}

double speed_limit(const Scene& scene, const Matter& matter) {
    if (const std::optional<double> stated = as_number(scene.find(keys::watch::max_speed).value()))
        return *stated;
    return scene.text(keys::watch::max_speed) == "off" ? HUGE_VAL
                                                       : resolved_distance(scene, matter) / scene.get(keys::dt);
}

bool has_minimiser(const Scene& scene) {
    return scene.has_table("minimize");
}

std::int64_t end_of_minimising(const Scene& scene) {
    if (!has_minimiser(scene) || !scene.get(keys::minimize::on))
        return 0;
    return scene.has(keys::minimize::steps) ? scene.get(keys::minimize::steps) + 1 : INT64_MAX;
}

} // namespace nanscope
