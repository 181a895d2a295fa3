#include "sim/formats/input_stream.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace nanscope {

namespace {

constexpr std::size_t read_size = 1 << 18;

} // namespace

InputStream::InputStream(const std::string& path, const Location& named_at)
    : name_(path), source_(ByteSource::open(path, named_at)) {}

Location InputStream::where() const {
    return {name_, static_cast<int>(std::min<std::int64_t>(line_number_, INT32_MAX))};
}

InputError InputStream::error(const std::string& cause) const {
    return InputError(cause, where());
}

void InputStream::refuse_line(const std::string& cause) const {
    if (is_line_open_)
        throw TruncatedFile(cause + ": the file is truncated", where());
    throw error(cause);
}

void InputStream::go_to(Place place) {
    line_number_ = place.line;
    is_line_open_ = has_ended_ = false;
    if (place.offset >= buffer_offset_ && place.offset <= buffer_offset_ + static_cast<std::int64_t>(end_)) {
        start_ = static_cast<std::size_t>(place.offset - buffer_offset_);
        return;
    }
    source_->seek(place.offset);
    buffer_offset_ = place.offset;
    start_ = end_ = 0;
}

bool InputStream::refill(std::uint64_t most) {
    std::memmove(buffer_.data(), buffer_.data() + start_, end_ - start_);
    buffer_offset_ += static_cast<std::int64_t>(start_);
    end_ -= std::exchange(start_, 0);
    buffer_.resize(std::max(buffer_.size(), end_ + read_size));
    const std::size_t count = source_->read({buffer_.data() + end_, std::min<std::uint64_t>(most, read_size)});
    end_ += count;
    return count > 0;
}

bool InputStream::next_line() {
    // If the file has grown since, what follows is the rest of that line, and must not pass for another.
    if (is_line_open_) {
        has_ended_ = true;
        return false;
    }
    std::size_t length = 0;
    bool has_run_out = false;
    while (!has_run_out) {
        const std::string_view rest(buffer_.data() + start_, end_ - start_);
        length = std::min(rest.find('\n', length), rest.size());
        if (length > longest_line) {
            ++line_number_;
            throw error("this line is longer than 1 MiB");
        }
        if (length < rest.size())
            break;
        has_run_out = !refill();
    }
    has_ended_ = has_run_out && length == 0;
    if (has_ended_)
        return false;
    is_line_open_ = has_run_out;
    line_ = {buffer_.data() + start_, length};
    start_ += length + (is_line_open_ ? 0 : 1);
    line_.remove_suffix(line_.ends_with('\r') ? 1 : 0);
    if (++line_number_ == 1 && (line_.starts_with("\xFF\xFE") || line_.starts_with("\xFE\xFF")))
        throw error("this text is in UTF-16; save it as UTF-8");
    if (line_number_ == 1 && line_.starts_with("PK\3\4"))
        throw InputError("this is a zip archive: unpack it first", {name_});
    if (line_number_ == 1 && trimmed(line_).find('\r') != std::string_view::npos)
        throw error("the lines end in a carriage return alone; save the file with LF or CRLF");
    line_.remove_prefix(line_number_ == 1 && line_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    return true;
}

bool InputStream::next_filled_line() {
    while (next_line())
        if (std::ranges::any_of(line_, [](char c) { return c != ' ' && c != '\t' && c != '\r'; }))
            return true;
    return false;
}

std::string InputStream::bytes_at(std::uint64_t offset, std::uint64_t count) {
    std::string bytes;
    if (offset > std::uint64_t{1} << 43)
        return bytes;
    // What is held may have been rewritten since.
    buffer_offset_ = -1;
    start_ = end_ = 0;
    go_to({static_cast<std::int64_t>(offset)});
    while (bytes.size() < count && refill(count - bytes.size())) {
        start_ = end_;
        bytes.append(buffer_.data(), start_);
    }
    return bytes;
}

std::string InputStream::all_bytes() {
    std::error_code error;
    const std::uintmax_t on_disk = std::filesystem::file_size(name_, error);
    std::string bytes;
    bytes.reserve(error ? 0 : on_disk);
    for (go_to({}); start_ < end_ || refill(); start_ = end_)
        bytes.append(buffer_, start_, end_ - start_);
    return bytes;
}

std::string bytes_of_named_file(const std::string& path, const Location& named_at) {
    if (std::error_code ignored; std::filesystem::is_other(path, ignored))
        throw InputError(fmt::format("cannot read {}: it is no ordinary file", path), named_at);
    return InputStream(path, named_at).all_bytes();
}

} // namespace nanscope
