#pragma once

#include "sim/diagnose/investigation.h"
#include "sim/diagnose/text/odd_lines.h"

#include <functional>
#include <memory>

namespace nanscope {

/// The odd lines that are worth a build each. None where the kernels cannot be built anew, as a program's cannot.
std::vector<std::reference_wrapper<const OddLine>> mendings_to_try(Investigation& investigation);

/// Null if the mended text does not build.
std::unique_ptr<Engine> engine_with_mending(const Investigation& investigation, Setup setup, const OddLine& odd);

/// Whether the text would become odd if this sum were a difference, or the other way round. A search may find that such
/// a change mends something, but then by chance.
bool has_its_usual_sign(Investigation& investigation, const TraceSite& site);

/// "On line 12 stands 'fy += f * dx', where the code for the other axes suggests 'fy += f * dy'."
std::string odd_line_text(const Investigation& investigation, const OddLine& odd);

} // namespace nanscope
