#pragma once

#include "sim/diagnose/explain.h"
#include "sim/records/explanation.h"

#include <memory>
#include <optional>
#include <vector>

namespace nanscope {

/// The highest speed of a healthy run wanders by less than this factor, so one speed must be so many times another
/// to count as different.
inline constexpr double telling_speed_ratio = 3;

class Experiments;
class StepLab;
class TracedReplay;
struct BadOperation;
struct OddLine;
struct Workload;

/// How strongly something speaks against a line, on the scale of likelihood.h.
struct Testimony {
    Location where;
    double likelihood = 0;
};

/// What the detectors share: the run, what is known of its speeds, and the instruments. Each instrument is made when
/// it is first asked for, so a diagnosis pays only for those that it uses.
class Investigation {
public:
    Investigation(const Case& to_explain, const Progress& reporter);
    ~Investigation();

    /// A replay of the run without probes.
    Timeline& run();
    /// Null, with a note in the explanation, where the kernels cannot be traced.
    TracedReplay* replay();
    /// The same for a user's kernels, and null for a scene that has none.
    TracedReplay* kernel_replay() { return has_kernels() ? replay() : nullptr; }
    /// Only for a run with a fault.
    Experiments& experiments();
    /// Null, with a note, where the step cannot be taken from other states.
    StepLab* lab();
    const Workload& workload();
    /// In the text of the kernels at the end.
    const std::vector<OddLine>& odd_lines();
    /// The operation that made the fault's NaN or Inf; null if the fault is of another kind, or none was found.
    const BadOperation* bad_operation();

    /// Tells the user what is going on, and throws if they have cancelled.
    void report(const std::string& stage) const;

    bool has_kernels() const { return setup().kernel.has_value(); }
    const Setup& setup() const { return *given.recording.setup; }
    Abilities abilities() const { return abilities_of(setup()); }
    const Fault& fault() const { return given.fault.value(); }
    bool has_replayed_other_bits() const { return run_ && run_->has_diverged(); }

    /// The scene and kernels at the end, on the first set-up.
    Setup final_setup() const;
    /// Those kernels alone. There must be some.
    const KernelSource& final_source() const;
    /// The ids of the particles with these indices, as many as a cause lists.
    std::vector<std::int64_t> ids_of(const std::vector<std::size_t>& indices) const;
    std::size_t index_of(std::int64_t id) const;
    /// The state at a past step.
    Particles particles_at(std::int64_t step);
    void go_to(std::int64_t step);

    /// The highest speed in each step, as far as the history keeps those.
    const std::vector<PlotPoint>& speeds() const { return speeds_; }
    /// The highest speed before the fault's step, and within the first step.
    double last_speed() const;
    double first_speed() const;
    /// The speed at which the model stops resolving a step, whatever limit the scene sets.
    double resolved_speed();
    /// Speeds had grown to several times what they were at first.
    bool had_grown() const;
    /// Speeds had grown absurd before the fault.
    bool ran_away();
    /// The step after the last at which no particle was faster than this.
    std::int64_t start_of_growth(double calm_speed);

    const Case& given;
    const Progress& progress;
    const Scene scene;             ///< at the end
    Explanation explanation;       ///< so far
    std::vector<Testimony> trials; ///< the lines where a change was run, and mended something
    double fraction_done = 0;

private:
    std::vector<PlotPoint> speeds_;
    std::unique_ptr<Timeline> run_;
    std::unique_ptr<Experiments> experiments_;
    std::unique_ptr<Workload> workload_;
    std::unique_ptr<std::vector<OddLine>> odd_lines_;
    // These hold null once the attempt has been made and has failed.
    std::optional<std::unique_ptr<TracedReplay>> replay_;
    std::optional<std::unique_ptr<StepLab>> lab_;
    std::optional<std::unique_ptr<BadOperation>> bad_operation_;
};

/// The index of the fastest particle; NaN is the fastest.
std::size_t fastest_of(const Particles& particles);

} // namespace nanscope
