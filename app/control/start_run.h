#pragma once

#include "sim/engine/engine.h"

namespace nanscope {

struct StartOptions {
    std::optional<KernelSource> kernel; ///< in place of the scene's file
    bool may_guess = false;
    bool quiet = false; ///< the binding table and the warnings are not logged
};

/// Takes a scene to step 0 on a device. What the device cannot hold is refused before it is laid out.
std::unique_ptr<Engine> start_run(const std::shared_ptr<Context>& context, const Scene& scene,
                                  const StartOptions& options = {});

} // namespace nanscope
