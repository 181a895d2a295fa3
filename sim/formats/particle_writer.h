#pragma once

#include "sim/core/files.h"
#include "sim/formats/frame_reader.h"

#include <memory>
#include <set>
#include <string>

namespace nanscope {

struct WriteOptions {
    OutputFile::Mode mode = OutputFile::Mode::Replace;
    bool has_several_frames = false;
    std::string atom_style; ///< of a LAMMPS data file; empty for the one that keeps most
};

/// Writes frames in the format that the path names, through gzip if it ends in ".gz".
class ParticleWriter {
public:
    /// Throws an InputError for a name of no known format, or of one that cannot hold several frames where it must.
    static FileFormat check(const std::string& path, bool has_several_frames);
    static std::unique_ptr<ParticleWriter> open(const std::string& path, const WriteOptions& options = {});
    virtual ~ParticleWriter() = default;

    virtual void write(ParticleFile frame) = 0;
    virtual void finish() = 0;

    /// What the format could not keep as it was.
    std::set<std::string> notes;
};

} // namespace nanscope
