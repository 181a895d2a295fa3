#pragma once

#include "sim/formats/named_arrays.h"

#include <set>
#include <string>
#include <vector>

namespace nanscope {

/// An array on its way to a file.
struct VtkOutputArray {
    NamedArray array;
    Scalar scalar;
};

/// A frame as the arrays that the legacy and the XML files of VTK both hold. Names are single words.
struct VtkOutput {
    VtkOutput(const ParticleFile& frame, std::set<std::string>& notes);

    VtkOutputArray points;
    std::vector<VtkOutputArray> point_data, field_data;
};

/// The numbers packed, or as text with a line for each few.
std::string bytes_of(const VtkOutputArray& output, bool is_big_endian);
std::string text_of(const VtkOutputArray& output);

} // namespace nanscope
