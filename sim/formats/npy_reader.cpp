#include "sim/base/text.h"
#include "sim/formats/column_role.h"
#include "sim/formats/npy_array.h"
#include "sim/formats/particle_format.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace nanscope {

namespace {

NpyArray array_in(InputStream& stream) {
    return {[&stream](std::uint64_t offset, std::uint64_t count) { return stream.bytes_at(offset, count); },
            stream.name()};
}

class NpyFrames : public FrameReader {
public:
    NpyFrames(InputStream stream, Texts columns)
        : stream_(std::move(stream)), array_(array_in(stream_)), columns_(std::move(columns)),
          has_frames_(has_axis_for_frames(array_.header(), stream_.name())) {
        // Empty frames would let a few bytes claim endless ones.
        if (has_frames_ && array_.header().elements() == 0)
            throw InputError("this array is empty: its shape is " + array_.header().shape_text(), {stream_.name()});
    }

    bool begins(std::size_t frame) override {
        const NpyHeader& header = array_.header();
        if (frame == 0 || !has_frames_ || frame >= header.shape[0])
            return frame == 0;
        // The frame that a truncated file ends in, or just before, is the last to begin.
        const double start = header.elements() / static_cast<double>(header.shape[0]) *
                             static_cast<double>(header.element_size()) * static_cast<double>(frame);
        return start < 0x1p43 &&
               !stream_.bytes_at(header.data_offset + static_cast<std::uint64_t>(start) - 1, 1).empty();
    }

    std::optional<ParticleFile> read(std::size_t frame) override {
        if (frame >= (has_frames_ ? array_.header().shape[0] : 1))
            return std::nullopt;
        try {
            return frame_of_rows(array_, has_frames_ ? std::optional(frame) : std::nullopt, columns_, stream_.name());
        } catch (const TruncatedFile& cut) {
            leave_out(frame, cut);
            return std::nullopt;
        }
    }

private:
    InputStream stream_;
    NpyArray array_;
    Texts columns_;
    bool has_frames_;
};

} // namespace

std::unique_ptr<FrameReader> open_npy_reader(InputStream stream, const ReadOptions& options) {
    return std::make_unique<NpyFrames>(std::move(stream), options.columns);
}

std::optional<ColumnPreview> preview_npy(InputStream stream) {
    NpyArray array = array_in(stream);
    const bool has_frames = has_axis_for_frames(array.header(), stream.name());
    if (array.header().has_records || array.header().elements() == 0)
        return std::nullopt;
    const NamedArray all = std::move(array.read(has_frames ? std::optional<std::uint64_t>(0) : std::nullopt)[0]);
    ColumnPreview preview{.names = guessed_array_columns(all.components), .are_guessed = true};
    for (std::size_t row = 0; row < std::min(all.rows(), ColumnPreview::most_rows); ++row) {
        Texts& cells = preview.rows.emplace_back();
        for (std::size_t column = 0; column < all.components; ++column)
            cells.push_back(short_number(all.numbers[row * all.components + column], 7));
    }
    return preview;
}

} // namespace nanscope
