#pragma once

#include <array>
#include <cstdint>

namespace nanscope {

// The file layer of GSD, versions 1 and 2. All numbers are little-endian.

struct GsdHeader {
    static constexpr std::uint64_t signature = 0x65DF65DF65DF65DF;

    std::uint64_t magic = signature;
    std::uint64_t index_location = 0, index_entries = 0;
    std::uint64_t names_location = 0, name_blocks = 0; ///< of 64 bytes; in version 1 each holds one name
    std::uint32_t schema_version = 1 << 16 | 4, version = 2 << 16;
    std::array<char, 64> application{"Nanscope"}, schema{"hoomd"};
    std::array<char, 80> reserved{};
};

/// An entry of the index. Those in use come first, in the order of their frames, and have a location.
struct GsdChunk {
    enum Type : std::uint8_t { U8 = 1, U16, U32, U64, I8, I16, I32, I64, F32, F64 };

    std::uint64_t frame = 0, rows = 0, location = 0;
    std::uint32_t columns = 0;
    std::uint16_t name = 0;
    std::uint8_t type = 0, flags = 0;
};

static_assert(sizeof(GsdHeader) == 256 && sizeof(GsdChunk) == 32);

} // namespace nanscope
