#pragma once

#include "sim/formats/named_arrays.h"
#include "sim/formats/npy_header.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace nanscope {

/// A NumPy array whose first axis may count frames, and whose next counts particles.
class NpyArray {
public:
    /// Gives the bytes of the array's file from an offset on, or fewer at its end.
    using Bytes = std::function<std::string(std::uint64_t offset, std::uint64_t count)>;

    /// Throws an InputError that names `path` unless the bytes start with a header.
    NpyArray(Bytes bytes, std::string path);

    const NpyHeader& header() const { return header_; }
    /// One frame, or all of an array without an axis for frames. Records give an array for each field. Anything else
    /// gives one without a name, in which all further axes are components.
    std::vector<NamedArray> read(std::optional<std::uint64_t> frame);
    bool has_doubles() const;

private:
    std::string exactly(double offset, double count) const;
    std::string in_c_order() const;

    Bytes bytes_;
    std::string path_;
    NpyHeader header_;
    std::optional<std::string> reordered_; ///< all the data, where the file has it in Fortran's order
};

/// Makes a frame of an array that holds all that is known of the particles: records, or rows of numbers. `columns`
/// names those numbers, and is empty to have them guessed.
ParticleFile frame_of_rows(NpyArray& array, std::optional<std::uint64_t> frame, const Texts& columns,
                           const std::string& path);

/// For such an array. Throws an InputError if it has a shape that particles cannot have.
bool has_axis_for_frames(const NpyHeader& header, const std::string& path);

/// As guessed_columns(), but four are a float4, as kernels keep their positions.
Texts guessed_array_columns(std::size_t width);

} // namespace nanscope
