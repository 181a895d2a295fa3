#include "sim/base/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/vtk_document.h"
#include "sim/formats/vtk_points.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// A ParaView collection, which lists the files of each time.
class CollectionFrames : public FrameReader {
public:
    CollectionFrames(std::string path, bool is_growing) : path_(std::move(path)), is_growing_(is_growing) {
        read_index();
        if (frames_.empty())
            throw InputError("this collection lists no DataSet with a file", {path_});
    }

    bool begins(std::size_t frame) override {
        if (frame >= frames_.size() && is_growing_)
            read_index_again();
        return frame < frames_.size();
    }

    std::optional<ParticleFile> read(std::size_t frame) override {
        if (!begins(frame))
            return std::nullopt;
        const auto& [time, parts] = frames_[frame];
        const bool may_be_cut = frame > 0 && frame + 1 == frames_.size();
        VtkPoints points;
        try {
            for (const std::string& part : parts) {
                if (std::error_code ignored; may_be_cut && !std::filesystem::exists(part, ignored))
                    throw TruncatedFile("this file is listed, but is not there", {part});
                points.append(parse_vtk(bytes_of_named_file(part, {path_}), part), part);
            }
        } catch (const TruncatedFile& cut) {
            if (!may_be_cut)
                throw;
            leave_out(frame, cut);
            return std::nullopt;
        }
        truncation_.clear();
        ParticleFile file = frame_of(points, parts[0]);
        for (const std::string& part : parts)
            file.rename_in_notes(part, path_);
        file.notes.insert(file.notes.end(), notes_.begin(), notes_.end());
        file.time = time;
        file.member = parts.size() == 1 ? parts[0] : "";
        return file;
    }

private:
    /// Beside its particles a program may list its walls, probes and so on, under other names.
    static std::string kind_of(pugi::xml_node entry) {
        return entry.attribute(*entry.attribute("name").value() ? "name" : "group").value();
    }

    /// Most programs write the whole list anew for each frame, so it may be met empty or half written.
    void read_index_again() {
        auto known = frames_;
        try {
            read_index();
        } catch (const TruncatedFile&) {
            return;
        }
        if (frames_.size() < known.size())
            frames_ = std::move(known);
    }

    void read_index() {
        const VtkDocument document(InputStream(path_).all_bytes(), path_);
        if (document.type() != "Collection")
            throw InputError(fmt::format("a .pvd file has the type Collection, not {}", in_quotes(document.type())),
                             {path_});
        std::map<std::string, std::map<double, Texts>> by_kind;
        std::string chosen;
        for (const pugi::xml_node entry : document.root().child("Collection").children("DataSet")) {
            const std::string name = entry.attribute("file").value(), kind = kind_of(entry);
            if (document.is_cut_within(entry))
                break;
            const std::optional<double> time = parse_number(trimmed(entry.attribute("timestep").as_string("0")));
            if (name.empty() || !time || std::isnan(*time))
                throw InputError("a DataSet needs a file, and a number for its timestep", document.place_of(entry));
            if (by_kind.empty() || lower_case(kind) == "particles")
                chosen = kind;
            // A job that is restarted lists some of its files again.
            if (Texts& parts = by_kind[kind][*time]; std::ranges::count(parts, document.path_of(name)) == 0)
                parts.push_back(document.path_of(name));
        }
        std::map<double, Texts> frames = std::move(by_kind[chosen]);
        by_kind.erase(chosen);
        // Other programs give each time a name of its own.
        if (frames.size() == 1 && std::ranges::all_of(by_kind, [&](const auto& kind) {
                return kind.second.size() == 1 && !frames.contains(kind.second.begin()->first);
            }))
            for (auto& [kind, more] : std::exchange(by_kind, {}))
                for (auto& [time, parts] : more)
                    frames[time].insert(frames[time].end(), parts.begin(), parts.end());
        frames_.assign(frames.begin(), frames.end());
        notes_.clear();
        Texts others;
        for (const auto& [kind, times] : by_kind)
            others.push_back(in_quotes(kind));
        if (!others.empty())
            notes_.push_back(fmt::format("{}: reading the data sets named {}, and ignoring {}", path_,
                                         in_quotes(chosen), join(others, ", ")));
        if (document.is_unclosed() && !is_growing_)
            notes_.push_back(path_ + ": its list is not closed, so later frames may be missing from it");
    }

    std::string path_;
    bool is_growing_;
    std::vector<std::pair<double, Texts>> frames_; ///< each one's time and files
    Texts notes_;
};

} // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): every reader is opened so
std::unique_ptr<FrameReader> open_pvd_reader(InputStream stream, const ReadOptions& options) {
    return std::make_unique<CollectionFrames>(stream.name(), options.is_growing);
}

} // namespace nanscope
