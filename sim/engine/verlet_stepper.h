#pragma once

#include "sim/core/box_motion.h"
#include "sim/engine/contact_memory.h"
#include "sim/engine/minimizer.h"
#include "sim/engine/model_inputs.h"
#include "sim/engine/step_moment.h"
#include "sim/engine/stepper.h"
#include "sim/engine/traced_physics.h"
#include "sim/engine/user_link.h"

#include <memory>
#include <optional>

namespace nanscope {

/// The built-in models, and the forces of a user's kernels where `link` holds any, stepped by kernels/verlet.cl.
class VerletStepper : public Stepper {
public:
    VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup,
                  const Matter& matter);

    BatchReport adopt(const Scene& scene, const StepClock& clock, const Sample& now) override;
    BatchReport run(const StepClock& clock, const Sample& now, cl_uint most) override;
    void save(Checkpoint& checkpoint) const override;
    void restore(const Checkpoint& checkpoint, const Scene& scene) override;
    Tracer* tracer() override { return traced_ ? &traced_->tracer() : nullptr; }

private:
    /// True if there is a new list, which is still to be filled.
    bool take_up(const Scene& scene);
    void rebuild_list();
    void bind_arguments();
    void launch(Kernel& kernel, cl_uint step, const StepMoment& moment);
    void queue_settle(cl_uint step, const StepMoment& moment);
    cl_uint steps_worth_queueing() const;

    State& state_;
    Watch& watch_;
    const std::unique_ptr<UserLink>& link_; ///< replaced when the kernels are edited
    const Matter& matter_;
    ModelInputs inputs_;
    bool watches_itself_;
    cl_ulong seed_;
    BoxMotion motion_;
    std::int64_t end_of_minimising_ = 0;
    std::unique_ptr<TracedPhysics> traced_;
    Kernel move_, move_back_, settle_;
    std::optional<Kernel> attract_, find_densities_;
    Buffer before_move_, slot_of_, pull_;
    std::unique_ptr<NeighbourList> neighbours_;
    std::optional<ContactMemory> contacts_;
    std::optional<Minimizer> minimizer_;
    cl_uint list_age_ = 0;
    cl_uint last_list_life_ = 0;
};

} // namespace nanscope
