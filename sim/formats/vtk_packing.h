#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace nanscope {

/// How the binary arrays of one of VTK's XML files are packed. Each has a header of counts, and then its bytes: whole,
/// or in blocks that are compressed one by one.
struct VtkPacking {
    std::size_t count_size = 4; ///< of the numbers in a header
    bool is_big_endian = false;
    std::string compressor; ///< as the file names it; empty for none

    /// The bytes of the array with which `packed` starts, but at most so many. Throws an InputError without a place.
    std::string unpack(std::string_view packed, std::uint64_t most) const;
};

/// Header and data may each be padded by themselves. Throws an InputError without a place.
std::string from_vtk_base64(std::string_view text);

/// An array's text in a little-endian file whose headers have counts of 64 bits. The compressor is zlib.
std::string to_vtk_base64(std::string_view bytes, bool compresses);

} // namespace nanscope
