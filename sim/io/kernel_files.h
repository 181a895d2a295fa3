#pragma once

#include "sim/core/setup.h"

namespace nanscope {

/// Reads the scene's kernel file and all that it includes. An `edited` file is used in place of the stored one.
KernelSource load_kernel_source(const Scene& scene, const std::optional<SourceFile>& edited = std::nullopt);

/// The files that [kernel.args] names, by argument.
std::map<std::string, Array> load_argument_files(const Scene& scene);

} // namespace nanscope
