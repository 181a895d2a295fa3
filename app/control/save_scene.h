#pragma once

#include "app/control/snapshot.h"

namespace nanscope {

/// Writes the run's scene as it is now. A kernel that is not on disk goes beside it, under a name that is free.
void save_scene(const RunInfo& run, const std::string& path);

} // namespace nanscope
