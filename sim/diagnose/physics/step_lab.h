#pragma once

#include "sim/diagnose/investigation.h"
#include "sim/diagnose/text/odd_lines.h"

#include <functional>
#include <map>
#include <memory>
#include <stdexcept>

namespace nanscope {

/// What one step does to each particle, or how that changes with the state.
struct StepEffect {
    Vectors moves; ///< of the positions
    Vectors kicks; ///< of the velocities

    StepEffect operator-(const StepEffect& other) const;
};

/// One of these, or neither for the kernels as they are.
struct KernelChange {
    std::optional<Alteration> alteration; ///< which the probes make, with no new build
    const OddLine* mending = nullptr;     ///< of the text
};

/// How the lab takes a step.
struct StepTerms {
    double dt_divisor = 1;
    /// First takes a step of no length, so that stored forces and lists fit a state that has been edited.
    bool refreshes = true;
    KernelChange change;
    std::optional<std::size_t> taped; ///< this work-item
};

/// This share of their spacing moves particles off a lattice.
inline constexpr double shake_share = 1e-3;

/// With this, forces act in a step but nothing has time to move.
inline constexpr double instant_divisor = 100;

/// How finely the lab can measure.
struct Resolution {
    double nudge;           ///< as a share of the particles' spacing
    double rounding;        ///< of a position or a velocity, with a wide margin, as a share of it
    double least_answer;    ///< below this share of the typical answer to a nudge, there is none
    double least_imbalance; ///< forces or torques fail to cancel if this share of them is left, however blurred
    double finest_share;    ///< of an answer, that can be told at best
};

/// A state that was made up has led the kernels into a fault, or a program has sorted it, and so tells nothing.
struct LabFault : std::exception {};

/// Takes single steps of a user's kernels from any state, to ask what they would do. It runs them in double precision,
/// so that the effect of a tiny nudge is not lost in rounding, and with neither walls nor a speed limit to stop it.
///
/// An attached program's host has set the precision and the time step. Its steps are taken as they were recorded,
/// whole, so the nudges are larger and the answers coarser.
class StepLab {
public:
    /// Throws where the kernels do not build in double precision, or a program's state cannot be edited.
    explicit StepLab(Investigation& investigation);

    /// How many steps each question may take. This needs no lab.
    static std::int64_t allowance(Investigation& investigation);

    /// Some states of the run, from before any runaway, the earliest first.
    const std::vector<StoredState>& states() const { return states_; }
    /// The run's first, after its init kernels.
    const StoredState& first_state() const { return first_; }

    /// These three throw a LabFault.
    StoredState state_after(const StoredState& start, const StepTerms& terms = {});
    StepEffect effect_of(const StoredState& given, const StepTerms& terms = {});
    /// All that one work-item evaluates in the step and in its refreshing, in order; nothing if that is too much.
    std::vector<TraceRecord> tape_of(const StoredState& start, std::size_t item, StepTerms terms = {});

    /// Those of the traced kernels.
    const std::vector<TraceSite>& sites();

    /// Whether a run with a fault stays calm well beyond it with this change, with `edit` done before each step.
    /// False too if that is too much work.
    bool cures_fault(const KernelChange& change, const std::function<void(StoredState&)>& edit = {});

    /// Amounts of this size and of either sign, along the axes on which the particles are spread.
    Vectors jitter(double size, std::uint64_t draw) const;
    /// Whether this array is a buffer in which a program keeps positions or velocities.
    bool holds_particles(const std::string& array) const;
    bool is_spread_along(int axis) const { return axes_[axis] > 0; }
    double spacing() const { return spacing_; }
    /// Changes so small that the step answers in proportion.
    double small_length() const { return small_length_; }
    double small_speed() const { return small_speed_; }
    double dt() const { return dt_; }
    const Resolution& resolution() const { return resolution_; }

private:
    void prepare_scene();
    void find_scales();
    bool stores_noise(const StoredState& start, const Vectors& velocities_after);
    Engine& engine_for(const StepTerms& terms);
    StoredState as_held(StoredState state) const;
    StoredState advanced(Engine& engine, const StoredState& start, double dt, const StepTerms& terms,
                         std::int64_t steps = 1);
    bool stays_calm(std::int64_t steps, std::int64_t stride, const KernelChange& change,
                    const std::function<void(StoredState&)>& edit);

    Investigation& investigation_;
    Setup setup_;
    Resolution resolution_;
    std::unique_ptr<Engine> plain_, traced_;
    std::map<const OddLine*, std::unique_ptr<Engine>> mended_; ///< null where that does not build
    StoredState first_;
    std::vector<StoredState> states_;
    Vec3 axes_{1};
    bool needs_refreshing_ = true; ///< a step uses something that the one before has computed
    std::vector<TraceRecord> tape_;
    double refresh_divisor_; ///< of dt, for the step that refreshes that
    double dt_, spacing_ = 0, small_length_ = 0, small_speed_ = 0;
};

/// The steps of a run from which its kernels are questioned, the earliest first. Each has a next one in the run.
std::vector<std::int64_t> steps_to_question(Investigation& investigation);

/// The root mean square of their lengths.
double typical_length(const Vectors& vectors);

} // namespace nanscope
