#pragma once

#include "sim/core/explanation.h"
#include "sim/diagnose/explain.h"

namespace nanscope {

/// What the parts of a diagnosis share: the run to replay, what is known of its speeds, and the findings so far.
class Investigation {
public:
    Investigation(const Case& to_explain, const Progress& reporter);

    /// The scene and kernels at the end, on the first set-up.
    Setup final_setup() const;
    /// The ids of the particles with these indices, as many as a cause lists.
    std::vector<std::int64_t> ids_of(const std::vector<std::size_t>& indices) const;
    std::size_t index_of(std::int64_t id) const;
    /// The state at a past step.
    Particles particles_at(std::int64_t step);
    void go_to(std::int64_t step);

    /// The highest speed before the fault's step, and within the first step.
    double last_speed() const;
    double first_speed() const;
    /// The speed at which the model stops resolving a step, whatever limit the scene sets.
    double resolved_speed() const;
    /// Speeds had grown absurd before the fault.
    bool ran_away() const;
    /// The step after the last at which no particle was faster than this.
    std::int64_t start_of_growth(double calm_speed) const;
    /// The seconds that so many steps take untraced.
    double cost_of(double steps) const { return steps / given.recording.steps_per_second; }

    const Case& given;
    const Progress& progress;
    Timeline run;
    const Scene scene; ///< at the end
    Explanation findings;

private:
    std::vector<PlotPoint> speeds_;
};

/// The index of the fastest particle; NaN is the fastest.
std::size_t fastest_of(const Particles& particles);

} // namespace nanscope
