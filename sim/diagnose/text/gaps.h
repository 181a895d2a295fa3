#pragma once

#include "sim/diagnose/text/odd_lines.h"

#include <set>
#include <span>

namespace nanscope {

/// A statement that has been lost leaves loose ends: a value that nothing takes, a sum that nothing feeds, an argument
/// that nothing needs. These are the loose ends of one function, and the places where they would meet.
struct TextGap {
    std::string function;
    std::vector<Location> places; ///< the likeliest first
    std::string signs;            ///< in whole sentences
    bool is_telling = false;      ///< else it has no more than the spare arguments that healthy code has too
    double likelihood = 0;        ///< that the first place is a slip
};

/// In the launched kernels and all that they call, the telling ones first.
std::vector<TextGap> gaps_in(const std::vector<SourceFile>& files, const KernelUses& uses,
                             std::span<const OddLine> odd_lines);

} // namespace nanscope
