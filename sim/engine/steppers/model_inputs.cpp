#include "sim/engine/steppers/model_inputs.h"

#include "sim/engine/crowding.h"
#include "sim/engine/neighbours/neighbour_list.h"
#include "sim/models/models.h"
#include "sim/models/pair_model.h"

#include <algorithm>
#include <cctype>
#include <vector>

namespace nanscope {

namespace {

cl_uint team_for(const State& state) {
    if (state.queue().device().is_cpu() || state.midway_velocity.bytes() > 0)
        return 1;
    const double crowd = state.crowding();
    return crowd < crowding::team_of_eight  ? 8
           : crowd < crowding::team_of_four ? 4
           : crowd < crowding::team_of_two  ? 2
                                            : 1;
}

} // namespace

std::string macro_name(const std::string& prefix, const std::string& table) {
    std::string name = prefix + table;
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return name;
}

ModelInputs::ModelInputs(const State& state, const Setup& setup, const Matter& matter)
    : state_(state), matter_(matter), team_(team_for(state)), has_user_force_(setup.kernel.has_value()) {
    describe(setup.scene);
}

void ModelInputs::describe(const Scene& scene) {
    const State& state = state_;
    const Matter& matter = matter_;
    generated_ = {};
    for (const Force* model : models_of(scene))
        if (model->write_code)
            model->write_code(scene, generated_);
    macros_ = pair_macros(scene, matter)
                  .with({{"NS_LIST", neighbour_reach(scene, matter) > 0},
                         {"NS_CHECKS_FAST_MOVERS", NeighbourList::checks_fast_movers(state)},
                         {"NS_GIANTS", listed_giants(scene, matter)},
                         {"NS_PINS", matter.pinned > 0},
                         {"NS_MIDWAY", state.midway_velocity.bytes() > 0},
                         {"NS_USER_FORCE", has_user_force_},
                         {"NS_EXPLICIT_EULER", scene.get(keys::integrator) == "euler"},
                         {"NS_SYMPLECTIC_EULER", scene.get(keys::integrator) == "symplectic_euler"},
                         {"NS_TEAM", team_}});
    if (state.precision() == Precision::Double)
        macros_.define("NS_PROMOTED", true);
    // Each force's constants lie side by side in one buffer, and its macro says where they start.
    std::size_t place = 0;
    for (const Force* model : models_of(scene))
        if (model->constants) {
            macros_.define(macro_name("NS_", model->section.key), place);
            place += model->constants(scene, matter).size();
        }
}

bool ModelInputs::update(const Scene& scene) {
    const std::string before = macros_.text() + generated_.file.text;
    describe(scene);
    Numbers all;
    for (const Force* model : models_of(scene))
        if (model->constants)
            std::ranges::copy(model->constants(scene, matter_), std::back_inserter(all));
    constants = state_.reals("the models' constants", all);
    pair_table = state_.reals("pair coefficients", PairTable(scene, matter_).numbers());
    return macros_.text() + generated_.file.text != before;
}

} // namespace nanscope
