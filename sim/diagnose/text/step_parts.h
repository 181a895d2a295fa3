#pragma once

#include "sim/diagnose/text/quantities.h"

namespace nanscope {

// A step loads, kicks, moves and stores, and a loop over partners measures before it pushes. That order tells what is
// missing from a step, and where an argument that is not used would have been.

/// The line near which an argument of this name is usually used, if its name tells that.
std::optional<int> usual_line_for(std::string_view argument, const ParsedFunction& function,
                                  const QuantityFlow& quantities);

struct MissingPart {
    const ParsedFunction* function;
    std::vector<int> lines; ///< the likeliest first
    std::string sign;       ///< a sentence
    bool is_telling = false;
};

/// A move, a store, or the second half of a kick or a move, that none of the kernels has.
std::vector<MissingPart> missing_parts(const QuantityFlow& quantities, const KernelUses& uses);

} // namespace nanscope
