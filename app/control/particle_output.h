#pragma once

#include "sim/engine/timeline.h"
#include "sim/formats/particle_writer.h"

#include <future>
#include <memory>
#include <set>
#include <string>

namespace nanscope {

/// A frame as a particle file holds it, with masses in the scene's units.
ParticleFile file_of(Particles particles, const Setup& setup);

/// Writes a run's states to a particle file. Each is fetched and formatted on another thread while the run goes on.
class ParticleOutput {
public:
    ParticleOutput(const std::string& path, const WriteOptions& options)
        : writer_(ParticleWriter::open(path, options)) {}

    /// Waits only if the frame before is still being written.
    void write(const Timeline& timeline);
    /// Returns what the format could not keep.
    std::set<std::string> finish();

private:
    std::unique_ptr<ParticleWriter> writer_;
    std::future<void> writing_;
};

} // namespace nanscope
