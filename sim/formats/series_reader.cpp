#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/frame_reader.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// The frames of one file after another. Only one file is open at a time.
class SeriesFrames : public FrameReader {
public:
    SeriesFrames(FileSeries series, ReadOptions options) : series_(std::move(series)), options_(std::move(options)) {
        format = reader_of(0).format;
    }

    bool begins(std::size_t frame) override { return member_of(frame).has_value(); }

    std::optional<ParticleFile> read(std::size_t frame) override {
        const std::optional<std::size_t> member = member_of(frame);
        if (!member)
            return std::nullopt;
        const bool is_last = *member + 1 == series_.members().size();
        const std::size_t within = frame - first_frames_[*member];
        if (frame > 0 && is_last && options_.is_growing && may_be_unfinished(*member, within))
            return std::nullopt;
        const std::string path = series_.members()[*member];
        std::optional<ParticleFile> file;
        try {
            file = reader_of(*member).read(within);
            truncation_ = reader_->truncation();
        } catch (const TruncatedFile& cut) {
            if (!is_last)
                throw;
            leave_out(frame, cut);
            reader_.reset();
        }
        if (!file && !is_last)
            throw InputError(truncation_.empty() ? "it ends within a frame, though the series goes on" : truncation_,
                             {truncation_.empty() ? path : series_.name()});
        if (!file)
            return std::nullopt;
        if (!file->step && within == 0 && !reader_->begins(1)) {
            const NameLabels& labels = series_.labels();
            if (!labels.steps.empty())
                file->step = labels.steps[*member];
            if (!labels.times.empty() && !file->time)
                file->time = labels.times[*member];
        }
        if (file->member.empty())
            file->member = std::filesystem::path(path).lexically_normal();
        // Or else each file would repeat them.
        file->rename_in_notes(path, series_.name());
        file->notes.insert(file->notes.end(), series_.notes().begin(), series_.notes().end());
        return file;
    }

private:
    FrameReader& reader_of(std::size_t member) {
        if (!reader_ || open_member_ != member) {
            reader_.reset();
            ReadOptions options = options_;
            options.is_growing = false;
            options.ends_series = member > 0 && member + 1 == series_.members().size() && !options_.is_growing;
            reader_ = FrameReader::open_file(series_.members()[member], options);
            open_member_ = member;
        }
        return *reader_;
    }

    /// Many formats do not show whether a file is whole. So the newest counts once it has been left alone for a while.
    bool may_be_unfinished(std::size_t member, std::size_t within) {
        std::error_code ignored;
        const auto written = std::filesystem::last_write_time(series_.members()[member], ignored);
        // The file's own time may come from the clock of another machine.
        if (const auto state = std::pair(member, written); std::exchange(newest_, state) != state) {
            newest_since_ = std::chrono::steady_clock::now();
            // It may have judged the file by its first few bytes.
            if (within == 0)
                reader_.reset();
        }
        if (std::chrono::steady_clock::now() - newest_since_ >= std::chrono::seconds(1) ||
            (within > 0 && has_frame(member, within + 1)))
            return false;
        series_.look_for_more();
        return member + 1 == series_.members().size();
    }

    bool has_frame(std::size_t member, std::size_t within) {
        if (within == 0)
            return true;
        try {
            return reader_of(member).begins(within);
        } catch (const TruncatedFile&) {
            // Reading its first frame will say so.
            reader_.reset();
            return false;
        }
    }

    /// Counts the frames of the files as far as it must.
    std::optional<std::size_t> member_of(std::size_t frame) {
        while (counted_ <= frame) {
            const std::size_t member = first_frames_.size() - 1;
            if (has_frame(member, counted_ - first_frames_[member])) {
                ++counted_;
                continue;
            }
            if (member + 1 == series_.members().size() && options_.is_growing)
                series_.look_for_more();
            if (member + 1 == series_.members().size())
                return std::nullopt;
            first_frames_.push_back(counted_);
        }
        return std::ranges::upper_bound(first_frames_, frame) - first_frames_.begin() - 1;
    }

    FileSeries series_;
    ReadOptions options_;
    std::vector<std::size_t> first_frames_{0}; ///< of each file that has been reached
    std::size_t counted_ = 0;                  ///< the frames that are known to begin
    std::unique_ptr<FrameReader> reader_;
    std::size_t open_member_ = 0;
    std::pair<std::size_t, std::filesystem::file_time_type> newest_;
    std::chrono::steady_clock::time_point newest_since_;
};

} // namespace

std::unique_ptr<FrameReader> FrameReader::open_series(const Texts& names, const ReadOptions& options) {
    return std::make_unique<SeriesFrames>(FileSeries(names), options);
}

} // namespace nanscope
