#include "sim/formats/particle_format.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

constexpr std::string_view collection_start =
    "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
constexpr std::string_view collection_end = "</Collection>\n</VTKFile>\n";

/// Writes each frame to a file of its own, and only then lists it. Each entry takes the place of the closing tags and
/// repeats them, so the collection is whole after every frame.
class CollectionWriter : public ParticleWriter {
public:
    CollectionWriter(std::shared_ptr<GrowingFile> file, std::string encoding, std::uint64_t frames)
        : file_(std::move(file)), folder_(folder_of_frames(file_->path())), encoding_(std::move(encoding)),
          frames_(frames) {
        if (file_->length() == 0)
            file_->append(std::string(collection_start).append(collection_end));
        else
            list("");
    }

    void write(ParticleFile frame) override {
        std::error_code error;
        if (std::filesystem::create_directory(folder_, error); error)
            throw MachineError(fmt::format("cannot make the folder {}: {}", folder_.string(), error.message()));
        const std::string name = fmt::format("frame_{:06}.vtp", frames_);
        // Frames of one time would be read as the parts of one frame.
        double time = frame.time.value_or(static_cast<double>(frame.step.value_or(frames_)));
        if (has_time_ && !(time > last_time_)) {
            time = last_time_ + 1;
            notes.insert("a collection's times must ascend, so a frame whose time does not is listed 1 after the last");
        }
        last_time_ = time;
        has_time_ = true;
        const std::unique_ptr<ParticleWriter> member = open(folder_ / name, {.encoding = encoding_});
        member->write(std::move(frame));
        member->finish();
        notes.merge(member->notes);

        pugi::xml_document document;
        pugi::xml_node entry = document.append_child("DataSet");
        entry.append_attribute("timestep") = fmt::format("{}", time).c_str();
        entry.append_attribute("file") = (folder_.filename() / name).c_str();
        std::ostringstream line;
        entry.print(line);
        ++frames_;
        list(line.str());
    }

    void finish() override { file_->commit(); }
    std::vector<std::uint64_t> layout() const override { return {frames_}; }

private:
    void list(const std::string& entry) {
        file_->overwrite(file_->length() - collection_end.size(), entry + std::string(collection_end));
        const std::uint64_t fixed_to = file_->length() - collection_end.size();
        file_->end_record(fixed_to - std::min<std::uint64_t>(fixed_to, 1 << 16), fixed_to);
    }

    std::shared_ptr<GrowingFile> file_;
    std::filesystem::path folder_;
    std::string encoding_;
    std::uint64_t frames_;
    double last_time_ = 0;
    bool has_time_ = false;
};

} // namespace

std::unique_ptr<ParticleWriter> open_pvd_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                const std::vector<std::uint64_t>& layout) {
    return std::make_unique<CollectionWriter>(std::move(file), options.encoding, layout.empty() ? 0 : layout[0]);
}

} // namespace nanscope
