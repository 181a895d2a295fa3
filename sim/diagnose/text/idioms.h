#pragma once

#include "sim/diagnose/text/odd_lines.h"
#include "sim/diagnose/text/quantities.h"

namespace nanscope {

// Particle codes are made of a few idioms: a difference of places, a nearest image, a stretch, a loop over all. A line
// that is one word away from such an idiom, and means little as it stands, is odd.

/// One word of the source, and what the idiom has there.
struct IdiomSlip {
    std::string_view context; ///< the expression around the word
    std::string_view word;    ///< a view of the source. An empty one stands where something is to be added
    std::string wanted;
    double likelihood = 0;
    CauseClass effect = CauseClass::EnergySource;
    std::string reason; ///< a sentence
};

std::vector<IdiomSlip> slips_of_sign(const QuantityFlow& quantities, const KernelUses& uses);
std::vector<IdiomSlip> slips_of_counting(const QuantityFlow& quantities);

/// Both kinds, in one file. `words` are its own.
std::vector<OddLine> broken_idioms(const SourceFile& file, std::span<const Word> words, const KernelUses& uses);

} // namespace nanscope
