#pragma once

#include "sim/diagnose/physics/step_lab.h"

namespace nanscope {

// A step is compared with another by its response: how its effect changes when every particle is nudged a little. What
// does not depend on the state then drops out, such as gravity and random forces, which keep no symmetry.

/// A state, and the same with every position and velocity nudged.
struct NearbyStates {
    StoredState plain, nudged;

    /// Both are first moved off any lattice, on which different numbers would be equal by chance.
    static NearbyStates around(const StepLab& lab, const StoredState& state);
    NearbyStates transformed(const std::function<StoredState(const StoredState&)>& transform) const;
};

inline constexpr StepTerms instant_step{.dt_divisor = instant_divisor};

/// It takes so many steps in the lab.
StepEffect response_of(StepLab& lab, const NearbyStates& pair, const KernelChange& change = {});
inline constexpr std::int64_t steps_per_response = 4;

/// The particles whose responses differ by more than rounding, the most different first.
std::vector<std::size_t> differing_particles(const StepLab& lab, const StepEffect& a, const StepEffect& b,
                                             const StoredState& state);

/// The same system, told in another way: mirrored, shifted or renumbered.
struct Restatement {
    NearbyStates own, other;
    std::function<StepEffect(StepEffect)> back; ///< tells an effect on `other` in the terms of `own`, if they differ
    std::vector<bool> is_excused;               ///< the particles that may well differ, if any

    /// In the terms of `own`.
    StepEffect other_response(StepLab& lab, const KernelChange& change = {}) const;
    /// The particles whose responses differ, the most different first. `response` is that of `own`, where it is known.
    std::vector<std::size_t> differing(StepLab& lab, const KernelChange& change = {},
                                       const StepEffect* response = nullptr) const;
};

/// Whether the same step gives other responses from time to time, as where work-items compete for the slots of a cell.
bool depends_on_timing(StepLab& lab, const NearbyStates& pair);

/// The name of a list or a table that the kernels keep from step to step, and that no edit of the particles can keep
/// in order. Empty if there is none.
std::string carried_list(StepLab& lab, const NearbyStates& pair, const StepEffect& response);

} // namespace nanscope
