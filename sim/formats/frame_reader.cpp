#include "sim/formats/frame_reader.h"

#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nanscope {

namespace {

/// Remembers where each frame begins, as far as it has come.
class TextFrames : public FrameReader {
public:
    TextFrames(InputStream stream, FrameParser parse, const ReadOptions& options)
        : stream_(std::move(stream)), parse_(std::move(parse)), is_growing_(options.is_growing),
          ends_series_(options.ends_series) {}

    std::optional<ParticleFile> read(std::size_t frame) override {
        ParticleFile file;
        return reach(frame) && take(frame, &file) ? std::optional(std::move(file)) : std::nullopt;
    }

    bool begins(std::size_t frame) override {
        if (!reach(frame))
            return false;
        stream_.go_to(starts_[frame]);
        return stream_.next_filled_line();
    }

private:
    bool reach(std::size_t frame) {
        while (starts_.size() <= frame)
            if (!take(starts_.size() - 1, nullptr))
                return false;
        return true;
    }

    bool take(std::size_t frame, ParticleFile* file) {
        stream_.go_to(starts_[frame]);
        try {
            if (!parse_(stream_, file)) {
                if (frame == 0)
                    throw TruncatedFile("the file is empty", stream_.where());
                return false;
            }
            // A table's frame is known to be whole only once the next begins.
            if ((stream_.is_line_open() || stream_.has_ended()) && is_growing_ && frame > 0)
                return false;
        } catch (const TruncatedFile& cut) {
            leave_out(frame, cut);
            return false;
        }
        if (file)
            note_signs_of_a_cut(frame, *file);
        if (frame + 1 == starts_.size()) {
            starts_.push_back(stream_.place());
            truncation_.clear();
        }
        return true;
    }

    void note_signs_of_a_cut(std::size_t frame, ParticleFile& file) const {
        if ((stream_.is_line_open() || stream_.has_ended()) && stream_.is_compression_unfinished() && !is_growing_)
            file.notes.push_back(stream_.name() +
                                 ": the compressed data ends early, so the last frame may be cut short");
        // A single frame that was typed often lacks the break.
        else if (stream_.is_line_open() && (frame > 0 || ends_series_))
            file.notes.push_back(stream_.name() +
                                 ": the last line has no line break, so its last number may be cut short");
    }

    InputStream stream_;
    FrameParser parse_;
    bool is_growing_, ends_series_;
    std::vector<InputStream::Place> starts_{{}};
};

} // namespace

std::unique_ptr<FrameReader> open_text_reader(InputStream stream, const ReadOptions& options, FrameParser parse) {
    return std::make_unique<TextFrames>(std::move(stream), std::move(parse), options);
}

void FrameReader::leave_out(std::size_t frame, const TruncatedFile& cut) {
    if (frame == 0)
        throw cut;
    truncation_ = fmt::format("{}; frame {} is left out", describe(cut), frame);
}

std::unique_ptr<FrameReader> FrameReader::open(const std::string& path, const ReadOptions& options) {
    return is_series(path) ? open_series({path}, options) : open_file(path, options);
}

std::unique_ptr<FrameReader> FrameReader::open_file(const std::string& path, const ReadOptions& options) {
    InputStream stream(path, options.named_at);
    const ParticleFormat* format = format_of_file(stream, !options.columns.empty());
    if (!format)
        throw InputError(fmt::format("the name does not say what kind of particle file this is: it should end in {}. "
                                     "With --columns, any file is read as a table",
                                     particle_extensions_text()),
                         {path});
    if (!options.columns.empty() && !format->takes_columns)
        throw InputError(fmt::format("a {} file names its own columns, so --columns cannot", format->name), {path});
    // So a program leaves a file that it has only just opened, whatever the format.
    if (std::error_code ignored; std::filesystem::file_size(path, ignored) == 0)
        throw TruncatedFile("the file is empty", {path});
    std::unique_ptr<FrameReader> reader = format->open_reader(std::move(stream), options);
    reader->format = format;
    return reader;
}

void for_each_row(InputStream& stream, std::int64_t count, const std::function<void()>& read) {
    for (std::int64_t row = 0; row < count; ++row) {
        if (!stream.next_filled_line())
            throw TruncatedFile(
                fmt::format("the file is truncated: it ends after {} of {}", with_commas(row), counted(count, "row")),
                stream.where());
        if (read)
            read();
    }
}

} // namespace nanscope
