#include "sim/formats/byte_source.h"

#include "sim/base/files.h"
#include "sim/formats/archive.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string_view>
#include <utility>

namespace nanscope {

namespace {

/// For plain files and gzip. Unlike libarchive, zlib can jump about in the first, and go on where the second has grown.
class ZlibSource : public ByteSource {
public:
    ZlibSource(std::string path, gzFile file) : path_(std::move(path)), file_(file, gzclose) {}

    std::size_t read(std::span<char> into) override {
        gzclearerr(file_.get());
        const int count = gzread(file_.get(), into.data(), static_cast<unsigned>(into.size()));
        if (int code = 0; count < 0) {
            const std::string_view cause = gzerror(file_.get(), &code);
            throw InputError(fmt::format("the file is damaged or cannot be read{}",
                                         cause.substr(std::min(path_.size(), cause.size()))),
                             {path_});
        }
        return static_cast<std::size_t>(count);
    }

    void seek(std::int64_t offset) override {
        gzclearerr(file_.get());
        // Until zlib has looked at the header, it would read its way there.
        gzdirect(file_.get());
        if (gzseek(file_.get(), offset, SEEK_SET) < 0)
            throw InputError("cannot go to an earlier or later place in this file", {path_});
    }

    bool is_compression_unfinished() const override {
        int code = Z_OK;
        gzerror(file_.get(), &code);
        return code == Z_BUF_ERROR;
    }

private:
    std::string path_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

/// libarchive reads only forwards, and only up to the first end or error. For anything else it starts again.
class ArchiveSource : public ByteSource {
public:
    ArchiveSource(std::string path, Archive archive)
        : path_(std::move(path)), size_when_opened_(size_on_disk()), archive_(std::move(archive)) {}

    std::size_t read(std::span<char> into) override {
        if (wanted_ < reached_ || has_failed_ || (has_ended_ && size_on_disk() != size_when_opened_))
            start_again();
        while (reached_ < wanted_ && !has_ended_)
            take(into.first(std::min(into.size(), static_cast<std::size_t>(wanted_ - reached_))));
        const std::size_t count = has_ended_ ? 0 : take(into);
        wanted_ += static_cast<std::int64_t>(count);
        return count;
    }

    void seek(std::int64_t offset) override { wanted_ = offset; }

private:
    std::uintmax_t size_on_disk() const {
        std::error_code ignored;
        return std::filesystem::file_size(path_, ignored);
    }

    void start_again() {
        size_when_opened_ = size_on_disk();
        std::optional<Archive> again = Archive::of_compressed_file(path_);
        if (!again)
            throw InputError("the file has been replaced since it was opened; open it again", {path_});
        archive_ = std::move(*again);
        reached_ = 0;
        has_failed_ = has_ended_ = false;
    }

    std::size_t take(std::span<char> into) {
        has_failed_ = true; // until it has returned
        const std::size_t count = archive_.read(into);
        has_failed_ = false;
        has_ended_ = count == 0;
        reached_ += static_cast<std::int64_t>(count);
        return count;
    }

    std::string path_;
    std::uintmax_t size_when_opened_;
    Archive archive_;
    std::int64_t wanted_ = 0, reached_ = 0;
    bool has_failed_ = false, has_ended_ = false;
};

} // namespace

std::unique_ptr<ByteSource> ByteSource::open(const std::string& path, const Location& named_at) {
    std::error_code ignored;
    gzFile file = std::filesystem::is_directory(path, ignored) ? nullptr : gzopen(path.c_str(), "rbe");
    if (!file) {
        open_input(path, named_at); // which says why
        throw InputError("cannot be read", {path});
    }
    auto plain = std::make_unique<ZlibSource>(path, file);
    // What libarchive took out of a pipe would be lost.
    if (std::filesystem::is_regular_file(path, ignored))
        if (std::optional<Archive> archive = Archive::of_compressed_file(path))
            return std::make_unique<ArchiveSource>(path, std::move(*archive));
    return plain;
}

} // namespace nanscope
