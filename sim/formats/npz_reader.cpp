#include "sim/base/text.h"
#include "sim/formats/archive.h"
#include "sim/formats/column_role.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/npy_array.h"
#include "sim/formats/table_extras.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// An archive of arrays, all of which are kept in memory. The positions say how many frames and particles there are,
/// and each other array is placed by its shape.
class NpzFrames : public FrameReader {
public:
    NpzFrames(InputStream& stream, Texts columns) : path_(stream.name()), columns_(std::move(columns)) {
        unpack(stream.all_bytes());
        if (members_.size() > 1 && members_.size() == columns_.size())
            rename_arrays();
        choose_positions();
        Texts ignored;
        for (NpzMember& member : members_)
            if (member.use = use_of(member); member.use == Use::None)
                ignored.push_back(fmt::format("{} {}", in_quotes(member.name), member.array.header().shape_text()));
        if (!ignored.empty())
            notes_.push_back(fmt::format("{}: ignoring the arrays that have no numbers or texts for each particle: {}",
                                         path_, join(ignored, ", ")));
    }

    bool begins(std::size_t frame) override { return frame < frames_.value_or(1); }

    std::optional<ParticleFile> read(std::size_t frame) override {
        if (!begins(frame))
            return std::nullopt;
        ParticleFile file{.is_single = true};
        std::vector<NamedArray> arrays;
        for (NpzMember& member : members_) {
            if (member.use != Use::EachFrame && member.use != Use::AllFrames)
                continue;
            const auto slice = member.use == Use::EachFrame ? std::optional<std::uint64_t>(frame) : std::nullopt;
            if (is_one_table_) {
                file = frame_of_rows(member.array, slice, columns_, path_);
                continue;
            }
            file.is_single &= !member.array.has_doubles();
            for (NamedArray& array : member.array.read(slice)) {
                array.name = array.name.empty() ? member.name : array.name;
                arrays.push_back(std::move(array));
            }
        }
        if (!is_one_table_) {
            fill_from_arrays(file, arrays, path_);
            interpret_short_names(file, path_);
        }
        for (NpzMember& member : members_)
            if (member.use == Use::Time || member.use == Use::Step)
                take_label(member, frame, file);
        file.notes.insert(file.notes.end(), notes_.begin(), notes_.end());
        return file;
    }

private:
    enum class Use { None, EachFrame, AllFrames, Time, Step };

    struct NpzMember {
        std::string name;
        NpyArray array;
        Use use = Use::None;
    };

    void unpack(const std::string& bytes) {
        if (bytes.size() < 4)
            throw TruncatedFile("the file is empty", {path_});
        Archive archive = Archive::of_zip_bytes(bytes, path_);
        while (const std::optional<std::string> name = archive.next_member()) {
            if (members_.size() + notes_.size() == most_columns)
                throw InputError("there are more than 10,000 arrays", {path_});
            if (!name->ends_with(".npy")) {
                notes_.push_back(fmt::format("{}: ignoring {}, which is no array", path_, in_quotes(*name)));
                continue;
            }
            const auto content = std::make_shared<const std::string>(archive.read_up_to(UINT64_MAX));
            NpyArray array(
                [content](std::uint64_t offset, std::uint64_t count) {
                    return content->substr(std::min<std::uint64_t>(offset, content->size()), count);
                },
                fmt::format("{}({})", path_, *name));
            const NpyHeader& header = array.header();
            if (header.elements() * static_cast<double>(header.element_size()) >
                static_cast<double>(content->size() - header.data_offset))
                throw InputError(
                    fmt::format("the array {} is too short for its shape {}", in_quotes(*name), header.shape_text()),
                    {path_});
            members_.push_back({name->substr(0, name->size() - 4), std::move(array)});
        }
    }

    /// savez(file, x, v) calls them arr_0 and arr_1.
    void rename_arrays() {
        for (std::size_t place = 0; place < members_.size(); ++place)
            members_[place].name = columns_[place];
        std::erase_if(members_, [](const NpzMember& member) { return member.name == skipped_column; });
        columns_.clear();
    }

    /// Also finds the numbers of frames and particles.
    void choose_positions() {
        const auto axes = [](const NpzMember& member) { return member.array.header().shape.size(); };
        const auto is_vectors = [&](const NpzMember& member) {
            const NpyHeader& header = member.array.header();
            return names_positions(member.name) && !header.has_records && axes(member) >= 2 && axes(member) <= 3 &&
                   header.shape.back() >= 2 && header.shape.back() <= 4;
        };
        const auto is_x = [&](const NpzMember& member) {
            const ColumnRole role = ColumnRole::named(member.name);
            return role.field == ColumnRole::Field::Position && role.axis == 0 && axes(member) >= 1 &&
                   axes(member) <= 2;
        };
        const bool has_y = std::ranges::any_of(members_, [](const NpzMember& member) {
            const ColumnRole role = ColumnRole::named(member.name);
            return role.field == ColumnRole::Field::Position && role.axis == 1;
        });
        auto chosen = has_y ? std::ranges::find_if(members_, is_x) : members_.end();
        bool has_frames = chosen != members_.end() && axes(*chosen) == 2;
        if (chosen == members_.end() && (chosen = std::ranges::find_if(members_, is_vectors)) != members_.end())
            has_frames = axes(*chosen) == 3;
        is_one_table_ = members_.size() == 1 && (chosen == members_.end() || !columns_.empty());
        if (is_one_table_) {
            chosen = members_.begin();
            has_frames = has_axis_for_frames(chosen->array.header(), path_);
        } else if (chosen == members_.end()) {
            Texts names;
            for (const NpzMember& member : members_)
                names.push_back(fmt::format("{} {}", in_quotes(member.name), member.array.header().shape_text()));
            throw InputError(fmt::format("no array holds the positions, under a name such as position, pos or x and y; "
                                         "there are {}. --columns gives each array another name, as in pos,vel",
                                         names.empty() ? "none at all" : join(names, ", ")),
                             {path_});
        } else if (!columns_.empty()) {
            throw InputError(fmt::format("--columns must have one name for each of its {} arrays", members_.size()),
                             {path_});
        }
        const NpyHeader& header = chosen->array.header();
        if (header.elements() == 0 || header.element_size() == 0)
            throw InputError(fmt::format("the array {} holds no numbers", in_quotes(chosen->name)), {path_});
        frames_ = has_frames ? std::optional(header.shape[0]) : std::nullopt;
        count_ = header.shape[has_frames ? 1 : 0];
    }

    Use use_of(const NpzMember& member) const {
        const NpyHeader& header = member.array.header();
        const std::vector<std::uint64_t>& shape = header.shape;
        const std::string name = lower_case(member.name);
        if (header.element_size() == 0 || header.elements() == 0)
            return Use::None;
        if (shape.size() < 2 && header.elements() == static_cast<double>(frames_.value_or(1)) && !header.has_records &&
            header.fields[0].scalar()) {
            if (name == "t" || name == "time" || name == "times")
                return Use::Time;
            if (name == "step" || name == "steps" || name == "timestep")
                return Use::Step;
        }
        // With as many frames as particles, only the name tells (N, 3) from (frames, N).
        const bool may_have_frames =
            shape.size() > 2 || (shape.size() == 2 && (!names_vectors(name) || name == "x" || name == "u" ||
                                                       name == "v" || name == "r" || name == "p" || shape[1] > 4));
        if (may_have_frames && shape[0] == frames_ && shape[1] == count_)
            return Use::EachFrame;
        return !shape.empty() && shape[0] == count_ ? Use::AllFrames : Use::None;
    }

    static void take_label(NpzMember& member, std::size_t frame, ParticleFile& file) {
        const auto slice = member.array.header().shape.empty() ? std::nullopt : std::optional<std::uint64_t>(frame);
        const double value = member.array.read(slice).at(0).numbers.at(0);
        if (member.use == Use::Time)
            file.time = value;
        else if (std::abs(value) <= 0x1p53)
            file.step = static_cast<std::int64_t>(value);
    }

    std::string path_;
    Texts columns_;
    std::vector<NpzMember> members_;
    bool is_one_table_ = false;           ///< its only array is read as a .npy file is
    std::optional<std::uint64_t> frames_; ///< nothing if no axis counts them
    std::uint64_t count_ = 0;
    Texts notes_;
};

} // namespace

std::unique_ptr<FrameReader> open_npz_reader(InputStream stream, const ReadOptions& options) {
    return std::make_unique<NpzFrames>(stream, options.columns);
}

} // namespace nanscope
