#pragma once

#include <string>

namespace nanscope {

struct RunInfo;

/// The particle file or series that was opened by itself, with no scene around it; else nothing.
std::string particle_input(const RunInfo& run);

/// Such a file with one frame. It opens paused, since without forces its particles would only drift away unseen.
bool is_a_lone_frame(const RunInfo& run);

} // namespace nanscope
