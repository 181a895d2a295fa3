#pragma once

#include "sim/diagnose/investigation.h"
#include "sim/diagnose/text/gaps.h"

namespace nanscope {

/// A kernel that is launched, and seems to lack the statement that stores its result.
struct LostResult {
    std::string kernel;
    Location end;                ///< where its loose ends meet, or else the end of its body
    Texts unwritten;             ///< the buffers that it takes as writable, and never writes
    Texts unused;                ///< the variables that it computes, and never uses
    bool stores_nothing = false; ///< in any buffer

    /// "forces takes acc as writable, but never writes it. It computes f, and never uses it."
    std::string text() const;
};

/// Those that store nothing first. Many healthy kernels have a spare argument or variable, so the others need both, or
/// a buffer that they do not even read. The kernels must be traceable.
std::vector<LostResult> lost_results(Investigation& investigation);

/// Those of the kernels at the end. This reads only their text.
std::vector<TextGap> gaps_of(Investigation& investigation);

} // namespace nanscope
