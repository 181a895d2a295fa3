#pragma once

#include "sim/core/box.h"
#include "sim/core/particles.h"
#include "sim/core/sample.h"
#include "sim/core/scene.h"

namespace nanscope {

class OutputFile;

/// Appends one frame of extended XYZ, with just enough digits to give back the device's bits.
void write_xyz_frame(OutputFile& file, const Particles& particles, const Box& box, const Sample& sample,
                     Precision precision);

} // namespace nanscope
