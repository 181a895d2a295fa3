#include "sim/formats/vtk_packing.h"

#include "sim/base/errors.h"
#include "sim/base/text.h"
#include "sim/formats/archive.h"

#include <fmt/format.h>
#include <lz4.h>
#include <nettle/base64.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <vector>

namespace nanscope {

namespace {

constexpr const char* cut_array = "its data ends too early, so the file is truncated or damaged";

std::uint64_t take_count(std::string_view& packed, const VtkPacking& packing) {
    if (packed.size() < packing.count_size)
        throw InputError(cut_array);
    std::uint64_t count = 0;
    for (std::size_t byte = 0; byte < packing.count_size; ++byte)
        count = count << 8 |
                static_cast<unsigned char>(packed[packing.is_big_endian ? byte : packing.count_size - 1 - byte]);
    packed.remove_prefix(packing.count_size);
    return count;
}

/// Appends what the block holds. False unless that is `size` bytes.
bool unpack_block(std::string_view block, std::uint64_t size, const std::string& compressor, std::string& bytes) {
    const std::size_t start = bytes.size();
    if (compressor == "vtkLZMADataCompressor") {
        bytes += Archive::of_xz_bytes(block, "").read_up_to(size);
        return bytes.size() - start == size;
    }
    if (compressor != "vtkZLibDataCompressor" && compressor != "vtkLZ4DataCompressor")
        throw InputError(fmt::format("its compressor {} is none of zlib, LZ4 and LZMA", in_quotes(compressor)));
    // Neither can pack more tightly than this, so a greater size is a lie, and gets no memory.
    constexpr std::uint64_t best_ratio = 1040;
    if (size > best_ratio * block.size() || std::max<std::uint64_t>(size, block.size()) > INT32_MAX)
        return false;
    bytes.resize(start + size);
    if (compressor == "vtkLZ4DataCompressor")
        return LZ4_decompress_safe(block.data(), &bytes[start], static_cast<int>(block.size()),
                                   static_cast<int>(size)) == static_cast<int>(size);
    uLongf length = size;
    return uncompress(reinterpret_cast<Bytef*>(&bytes[start]), &length, reinterpret_cast<const Bytef*>(block.data()),
                      block.size()) == Z_OK &&
           length == size;
}

std::string base64_of(std::string_view bytes) {
    std::string text(BASE64_ENCODE_RAW_LENGTH(bytes.size()), '\0');
    base64_encode_raw(text.data(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
    return text;
}

std::string packed_counts(const std::vector<std::uint64_t>& counts) {
    return {reinterpret_cast<const char*>(counts.data()), counts.size() * sizeof counts[0]};
}

} // namespace

std::string VtkPacking::unpack(std::string_view packed, std::uint64_t most) const {
    if (compressor.empty()) {
        // GPUSPH announces more bytes than it writes, and VTK takes only those that it needs.
        const std::uint64_t size = std::min(take_count(packed, *this), most);
        if (size > packed.size())
            throw InputError(cut_array);
        return std::string(packed.substr(0, size));
    }
    const std::uint64_t blocks = take_count(packed, *this), block_size = take_count(packed, *this),
                        last_size = take_count(packed, *this);
    if (blocks > packed.size() / count_size)
        throw InputError(cut_array);
    std::string_view data = packed.substr(blocks * count_size);
    std::string bytes;
    for (std::uint64_t block = 0; block < blocks && bytes.size() < most; ++block) {
        const std::uint64_t length = take_count(packed, *this);
        if (length > data.size())
            throw InputError(cut_array);
        const std::uint64_t size = block + 1 == blocks && last_size != 0 ? last_size : block_size;
        if (!unpack_block(data.substr(0, length), size, compressor, bytes))
            throw InputError(fmt::format("its compressed block {} is damaged", block));
        data.remove_prefix(length);
    }
    bytes.resize(std::min<std::uint64_t>(bytes.size(), most));
    return bytes;
}

std::string from_vtk_base64(std::string_view text) {
    std::string bytes(BASE64_DECODE_LENGTH(text.size()), '\0');
    std::size_t size = 0;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find_first_not_of('=', text.find('=')));
        base64_decode_ctx decoder;
        base64_decode_init(&decoder);
        std::size_t length = bytes.size() - size;
        if (!base64_decode_update(&decoder, &length, reinterpret_cast<std::uint8_t*>(&bytes[size]), piece.size(),
                                  piece.data()))
            throw InputError("its text is not in base64");
        size += length;
        text.remove_prefix(piece.size());
    }
    bytes.resize(size);
    return bytes;
}

std::string to_vtk_base64(std::string_view bytes, bool compresses) {
    if (!compresses)
        return base64_of(packed_counts({bytes.size()}).append(bytes));
    constexpr std::size_t block_size = 1 << 16;
    constexpr int level = 3;
    std::vector<std::uint64_t> counts{(bytes.size() + block_size - 1) / block_size, block_size,
                                      bytes.size() % block_size};
    std::string blocks, block(compressBound(block_size), '\0');
    for (std::size_t at = 0; at < bytes.size(); at += block_size) {
        uLongf length = block.size();
        if (compress2(reinterpret_cast<Bytef*>(block.data()), &length, reinterpret_cast<const Bytef*>(&bytes[at]),
                      std::min(block_size, bytes.size() - at), level) != Z_OK)
            throw std::bad_alloc();
        blocks.append(block, 0, length);
        counts.push_back(length);
    }
    return base64_of(packed_counts(counts)) + base64_of(blocks);
}

} // namespace nanscope
