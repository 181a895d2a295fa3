#pragma once

#include "sim/diagnose/investigation.h"

namespace nanscope {

// One slip breaks several laws and may look odd in the text, while a law that is broken on purpose has no other
// witness. So the lines are ranked over all the evidence, whichever check it comes from.

/// Each line that anything speaks against, the likeliest first.
std::vector<Testimony> ranked_lines(Investigation& investigation);

/// Whether a change to this line was run, and mended something.
bool is_borne_out(const Investigation& investigation, const Location& where);

/// Puts the findings in the order of their lines.
void order_findings(Investigation& investigation);

/// Gives the first entry of the diagnosis the next likeliest lines as its suspects, so that it tells where to look by
/// itself.
void share_suspects(Investigation& investigation);

} // namespace nanscope
