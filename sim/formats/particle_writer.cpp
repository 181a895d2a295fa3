#include "sim/formats/particle_writer.h"

#include "sim/base/text.h"
#include "sim/formats/particle_format.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

std::string formats_with_bonds() {
    Texts names;
    for (const ParticleFormat& format : particle_formats())
        if (format.holds_bonds)
            names.push_back(format.name);
    return join(names, " and ");
}

class TextWriter : public ParticleWriter {
public:
    TextWriter(std::shared_ptr<GrowingFile> file, OutputFile::Mode mode, std::size_t frames, FrameWriter write_frame)
        : holds_bonds_(format_to_write(file->path()).holds_bonds), stream_(std::move(file)), mode_(mode),
          frames_(frames), write_frame_(std::move(write_frame)) {}

    void write(ParticleFile frame) override {
        if (!frame.angles.empty() && !frame.angle_coefficients.rows.empty())
            notes.insert("of the angles, a data file keeps the atoms, and any other file nothing");
        if (!frame.bonds.empty() && !holds_bonds_)
            notes.insert(fmt::format("the bonds are left out: only {} files hold them", formats_with_bonds()));
        write_frame_(stream_, frame, frames_, notes);
        ++frames_;
        if (mode_ == OutputFile::Mode::Stream) {
            stream_.flush();
            stream_.file().end_record();
        }
    }

    void finish() override { stream_.commit(); }
    std::vector<std::uint64_t> layout() const override { return {frames_}; }

private:
    bool holds_bonds_;
    OutputStream stream_;
    OutputFile::Mode mode_;
    std::size_t frames_;
    FrameWriter write_frame_;
};

} // namespace

std::unique_ptr<ParticleWriter> open_text_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                 const std::vector<std::uint64_t>& layout, FrameWriter write_frame) {
    return std::make_unique<TextWriter>(std::move(file), options.mode, layout.empty() ? 0 : layout[0],
                                        std::move(write_frame));
}

const ParticleFormat& ParticleWriter::check(const std::string& path, const WriteOptions& options) {
    const ParticleFormat& format = format_to_write(path);
    if (options.has_several_frames && !format.holds_several_frames)
        throw InputError(
            fmt::format("a {} file holds one frame only; a .pvd, a .dump and others hold several", format.name),
            {path});
    if (!options.encoding.empty() && std::ranges::count(format.encodings, options.encoding) == 0)
        throw InputError(format.encodings.empty()
                             ? fmt::format("a {} file has only one encoding; .gz compresses it", format.name)
                             : fmt::format("the encoding of a {} file is {}, not {}", format.name,
                                           join(format.encodings, " or "), in_quotes(options.encoding)),
                         {path});
    return format;
}

std::unique_ptr<ParticleWriter> ParticleWriter::open(const std::string& path, const WriteOptions& options) {
    check(path, options);
    auto file = std::make_shared<GrowingFile>(path, options.mode);
    file->go_back_to({});
    return open(std::move(file), options, {});
}

std::unique_ptr<ParticleWriter> ParticleWriter::open(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                     const std::vector<std::uint64_t>& layout) {
    const ParticleFormat& format = check(file->path(), options);
    return format.open_writer(std::move(file), options, layout);
}

} // namespace nanscope
