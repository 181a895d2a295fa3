#pragma once

#include "sim/base/array.h"
#include "sim/records/sample.h"
#include "sim/records/trace.h"
#include "sim/scene/kernel_info.h"
#include "sim/scene/obstacles.h"
#include "sim/scene/scene.h"
#include "sim/system/box.h"
#include "sim/system/cell.h"
#include "sim/system/close_pairs.h"
#include "sim/system/particles.h"
#include "sim/system/topology.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace nanscope {

class FrameSource;
class ProgramFeed;
struct ProgramRecording;

/// Everything that a run starts from.
struct Setup {
    Scene scene;
    Box box;
    Particles particles;
    Topology topology;
    Meshes meshes;
    /// The numeric columns of the particles' files that no field of `particles` holds: a double for each index. They
    /// are only watched.
    std::vector<Array> columns;
    Texts warnings;

    std::optional<KernelSource> kernel;
    std::map<std::string, Array> argument_files;
    /// Whether arguments that the scene leaves open are guessed, as in the window, or refused.
    bool may_guess = false;
    /// Builds the physics with probes; see trace_everything.
    std::optional<std::size_t> tracing;
    TraceOrders first_orders;
    /// Only for timing the watch: pair forces then run with neither tests nor statistics.
    bool is_unwatched = false;

    /// Of a file's particles between which no force acts.
    std::optional<ContactSurvey> contacts;

    /// What makes this a frame of a trajectory, which is shown and watched but never simulated.
    struct Trajectory {
        std::function<std::unique_ptr<FrameSource>()> open;
        std::optional<UnitCell> skewed_cell; ///< then the box lies around it
        std::optional<std::int64_t> step;
        std::optional<double> time;
        bool has_ids = false;
        std::vector<Reading> logged; ///< what the log beside the file gives for this frame
        std::string file;            ///< that holds this frame, if there are several
    };
    /// To learn what a run can do, ask its Abilities. To name one of its steps, use a StepLabel.
    std::optional<Trajectory> trajectory;

    /// What makes the steps those of an attached program. `kernel` then holds its sources, for people to read.
    std::shared_ptr<const ProgramRecording> program;
    std::shared_ptr<ProgramFeed> feed; ///< while that recording grows, which it does on one thread only

    /// A sample of this frame, with the readings of its log.
    Sample with_logged(Sample sample) const {
        if (trajectory)
            sample.readings.insert(sample.readings.end(), trajectory->logged.begin(), trajectory->logged.end());
        return sample;
    }
    /// The cell that the particles are in, where that is not the box itself.
    std::optional<UnitCell> skewed_cell() const { return trajectory ? trajectory->skewed_cell : std::nullopt; }
};

/// A trajectory's frames, for one thread at a time.
class FrameSource {
public:
    virtual ~FrameSource() = default;
    /// Nothing beyond the last, though more may come.
    virtual std::optional<Setup> frame(std::int64_t number) = 0;
    /// What was noticed beyond the first frame.
    virtual Texts warnings() const = 0;
};

/// The names in watch.ignore.
Texts ignored_by_watch(const Scene& scene);

/// For each axis, one for each free particle; one less where momentum is conserved.
double degrees_of_freedom(const Scene& scene, const Box& box, std::size_t count, std::size_t pinned = 0);

/// The first watched key that holds a NaN or Inf, other than a particle's own values; empty when there is none.
std::string non_finite_parameter(const Scene& scene);

} // namespace nanscope
