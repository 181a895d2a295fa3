#pragma once

#include "sim/engine/state.h"
#include "sim/engine/steppers/named_arguments.h"
#include "sim/models/force.h"

#include <vector>

namespace nanscope {

/// The ForceKernels of a scene's forces, gathered for the general stepper, with their tables on the device.
struct ForceProgram {
    ForceProgram(const State& state, const Setup& setup);

    /// Names each array for the passes, and all but the scratch together as NS_FORCE_ARRAYS for `settle`.
    void add_arrays_to(NamedArguments& arguments) const;

    SourceFile includes{"scene_forces.h"};
    Macros macros;
    std::vector<ForcePass> passes;
    unsigned tile_fields = 0; ///< of the one force that reads the neighbour list; 0 if there are several
    std::vector<std::pair<std::string, Buffer>> arrays, scratch;
};

} // namespace nanscope
