#pragma once

#include "sim/engine/neighbour_list.h"
#include "sim/engine/stepper.h"
#include "sim/engine/traced_physics.h"
#include "sim/engine/user_link.h"
#include "sim/models/pair_model.h"

namespace nanscope {

/// The built-in models, and the forces of a user's kernels where `link` holds any, stepped by kernels/verlet.cl.
class VerletStepper : public Stepper {
public:
    VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup);

    BatchReport adopt(const Scene& scene) override;
    BatchReport run(const StepClock& clock, std::int64_t first_step, cl_uint most) override;

    void save(Checkpoint& checkpoint) const override;
    void restore(const Checkpoint& checkpoint, const Scene& scene) override;
    Tracer* tracer() override { return traced_ ? &traced_->tracer() : nullptr; }

private:
    /// True if there is a new list, which is still to be filled.
    bool take_up_pair_force(const Scene& scene);
    void launch(Kernel& kernel);
    void bind_arguments();
    void queue_settle(cl_uint step, bool stepping);
    cl_uint steps_worth_queueing() const;

    State& state_;
    Watch& watch_;
    const std::unique_ptr<UserLink>& link_; ///< replaced when the kernels are edited
    const PairModel* pair_model_;
    bool watches_itself_;
    std::unique_ptr<TracedPhysics> traced_;
    std::int64_t queued_step_ = 0;
    Kernel move_;
    Kernel move_back_;
    Kernel settle_;
    Buffer before_move_;
    Buffer coefficients_;
    std::unique_ptr<NeighbourList> neighbours_;
    cl_uint list_age_ = 0;
    cl_uint last_list_life_ = 0;
};

} // namespace nanscope
