#pragma once

#include "app/cli/commands.h"

namespace nanscope {

struct Device;

/// One line of `bench`: repeated measurements of one thing.
struct Measurement {
    std::string name;
    std::size_t particles = 0;
    std::string unit;
    std::vector<double> repeats;
    std::string note; ///< what was checked about the work that was timed
    bool sound = true;
};

using Measurements = std::vector<Measurement>;

/// Particle-steps per second of a built-in scene, at each of its usual counts or at the one that --set gives.
Measurements measure_stepping(const std::string& scene_name, const Options& options, const Device& device);

/// A real window playing `melt` flat out: its frames, its steps, and the bytes that cross the host.
Measurements measure_window(const std::string& name, const Options& options, const Device& device);

} // namespace nanscope
