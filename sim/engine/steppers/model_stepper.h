#pragma once

#include "sim/engine/neighbours/contact_memory.h"
#include "sim/engine/steppers/minimizer.h"
#include "sim/engine/steppers/model_inputs.h"
#include "sim/engine/steppers/step_moment.h"
#include "sim/engine/steppers/stepper.h"
#include "sim/scene/box_motion.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace nanscope {

/// What the ways to step the built-in models share: their inputs, the neighbour list, and what checkpoints hold of
/// both.
class ModelStepper : public Stepper {
public:
    /// The fastest way that suits the scene. `link` holds a user's forces, if any, and is replaced when they are
    /// edited.
    static std::unique_ptr<Stepper> make(State& state, Watch& watch, const std::unique_ptr<UserLink>& link,
                                         const Setup& setup, const Matter& matter);

    BatchReport adopt(const Scene& scene, const StepClock& clock, const Sample& now) final;
    BatchReport run(const StepClock& clock, const Sample& now, cl_uint most) final;
    void save(Checkpoint& checkpoint) const final;
    void restore(const Checkpoint& checkpoint, const Scene& scene) final;

protected:
    ModelStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter);

    /// A live change has made the kernels' text another. A constructor must call its own.
    virtual void build_kernels(const Scene& scene) = 0;
    /// How many real4s its kernels keep of each neighbour in a tile; 0 if they cannot read a tiled list.
    virtual unsigned tile_fields(const Scene&) const { return 0; }
    /// Finds the forces of the state as it is, and watches it.
    virtual BatchReport measure(const StepMoment& moment) = 0;
    /// Takes some of these steps, or stops at a fault.
    virtual BatchReport take_steps(const StepClock& clock, std::span<const StepMoment> moments) = 0;

    /// A file of kernels/, with these macros and those of the scene's models.
    std::string source(const std::string& name, const Macros& macros, std::vector<SourceFile> generated = {}) const;
    /// Builds it with the scene's build options.
    Program build(const std::string& text) const;
    void rebuild_list();
    /// Steps queued beyond a stale list are launched in vain, so a batch ends about where the last list did.
    cl_uint steps_worth_queueing(std::size_t wanted, cl_uint groups = 0) const;
    void age_list(const BatchReport& report);
    Buffer descent() const { return minimizer_ ? minimizer_->descent().buffer : state_.none; }

    State& state_;
    Watch& watch_;
    ModelInputs inputs_;
    cl_ulong seed_;
    Buffer slot_of_;
    std::unique_ptr<NeighbourList> neighbours_;
    std::optional<ContactMemory> contacts_;
    std::optional<Minimizer> minimizer_;

private:
    /// True if there is a new list, which is still to be filled.
    bool take_up(const Scene& scene);

    const Matter& matter_;
    std::string build_options_;
    Location origin_of_options_;
    bool contracts_;
    BoxMotion motion_;
    std::int64_t end_of_minimising_ = 0;
    cl_uint list_age_ = 0;
    cl_uint last_list_life_ = 0;
};

} // namespace nanscope
