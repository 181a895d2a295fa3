#pragma once

#include "sim/formats/input_stream.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace nanscope {

struct ParticleFormat;

struct ReadOptions {
    std::string atom_style;  ///< of a LAMMPS data file; empty to find it out
    bool is_growing = false; ///< then a frame counts only once its last line has ended
    Location named_at;
    Texts columns;            ///< their names, in place of the file's own; empty to take those or guess
    bool ends_series = false; ///< it is the last of several files, where a program that was stopped left off
};

/// The frames of a particle file, of which only the one that is asked for is in memory.
class FrameReader {
public:
    /// A file, or the series in a folder or of a pattern.
    static std::unique_ptr<FrameReader> open(const std::string& path, const ReadOptions& options = {});
    static std::unique_ptr<FrameReader> open_file(const std::string& path, const ReadOptions& options);
    /// The names are those that FileSeries takes.
    static std::unique_ptr<FrameReader> open_series(const Texts& names, const ReadOptions& options);
    virtual ~FrameReader() = default;

    /// Nothing beyond the last whole frame. A first frame that is not whole throws.
    virtual std::optional<ParticleFile> read(std::size_t frame) = 0;
    /// Whether anything of this frame is there, which is far quicker to find out.
    virtual bool begins(std::size_t frame) = 0;
    /// How the frame after the last was found to be cut short; empty if it was not.
    const std::string& truncation() const { return truncation_; }

    const ParticleFormat* format = nullptr; ///< in a series, that of the first file

protected:
    /// Leaves out a frame that is cut short, and says so in truncation(). Without its first, a file is refused.
    void leave_out(std::size_t frame, const TruncatedFile& cut);

    std::string truncation_;
};

/// Reads a text file's next frame, or without `file` only goes past it. False where none begins.
using FrameParser = std::function<bool(InputStream& stream, ParticleFile* file)>;

/// The reader of any text format whose frames follow each other.
std::unique_ptr<FrameReader> open_text_reader(InputStream stream, const ReadOptions& options, FrameParser parse);

/// Reads so many rows with `read`, which is empty where they are only to be passed.
void for_each_row(InputStream& stream, std::int64_t count, const std::function<void()>& read);

} // namespace nanscope
