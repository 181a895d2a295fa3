#pragma once

#include "app/cli/commands.h"
#include "sim/base/clock.h"

namespace nanscope {

struct Device;
class Timeline;

inline constexpr int repeat_count = 5;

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

/// The seconds that these steps of an Engine or a Timeline take.
template <class Run>
double timed_steps(Run& run, std::int64_t steps) {
    const Clock::time_point start = Clock::now();
    run.advance(steps);
    return seconds_since(start);
}

double resident_megabytes();
/// With --verbose, takes these steps and logs the device's time in each kernel.
void log_profile(Timeline& run, std::int64_t steps);

/// Particle-steps per second of a workload, with its history kept. --verbose adds the device's time in each kernel.
Measurements measure_stepping(const std::string& name, const Options& options, const Device& device);
/// What the watch and the history add to the time of a step of `melt`.
Measurements measure_watching(const std::string& name, const Options& options, const Device& device);
/// What one huge grain adds to the time and the memory of a bed of small ones.
Measurements measure_giant(const std::string& name, const Options& options, const Device& device);

/// A real window playing flat out: its frames, its steps, and the bytes that cross the host.
Measurements measure_window(const std::string& name, const Options& options, const Device& device);
/// The time from starting the program to its first frame.
Measurements measure_starting(const std::string& name, const Options& options, const Device& device);

/// The time of a user's pair-loop kernel with guards, against the same without.
Measurements measure_guards(const std::string& name, const Options& options, const Device& device);
/// The time of a user's kernels with indexed neighbours, guarded and not, against a plain host's loop over them.
Measurements measure_indexed_kernels(const std::string& name, const Options& options, const Device& device);
/// The time from an edit that no compiler has seen to the end of its first step.
Measurements measure_reload(const std::string& name, const Options& options, const Device& device);

/// What watching adds to the time of a program whose step takes a millisecond, and the memory of its recording.
Measurements measure_attaching(const std::string& name, const Options& options, const Device& device);
/// That program. It never returns, and takes --steps for the number of each particle's partners.
Measurements be_attached_to(const std::string& name, const Options& options, const Device& device);

/// The time to reach a random step of a run that has gone on for a minute.
Measurements measure_seeking(const std::string& name, const Options& options, const Device& device);

/// Megabytes of text per second, for a million particles in each text format.
Measurements measure_reading(const std::string& name, const Options& options, const Device& device);

/// The memory of a window that switches scenes, is resized and seeks, in each fifth of the time.
Measurements measure_soaking(const std::string& name, const Options& options, const Device& device);

} // namespace nanscope
