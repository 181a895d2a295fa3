#pragma once

#include "sim/io/particle_file.h"

#include <iosfwd>

namespace nanscope {

/// Reads the first frame of plain or extended XYZ. `name` is the file that errors will cite.
ParticleFile read_xyz(std::istream& stream, const std::string& name);

} // namespace nanscope
