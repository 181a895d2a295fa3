#pragma once

#include "sim/engine/neighbour_list.h"
#include "sim/engine/stepper.h"
#include "sim/models/pair_model.h"

namespace nanscope {

/// The built-in models, stepped by kernels/verlet.cl.
class VerletStepper : public Stepper {
public:
    VerletStepper(State& state, Watch& watch, const Scene& scene);

    BatchReport adopt(const Scene& scene) override;
    BatchReport run(std::int64_t first_step, cl_uint most) override;

private:
    void bind_arguments();
    void queue_settle(cl_uint step, bool stepping);
    cl_uint steps_worth_queueing() const;

    State& state_;
    Watch& watch_;
    const PairModel* pair_model_;
    bool watches_itself_;
    Kernel move_;
    Kernel settle_;
    Buffer coefficients_;
    std::unique_ptr<NeighbourList> neighbours_;
    cl_uint list_age_ = 0;
    cl_uint last_list_life_ = 0;
};

} // namespace nanscope
