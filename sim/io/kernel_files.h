#pragma once

#include "sim/core/setup.h"

namespace nanscope {

/// Reads the scene's kernel file and all that it includes. Files that are `held` in memory, the main one first, stand
/// in for the stored ones.
KernelSource load_kernel_source(const Scene& scene, const std::vector<SourceFile>& held = {});

/// The files that [kernel.args] names, by argument.
std::map<std::string, Array> load_argument_files(const Scene& scene);

} // namespace nanscope
