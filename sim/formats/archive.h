#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct archive;

namespace nanscope {

/// What libarchive unpacks. Every failure is an InputError that names the file.
class Archive {
public:
    /// The one stream in a file that is compressed with bzip2, xz or zstd. Nothing for any other file.
    static std::optional<Archive> of_compressed_file(const std::string& path);
    /// The one stream in these bytes, which are part of the named file and must outlast the archive.
    static Archive of_xz_bytes(std::string_view bytes, const std::string& name);
    /// It stands before its first member. The bytes must outlast it.
    static Archive of_zip_bytes(std::string_view bytes, const std::string& name);

    /// Moves to the next member, and returns its name.
    std::optional<std::string> next_member();
    /// Returns how many bytes of the member it has read, which is 0 only at its end.
    std::size_t read(std::span<char> into);
    /// Memory grows with what is there, not with what is asked.
    std::string read_up_to(std::uint64_t most);

private:
    explicit Archive(std::string name);
    [[noreturn]] void fail() const;

    std::string name_;
    std::unique_ptr<archive, int (*)(archive*)> handle_;
};

} // namespace nanscope
