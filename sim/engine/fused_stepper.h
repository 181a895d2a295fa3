#pragma once

#include "sim/engine/model_stepper.h"

#include <span>

namespace nanscope {

/// Pair forces, and what acts on each particle alone, in one launch a step: kernels/fused_step.cl.
class FusedStepper : public ModelStepper {
public:
    FusedStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter);

private:
    BatchReport measure(const StepMoment& moment) override;
    BatchReport take_steps(const StepClock& clock, std::span<const StepMoment> moments) override;
    /// Queues the first `steps` of these. True if the one after them is then half done, as `moved` says of the first.
    bool queue_steps(std::span<const StepMoment> moments, cl_uint steps, bool moved);
    void bind_arguments();
    void launch(cl_uint parts, cl_uint step, const StepMoment& now, const StepMoment& next);
    /// Hands the arrays that the last move wrote to the state, or takes them back.
    void turn_arrays();
    void turn_arrays_back();

    Kernel take_step_;
    cl_uint groups_;
    cl_uint moves_ = 0; ///< queued in this batch
};

} // namespace nanscope
