#pragma once

#include "sim/core/scene.h"
#include "sim/device/program.h"

namespace nanscope {

/// Moment in kernels/world.h.
struct StepMoment {
    double shake = 0, lid = 0, lid_speed = 0;
    std::int64_t number = 0;
    bool stepping = false, minimising = false;

    void set_on(Kernel& kernel, unsigned index, Precision precision) const;
};

} // namespace nanscope
