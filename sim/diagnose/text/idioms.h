#pragma once

#include "sim/diagnose/text/odd_lines.h"
#include "sim/diagnose/text/phrases.h"

namespace nanscope {

/// Particle codes are made of a few idioms: a difference of places, a nearest image, a stretch, a loop over all. A line
/// that is one word away from such an idiom, and means little as it stands, is odd. `words` are the file's own.
std::vector<OddLine> broken_idioms(const SourceFile& file, std::span<const Word> words, const KernelUses& uses);

} // namespace nanscope
