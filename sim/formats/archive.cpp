#include "sim/formats/archive.h"

#include "sim/base/text.h"
#include "sim/formats/particle_file.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <utility>

namespace nanscope {

Archive::Archive(std::string name) : name_(std::move(name)), handle_(archive_read_new(), archive_read_free) {}

void Archive::fail() const {
    const char* said = archive_error_string(handle_.get());
    const std::string cause(trimmed(said ? said : "it cannot be unpacked"));
    // The second is how xz says it.
    if (lower_case(cause).find("truncated") != std::string::npos || cause.find("No progress") != std::string::npos)
        throw TruncatedFile("the file is truncated: " + cause, {name_});
    throw InputError("the file is damaged: " + cause, {name_});
}

std::optional<Archive> Archive::of_compressed_file(const std::string& path) {
    Archive opened(path);
    archive* handle = opened.handle_.get();
    archive_read_support_filter_bzip2(handle);
    archive_read_support_filter_xz(handle);
    archive_read_support_filter_zstd(handle);
    archive_read_support_format_raw(handle);
    archive_read_support_format_empty(handle);
    if (archive_read_open_filename(handle, path.c_str(), 1 << 14) != ARCHIVE_OK)
        opened.fail();
    if (archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE || !opened.next_member())
        return std::nullopt;
    return opened;
}

Archive Archive::of_xz_bytes(std::string_view bytes, const std::string& name) {
    Archive opened(name);
    archive* handle = opened.handle_.get();
    archive_read_support_filter_xz(handle);
    archive_read_support_format_raw(handle);
    if (archive_read_open_memory(handle, bytes.data(), bytes.size()) != ARCHIVE_OK ||
        archive_filter_code(handle, 0) == ARCHIVE_FILTER_NONE || !opened.next_member())
        opened.fail();
    return opened;
}

Archive Archive::of_zip_bytes(std::string_view bytes, const std::string& name) {
    Archive opened(name);
    archive_read_support_format_zip(opened.handle_.get());
    if (archive_read_open_memory(opened.handle_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
        throw InputError("this is not a zip archive", {name});
    return opened;
}

std::optional<std::string> Archive::next_member() {
    archive_entry* entry = nullptr;
    const int result = archive_read_next_header(handle_.get(), &entry);
    if (result == ARCHIVE_EOF)
        return std::nullopt;
    // It warns of a name that the locale cannot spell.
    if (result != ARCHIVE_OK && result != ARCHIVE_WARN)
        fail();
    const char* name = archive_entry_pathname_utf8(entry);
    return name ? name : "unnamed";
}

std::size_t Archive::read(std::span<char> into) {
    const la_ssize_t count = archive_read_data(handle_.get(), into.data(), into.size());
    if (count < 0)
        fail();
    return static_cast<std::size_t>(count);
}

std::string Archive::read_up_to(std::uint64_t most) {
    std::string bytes;
    for (std::size_t count = 1; count > 0 && bytes.size() < most;) {
        const std::size_t held = bytes.size();
        bytes.resize(held + std::min<std::uint64_t>(most - held, 1 << 16));
        count = read(std::span(bytes).subspan(held));
        bytes.resize(held + count);
    }
    return bytes;
}

} // namespace nanscope
