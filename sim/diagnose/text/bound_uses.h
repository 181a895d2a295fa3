#pragma once

#include "sim/diagnose/investigation.h"
#include "sim/diagnose/text/kernel_uses.h"

namespace nanscope {

/// As the scene binds and launches the kernels at the end of the run.
KernelUses uses_of_kernels(Investigation& investigation);

} // namespace nanscope
