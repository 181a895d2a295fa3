#pragma once

#include "sim/engine/watch.h"
#include "sim/scene/step_clock.h"

namespace nanscope {

class Tracer;
class UserLink;

/// A way to take a State through steps under a Watch.
class Stepper {
public:
    virtual ~Stepper() = default;

    /// Takes up the scene's live parameters and measures the current step. The report holds that one step.
    virtual BatchReport adopt(const Scene& scene, const StepClock& clock, const Sample& now) = 0;

    /// Takes at least one step and at most `most`, or stops at a fault.
    virtual BatchReport run(const StepClock& clock, const Sample& now, cl_uint most) = 0;

    /// Adds what it needs to go on, beyond the particles.
    virtual void save(Checkpoint&) const {}
    /// Takes that up again with the scene's parameters, and gives the particles their slots. Their values come next.
    virtual void restore(const Checkpoint&, const Scene&) {}
    /// Makes the State that of the last step reported. Only a stepper whose steps run elsewhere lets it fall behind.
    virtual void catch_up() {}
    /// What it has had to assume in the steps so far.
    virtual Texts warnings() const { return {}; }
    /// Where its own kernels are traced.
    virtual Tracer* own_tracer() { return nullptr; }
};

} // namespace nanscope
