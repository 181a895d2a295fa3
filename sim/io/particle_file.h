#pragma once

#include "sim/core/box.h"
#include "sim/core/parameter.h"
#include "sim/core/particles.h"

namespace nanscope {

/// The cell that a particle file describes.
struct FileCell {
    Box box;
    bool skewed = false; ///< then `box` is of no use
    Location origin;
};

/// The first frame of a particle file.
struct ParticleFile {
    Particles particles;
    std::optional<FileCell> cell;
    Texts notes; ///< what was ignored
};

} // namespace nanscope
