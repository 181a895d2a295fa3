#pragma once

#include "sim/diagnose/text/kernel_uses.h"
#include "sim/scene/source.h"

namespace nanscope {

/// The file with blanks for the branches that a switch among the arguments turns off, as `if (mode == 2)` may be. What
/// is odd in those is not in the run. All else keeps its place.
SourceFile without_dead_branches(SourceFile file, const KernelUses& uses);

} // namespace nanscope
