#pragma once

#include "sim/diagnose/physics/step_lab.h"

namespace nanscope {

// Total momentum changes in most healthy runs, through gravity, drag, noise and walls. So one particle is moved a
// little instead. None of those then changes, and the changes of the forces between particles must cancel.

/// Who is pushed by what, in one state.
struct Contacts {
    StepEffect base;             ///< of an instant
    double least_answer = 0;     ///< a smaller change of a kick is rounding
    double least_imbalance = 0;  ///< forces or torques fail to cancel if this share of them is left
    std::vector<bool> is_pushed; ///< its kick depends on the positions
    std::vector<bool> is_held;   ///< by a wall or a field, which a shift of all changes, or by a pin

    static Contacts in(StepLab& lab, const StoredState& state, const KernelChange& change = {});
    /// Those that only other particles push.
    std::vector<std::size_t> free_ones() const;
};

/// One particle's move, and how the kicks of all answer to it.
struct Displacement {
    std::size_t index = 0;
    Vec3 move{0};
    StoredState moved;
    Vectors answers;

    static Displacement of(StepLab& lab, const StoredState& state, const Contacts& contacts, std::size_t index,
                           const Vec3& move);
};

/// A few that touch nothing which is held. Each particle moves along its direction.
std::vector<Displacement> free_displacements(StepLab& lab, const StoredState& state, const Contacts& contacts,
                                             const Vectors& directions);
/// A few particles can be wrong among many that are right, as at the end of a loop. So all that are clear of walls and
/// pins are moved at once, and if that does not cancel, they are halved until one is left.
std::optional<Displacement> odd_one_out(StepLab& lab, const StoredState& state, const Contacts& contacts,
                                        const Numbers& masses);
/// Whether the changes cancel if all those are moved at once.
bool all_cancel(StepLab& lab, const StoredState& state, const Contacts& contacts, const Numbers& masses,
                const KernelChange& change);
/// In the lab, for the contacts and these.
inline constexpr std::int64_t steps_for_displacements = 18;

/// The share of the changes of the forces that does not cancel.
double imbalance_of(const Vectors& answers, const Numbers& masses);

/// Whether a change has mended an imbalance, and not only brought it just below what counts.
bool is_mended(const Contacts& contacts, double before, double after);

/// The neighbour of a pinned particle gets no reaction, so this is the median, or with pins the least.
double usual_of(Numbers shares, const Contacts& contacts);

/// Whether the kernels take the scene's.
bool masses_are_known(Investigation& investigation);
/// The masses under which the changes cancel best, and the imbalance that is then usual.
std::pair<Numbers, double> best_masses(Investigation& investigation, const StoredState& state, const Contacts& contacts,
                                       const std::vector<Displacement>& trials);

} // namespace nanscope
