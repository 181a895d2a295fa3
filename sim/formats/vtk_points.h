#pragma once

#include "sim/formats/named_arrays.h"

#include <set>
#include <string>
#include <vector>

namespace nanscope {

/// What the legacy and the XML files of VTK both hold of particles.
struct VtkPoints {
    /// The points themselves come first, under the name "points". Then comes their point data.
    std::vector<NamedArray> arrays;
    std::vector<NamedArray> field_data; ///< of the whole frame, such as its time
    bool is_single = false;             ///< no array has doubles
    Texts notes;

    /// Adds another piece of the same frame. An array that either lacks is left out, with a note.
    void append(VtkPoints piece, const std::string& path);
    /// Notes that these are not read. They are "lines", say.
    void ignore(const std::string& what, const std::string& path);
};

/// Each takes a whole file's bytes. The second also reads the pieces that a parallel file names.
VtkPoints parse_legacy_vtk(std::string_view bytes, const std::string& path);
VtkPoints parse_xml_vtk(std::string bytes, const std::string& path, bool may_name_pieces = true);

ParticleFile frame_of(const VtkPoints& points, const std::string& path);

/// An array on its way to a file.
struct VtkOutputArray {
    NamedArray array;
    Scalar scalar;
};

/// The reverse of frame_of(). Names are single words.
struct VtkOutput {
    VtkOutput(const ParticleFile& frame, std::set<std::string>& notes);

    VtkOutputArray points;
    std::vector<VtkOutputArray> point_data, field_data;
};

/// The numbers packed, or as text with a line for each few.
std::string bytes_of(const VtkOutputArray& output, bool is_big_endian);
std::string text_of(const VtkOutputArray& output);

} // namespace nanscope
