#pragma once

#include "sim/engine/watch.h"

namespace nanscope {

/// A way to take a State through steps under a Watch.
class Stepper {
public:
    virtual ~Stepper() = default;

    /// Takes up the scene's live parameters and measures the current step. The report holds that one step.
    virtual BatchReport adopt(const Scene& scene) = 0;

    /// Takes between one and `most` steps, which is within the watch's capacity. The first is number `first_step`.
    virtual BatchReport run(std::int64_t first_step, cl_uint most) = 0;
};

} // namespace nanscope
