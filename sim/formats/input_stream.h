#pragma once

#include "sim/formats/byte_source.h"
#include "sim/formats/particle_file.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace nanscope {

/// A file's lines or bytes, unpacked where it is compressed. Its end is not final: the file may grow.
class InputStream {
public:
    struct Place {
        std::int64_t offset = 0;
        std::int64_t line = 0;
    };

    explicit InputStream(const std::string& path, const Location& named_at = {});

    const std::string& name() const { return name_; }
    Place place() const { return {buffer_offset_ + static_cast<std::int64_t>(start_), line_number_}; }
    /// Where the current line begins.
    Place line_place() const { return {buffer_offset_ + (line_.data() - buffer_.data()), line_number_ - 1}; }
    /// In a compressed file, going back means reading it again from its start.
    void go_to(Place place);

    /// False at the end. The line has no line break, and lasts until the next call.
    bool next_line();
    bool next_filled_line();
    std::string_view line() const { return line_; }
    /// The file ended before this line's break.
    bool is_line_open() const { return is_line_open_; }
    /// The last call of next_line() found none.
    bool has_ended() const { return has_ended_; }
    /// At the end: the program that compresses it has not closed it, or never did.
    bool is_compression_unfinished() const { return source_->is_compression_unfinished(); }

    /// Fewer than asked for only at the end. Memory grows with what is there, not with what is asked.
    std::string bytes_at(std::uint64_t offset, std::uint64_t count);
    std::string all_bytes();

    Location where() const;
    InputError error(const std::string& cause) const;
    /// The same; but on an open line the cause is that the file is truncated.
    [[noreturn]] void refuse_line(const std::string& cause) const;

private:
    bool refill(std::uint64_t most = UINT64_MAX);

    std::string name_;
    std::unique_ptr<ByteSource> source_;
    std::string buffer_;
    std::int64_t buffer_offset_ = 0;
    std::size_t start_ = 0, end_ = 0;
    std::string_view line_;
    std::int64_t line_number_ = 0;
    bool is_line_open_ = false;
    bool has_ended_ = false;
};

/// All bytes of a file that another file names. Whoever wrote that one cannot make this wait on a pipe or a device.
std::string bytes_of_named_file(const std::string& path, const Location& named_at);

} // namespace nanscope
