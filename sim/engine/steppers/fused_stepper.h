#pragma once

#include "sim/engine/steppers/model_stepper.h"

#include <span>

namespace nanscope {

/// Pair forces, and what acts on each particle alone, in one pass a step: kernels/step/fused_step.cl.
///
/// A step of velocity Verlet has two halves. *Moving* kicks and drifts the particles; *settling* finds the forces,
/// kicks again and watches the result. One pass settles a step and moves the next, so the velocity and force of the
/// step between them never leave the registers. Between launches the particles are therefore in one of two states:
///
///   whole   position, velocity and force belong to one step. take_steps() begins and ends so.
///   moved   the positions are those of the next step, and the velocities are half kicked. `force` holds no forces.
///
///   whole --MOVE--> moved --SETTLE | MOVE--> moved ... --SETTLE--> whole
///
/// A move cannot write in place, as other work-items still read the old positions. It writes to spare arrays, and the
/// host *turns* the handles in State as it queues the pass, long before it knows whether the pass will run. After a
/// halt the later passes do nothing, so the host turns the handles back to the last move that counts. Three arrays of
/// positions take turns, so that a bad step and the one before it outlast the move that follows them.
///
/// A batch ends in one of four ways:
///
///   all steps done   The next batch goes on from the state that the last pass left.
///   stale list       A move took a particle too far. The state is moved; the list is rebuilt, and the next batch
///                    begins by settling that step. A chain mostly does that without the host: see run_relay().
///   list too short   The rebuild, which nobody waited for, ran out of room and halted the next batch at its start.
///                    The list is grown, and that batch is queued again.
///   fault            The pass that found it may have moved on. Then the bad step is settled once more, with TAKE_BACK
///                    to undo what that move did in place, and so is left whole.
class FusedStepper : public ModelStepper {
public:
    FusedStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter);

private:
    void build_kernels(const Scene& scene) override;
    unsigned tile_fields(const Scene& scene) const override;
    BatchReport measure(const StepMoment& moment) override;
    BatchReport take_steps(const StepClock& clock, std::span<const StepMoment> moments) override;
    /// Queues the first `steps` of these. True if the one after them is then half done, as `moved` says of the first.
    bool queue_steps(std::span<const StepMoment> moments, cl_uint steps, bool moved);
    /// Takes these steps as a chain with rebuilds in it, and waits for them. `moved` is as above, before and after.
    BatchReport run_relay(std::span<const StepMoment> moments, cl_uint steps, bool& moved);
    /// Chooses the kernel and the work-groups that suit the present list, and gives the kernel its lasting arguments.
    void bind_arguments();
    /// Whether these steps can share a launch.
    bool is_chain(std::span<const StepMoment> moments) const;
    void write_moments(std::span<const StepMoment> moments);
    /// Queues `steps` passes from step `first` of the batch on. The last does `last_parts`; the others settle and move.
    void launch(cl_uint first, cl_uint steps, cl_uint last_parts);
    /// The two parts of that: the launch, which follows so many `rebuilds` of a relay, and the turns of the arrays.
    void queue_passes(cl_uint rebuilds, cl_uint first, cl_uint steps, cl_uint last_parts);
    void turn_arrays_after(cl_uint steps, cl_uint last_parts);
    /// Hands the arrays that the last move wrote to the state, or takes them back.
    void turn_arrays();
    void turn_arrays_back();

    Macros macros_;
    std::optional<Kernel> from_slots_, from_tiles_; ///< each is built when it is first needed
    Kernel* take_steps_ = nullptr;                  ///< one of those
    std::optional<Kernel> hand_over_;
    double recent_steps_ = 1, recent_rebuilds_ = 0; ///< of the last batches, to guess how many legs a relay needs
    Buffer moments_;
    cl_uint first_moment_ = 0; ///< the place in `moments_` of this batch's first step
    cl_uint groups_ = 0;
    std::size_t group_size_ = 0;
    cl_uint moves_ = 0; ///< the turns of the arrays that this batch has queued, and one if it began moved
};

} // namespace nanscope
