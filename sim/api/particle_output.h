#pragma once

#include "sim/formats/particle_format.h"
#include "sim/formats/particle_writer.h"
#include "sim/replay/timeline.h"

#include <cstdint>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace nanscope {

/// A frame as a particle file holds it, with masses in the scene's units.
ParticleFile file_of(Particles particles, const Setup& setup);

/// Writes a run's states to a particle file. Each is fetched and formatted on another thread while the run goes on.
class ParticleOutput {
public:
    ParticleOutput(const std::string& path, const WriteOptions& options)
        : writer_(ParticleWriter::open(path, options)), counts_crossings_(format_to_write(path).needs_crossings) {}
    /// A trajectory, in a file that is empty or has been taken back to a mark with this layout.
    ParticleOutput(const std::shared_ptr<GrowingFile>& file, const std::vector<std::uint64_t>& layout,
                   const std::string& encoding = {})
        : writer_(ParticleWriter::open(
              file, {.mode = OutputFile::Mode::Stream, .has_several_frames = true, .encoding = encoding}, layout)),
          counts_crossings_(format_to_write(file->path()).needs_crossings) {}

    /// Waits only if the frame before is still being written.
    void write(const Timeline& timeline);
    /// Returns once the last frame is written, or throws why it was not.
    void wait();
    /// After wait().
    std::vector<std::uint64_t> layout() const { return writer_->layout(); }
    /// Returns what the format could not keep.
    std::set<std::string> finish();

private:
    std::unique_ptr<ParticleWriter> writer_;
    bool counts_crossings_; ///< of periodic faces, for a format that has image flags
    std::future<void> writing_;
};

} // namespace nanscope
