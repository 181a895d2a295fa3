#pragma once

#include "sim/models/matter.h"

#include <functional>

namespace nanscope {

struct ReferenceState;

/// A table of the scene that adds physics. Functions that do not apply are left empty.
struct Model {
    template <class Result>
    using Function = std::function<Result(const Scene&, const Matter&)>;

    Section section;
    /// The members of its struct in kernels/.
    Function<Numbers> constants;
    /// Throws an InputError for what cannot work.
    Function<void> check;
    /// How far it needs neighbours listed, and the shortest distance that it must resolve; by default the same.
    Function<double> reach;
    Function<double> resolution;
    /// About the longest time step that stays stable.
    Function<double> stable_step;
    /// The same forces on the CPU.
    std::function<void(ReferenceState&)> add_forces;
    bool reads_velocities = false; ///< of other particles
    bool acts_alone = false;       ///< it needs no other particle at all
    /// About what it keeps on the device, in real4s for each particle.
    std::function<double(const Scene&)> memory;
};

Model granular_model();
Model springs_model();
Model self_gravity_model();
Model fluid_model();
Model sphere_model();
Model langevin_model();
Model dpd_model();
Model minimize_model();

/// A slider that reaches from a tenth of the scene's own value to a few times it.
inline constexpr SliderRange around_its_value{0.1, 3, true, true};
inline constexpr SliderRange up_to_thrice{0, 3, false, true};

} // namespace nanscope
