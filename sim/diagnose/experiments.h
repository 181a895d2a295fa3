#pragma once

#include "sim/diagnose/investigation.h"

namespace nanscope {

/// Runs variants of the failing run to the same physical time, and lists them in the findings.
class Experiments {
public:
    explicit Experiments(Investigation& investigation);

    /// A time step that held, with a finer one that agrees.
    struct Cure {
        double dt = 0;
        double calm_speed = 0; ///< the highest that it reached by the time of the fault
        int rungs_held = 0;
    };

    /// Each is run once; false also where it does not apply or did not finish.
    bool holds_in_double();
    bool holds_in_strict_math();
    bool holds_without_contraction();
    /// With `in_earnest` each rung gets time enough to decide; without, the ladder is only for the record.
    std::optional<Cure> cure_by_time_step(bool in_earnest);
    Experiment pushed_apart();

    /// The step at which the run in double failed.
    std::optional<std::int64_t> double_fails_at();
    /// Where the experiments begin: step 0, or for a long or altered run shortly before the trouble.
    std::int64_t from_step() const { return from_step_; }

private:
    struct Trial {
        Experiment result;
        std::vector<std::pair<double, double>> records; ///< each time at which the speed rose to a new height

        double peak_until(double time) const;
    };

    const Trial& run(const std::string& name, const std::vector<Setting>& settings, double seconds);
    void carry_out(Trial& trial, double seconds);
    double ample_seconds() const;
    bool is_as_good_as_held(const Experiment& experiment) const;

    Investigation& investigation_;
    std::int64_t from_step_ = 0;
    double start_time_ = 0;
    double fault_time_ = 0;
    double end_time_ = 0;
    std::optional<StoredState> start_;
    std::map<std::string, Trial> trials_;
};

} // namespace nanscope
