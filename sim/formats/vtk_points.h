#pragma once

#include "sim/formats/named_arrays.h"

#include <array>
#include <string>
#include <vector>

namespace nanscope {

// The names of field data. ParaView knows the first, and VisIt the second.
inline constexpr const char *vtk_time = "TimeValue", *vtk_step = "CYCLE";
/// Its origin, its three edges, and the kinds of its boundaries by their places in the list below.
inline constexpr const char* vtk_cell = "nanscope_cell";
inline constexpr std::array vtk_boundaries{Boundary::Periodic, Boundary::Wall, Boundary::Open};
/// The first is that of type 1.
inline constexpr const char *vtk_type_names = "nanscope_type_names", *vtk_units = "nanscope_units";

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

/// Takes a whole file's bytes. Programs mix up the extensions, so the content decides between the next two.
VtkPoints parse_vtk(std::string bytes, const std::string& path);
/// The second also reads the pieces that a parallel file names.
VtkPoints parse_legacy_vtk(std::string_view bytes, const std::string& path);
VtkPoints parse_xml_vtk(std::string bytes, const std::string& path, bool may_name_pieces = true);

ParticleFile frame_of(const VtkPoints& points, const std::string& path);

} // namespace nanscope
