#pragma once

#include "sim/engine/engine.h"

namespace nanscope {

/// Takes a scene to step 0 on a device. What the device cannot hold is refused before it is laid out.
std::unique_ptr<Engine> start_run(const std::shared_ptr<Context>& context, const Scene& scene);

} // namespace nanscope
