#pragma once

#include "sim/core/box.h"
#include "sim/models/pair_model.h"

namespace nanscope {

/// The general keys together with those of every model.
const Schema& scene_schema();

const std::vector<PairModel>& pair_models();
/// The pair force that the scene turns on, if any.
const PairModel* pair_model_of(const Scene& scene);

/// Throws an InputError where a model cannot work in this box.
void check_models(const Scene& scene, const Box& box);

/// The value of watch.max_speed as a speed; infinite when it is off.
double speed_limit(const Scene& scene, const Box& box);

} // namespace nanscope
