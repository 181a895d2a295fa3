#pragma once

#include "sim/base/errors.h"

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace nanscope {

/// A file's bytes, unpacked if it is compressed with gzip, bzip2, xz or zstd. Its end is not final: the file may grow.
class ByteSource {
public:
    /// Throws an InputError at `named_at` if the file cannot be read.
    static std::unique_ptr<ByteSource> open(const std::string& path, const Location& named_at);
    virtual ~ByteSource() = default;

    /// Returns how many it has read, which is 0 only at the end.
    virtual std::size_t read(std::span<char> into) = 0;
    /// In a compressed file, going back means reading it again from its start.
    virtual void seek(std::int64_t offset) = 0;
    /// Whether the last read met the file's end in the middle of compressed data, without taking that for an error.
    virtual bool is_compression_unfinished() const { return false; }
};

} // namespace nanscope
