#pragma once

#include "sim/models/force.h"
#include "sim/records/sample.h"
#include "sim/records/setup.h"

#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// The general keys together with those of every model.
const Schema& scene_schema();

/// The models that the scene turns on.
std::vector<const Force*> models_of(const Scene& scene);
/// Whether any of them has this property, such as &Force::reads_velocities.
bool any_force(const Scene& scene, bool Force::*property);
/// The sum of Force::partners.
double long_range_partners(const Scene& scene, std::size_t count);
/// How many of them need a neighbour list.
std::size_t neighbour_list_users(const Scene& scene);
/// Whether grains are the only ones, so that each pair is listed by its own two radii.
bool lists_by_contact(const Scene& scene);
/// How many giants the neighbour list treats apart.
std::size_t listed_giants(const Scene& scene, const Matter& matter);
/// Whether any model's table, or a kernel's, is there, apart from these.
bool has_physics(const Scene& scene, const Texts& except = {});
/// The tables that make particles push or pull each other.
Texts forces_in(const Scene& scene);
KnownForces known_forces(const Setup& setup, const KernelInfo* kernels);
/// What to suggest, after --set, to someone who has particles and no force yet.
inline constexpr std::string_view simplest_force = "lennard_jones.sigma=1";
/// The table that a scene lacks if its particles are to be coloured by this field; empty if it lacks none.
std::string table_needed_for_color(const Scene& scene, std::string_view field);

/// Throws an InputError where the models cannot work with each other, in this box or on these particles.
void check_models(const Scene& scene, const Matter& matter);
/// What can be run, but is unlikely to be meant.
Texts model_warnings(const Scene& scene, const Matter& matter);

/// How far neighbours must be listed; 0 where no model needs them.
double neighbour_reach(const Scene& scene, const Matter& matter);
/// The shortest distance that the models must resolve; else a quarter of the box.
double resolved_distance(const Scene& scene, const Matter& matter);
/// The value of watch.max_speed as a speed; infinite when it is off.
double speed_limit(const Scene& scene, const Matter& matter);

/// Whether steps may lead downhill in energy at some time in the run.
bool has_minimiser(const Scene& scene);
/// The first step that the minimiser does not take; 0 without it.
std::int64_t end_of_minimising(const Scene& scene);

} // namespace nanscope
