#pragma once

#include "sim/engine/steppers/stepper.h"
#include "sim/engine/steppers/user_link.h"

#include <memory>
#include <span>

namespace nanscope {

/// Steps that a user's kernels do whole. Without any, it only measures, as a trajectory needs.
///
/// Taking a step in copies the particles to the engine's state, and sets all written buffers aside. For a large system
/// that takes longer than most kernels do. So a batch begins with a *stretch* of steps that are only watched where they
/// are, and just its last step is taken in. After a halt within the stretch, the batch is taken again from its start,
/// and now ends at the bad step. Both ways give the same bits.
class UserStepper : public Stepper {
public:
    UserStepper(Watch& watch, const std::unique_ptr<UserLink>& link) : watch_(watch), link_(link) {}

    BatchReport adopt(const Scene&, const StepClock&, const Sample&) override;
    BatchReport run(const StepClock& clock, const Sample& now, cl_uint most) override;
    Texts warnings() const override { return warnings_; }

private:
    /// Of these steps, the first `stretch` are watched in place.
    BatchReport take(std::span<const Moment> moments, std::size_t stretch);
    /// Takes these steps again, of which `first` found the last to be bad.
    BatchReport replay(std::span<const Moment> moments, const BatchReport& first);

    Watch& watch_;
    const std::unique_ptr<UserLink>& link_; ///< replaced when the kernels are edited
    bool is_repeatable_ = true;
    Texts warnings_;
};

} // namespace nanscope
