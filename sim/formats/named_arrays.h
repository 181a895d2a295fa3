#pragma once

#include "sim/base/array.h"
#include "sim/formats/particle_file.h"

#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// One quantity of all particles, as VTK and NumPy keep it.
struct NamedArray {
    std::string name;
    std::size_t components = 1;
    Numbers numbers; ///< each particle's components lie together
    Texts words;     ///< in their place

    std::size_t rows() const { return (numbers.size() + words.size()) / components; }
};

/// The numbers in packed bytes, of which any odd ones at the end are left out.
Numbers numbers_from_bytes(std::string_view bytes, Scalar scalar, bool is_big_endian);

/// Whether an array of this name, with several components, holds the positions.
bool names_positions(std::string_view name);
/// Whether it holds those or another vector that particles have, such as their velocities.
bool names_vectors(std::string_view name);

/// Fills a frame from arrays that are equally long. They are known by their names, as a table's columns are, and the
/// others become extras. Of two that could be the same field, the earlier is taken.
void fill_from_arrays(ParticleFile& file, const std::vector<NamedArray>& arrays, const std::string& path);

} // namespace nanscope
