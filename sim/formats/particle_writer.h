#pragma once

#include "sim/base/files.h"
#include "sim/base/growing_file.h"
#include "sim/formats/frame_reader.h"

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace nanscope {

struct WriteOptions {
    OutputFile::Mode mode = OutputFile::Mode::Replace;
    bool has_several_frames = false;
    std::string atom_style; ///< of a LAMMPS data file; empty for the one that keeps most
    std::string encoding;   ///< one of the format's; empty for its first
};

/// Writes frames in the format that the path names, through gzip if it ends in ".gz".
class ParticleWriter {
public:
    /// Throws an InputError for a name of no known format, or of one that cannot do what the options ask.
    static const ParticleFormat& check(const std::string& path, const WriteOptions& options);
    static const ParticleFormat& check(const std::string& path, bool has_several_frames) {
        return check(path, WriteOptions{.has_several_frames = has_several_frames});
    }
    static std::unique_ptr<ParticleWriter> open(const std::string& path, const WriteOptions& options = {});
    /// Writes on in a file that is empty, or has been taken back to a mark with this layout.
    static std::unique_ptr<ParticleWriter> open(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                const std::vector<std::uint64_t>& layout);
    virtual ~ParticleWriter() = default;

    virtual void write(ParticleFile frame) = 0;
    virtual void finish() = 0;
    /// What another writer needs in order to go on after the frames so far.
    virtual std::vector<std::uint64_t> layout() const = 0;

    /// What the format could not keep as it was.
    std::set<std::string> notes;
};

} // namespace nanscope
