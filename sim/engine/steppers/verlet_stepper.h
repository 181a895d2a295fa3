#pragma once

#include "sim/engine/steppers/force_program.h"
#include "sim/engine/steppers/model_stepper.h"
#include "sim/engine/steppers/traced_physics.h"
#include "sim/engine/steppers/user_link.h"

#include <span>
#include <vector>

namespace nanscope {

/// Any built-in models, and the forces of a user's kernels where `link` holds any, stepped by kernels/step/verlet.cl.
class VerletStepper : public ModelStepper {
public:
    VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup,
                  const Matter& matter);

    Tracer* own_tracer() override { return traced_ ? &traced_->tracer() : nullptr; }

private:
    void build_kernels(const Scene& scene) override;
    unsigned tile_fields(const Scene&) const override { return watches_itself_ ? forces_.tile_fields : 0; }
    BatchReport measure(const StepMoment& moment) override;
    BatchReport take_steps(const StepClock& clock, std::span<const StepMoment> moments) override;

    /// A kernel that begins with the parameters `step` and `moment`, and takes the others by name.
    struct StepKernel {
        Kernel kernel;
        NamedArguments::Setter bind;
        std::size_t groups = 1;
        std::size_t most_groups = SIZE_MAX; ///< in one launch
        bool takes_tiles = false;           ///< a work-group takes one, and `groups` does not count
    };

    NamedArguments named_arguments(cl_uint turn) const;
    std::string step_source(const Macros& more) const;
    /// The second half of a step, for the list as it was last built.
    std::vector<StepKernel>& second_half();
    /// The work-groups of `settle`.
    cl_uint settling_groups() const;
    void bind_arguments();
    void launch(StepKernel& launched, cl_uint step, const StepMoment& moment);
    void queue_settle(cl_uint step, const StepMoment& moment);

    const std::unique_ptr<UserLink>& link_;
    std::optional<std::size_t> tracing_;
    TraceOrders first_orders_;
    cl_uint bodies_;
    bool watches_itself_;
    ForceProgram forces_;
    std::unique_ptr<TracedPhysics> traced_;
    StepKernel move_;
    std::vector<StepKernel> second_half_; ///< the forces' passes, then `settle`
    std::vector<StepKernel> tiled_half_;  ///< the same for a tiled list, built when first needed
    Kernel move_back_;
    Buffer before_move_;
};

} // namespace nanscope
