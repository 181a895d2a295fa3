#pragma once

#include "sim/engine/kernel_host.h"
#include "sim/engine/kernel_layouts.h"
#include "sim/engine/watch.h"
#include "sim/user/binding/watched_buffers.h"
#include "sim/user/runtime/user_kernels.h"

#include <optional>
#include <set>
#include <span>

namespace nanscope {

/// A user's kernels joined to the engine's state and watch, through kernels/step/link.cl.
class UserLink final : public KernelHost {
public:
    UserLink(State& state, Watch& watch, std::unique_ptr<UserKernels> kernels, const Scene& scene);

    UserKernels& kernels() const { return *kernels_; }
    /// With forces_only: the forces that the kernels last found, by index.
    const Buffer& found_forces() const { return found_forces_; }

    /// Takes up the scene's values and watch.ignore. An InputError leaves the old ones.
    void adopt(const Scene& scene);

    /// Runs the init kernels, and with forces_only finds the first forces.
    std::optional<KernelStop> start();
    /// Goes on from where an older build of the kernels stands.
    void take_over(const UserLink& older);

    void save(Checkpoint& checkpoint) const;
    /// Call this once the particles have been restored; with `edited` they overrule the checkpoint's buffers.
    /// A measurement must follow.
    void restore(const Checkpoint& checkpoint, bool edited);

    /// Hands the kernels velocities that have changed between two steps.
    void queue_edited_state();
    /// Queues the kernels for one step of the batch, and the taking in of their results.
    void queue_step(cl_uint step_in_batch, const Moment& moment);
    /// Whether its steps are long enough to repay watching them in place, and may be taken twice unnoticed.
    bool suits_stretches() const;
    /// Queues the first steps of a batch, and watches them in the user's buffers. Only the last is taken in, so after
    /// a halt among them recover() goes back to the start of the batch.
    void queue_stretch(std::span<const Moment> moments);
    /// Queues the watch of the buffers as they are, as step 0 of a batch.
    void queue_measurement() { queue_import(0, Take::Nothing); }

    /// After a batch has halted: puts the buffers back to the last whole step, and says what the guards found.
    std::optional<KernelStop> recover();
    /// Reads the watched buffers, to name those that hold a NaN.
    std::optional<KernelStop> find_nans() const;
    /// Asks the device which buffers have held an Inf. Call this after a batch.
    void collect_infinities();

    const KernelInfo& info() const override { return kernels_->plan().info; }
    Texts warnings() const override;
    WatchCoverage coverage() const override { return watched_.coverage; }
    Texts ignorable() const override { return watched_.ignorable; }
    Tracer* tracer() const override { return kernels_->tracer(); }
    std::vector<Field> fields() const override;
    std::optional<Array> read(const std::string& name, std::size_t most_bytes) const override {
        return kernels_->read(name, most_bytes);
    }
    DeviceView view_of(const std::string& name, std::size_t length) const override;
    std::vector<Printout> take_printouts() const override { return kernels_->take_printouts(); }

private:
    enum class Take : cl_uint {
        Nothing = layout::TAKE_NOTHING,
        State = layout::TAKE_STATE,
        Forces = layout::TAKE_FORCES
    };

    enum class Give : cl_uint {
        WithoutForces = layout::GIVE_WITHOUT_FORCES,
        State = layout::GIVE_STATE,
        CopiesToo = layout::GIVE_COPIES_TOO
    };

    /// kernels/step/in_place.cl, which is built when it is first needed.
    struct InPlace {
        Kernel begin, watch, end;
        Buffer ledger, rough_places;
    };

    void build(const Texts& ignored);
    InPlace build_in_place() const;
    /// A bit for each watched buffer that has yet to show an Inf.
    cl_uint unreported_infinities() const;
    std::vector<DeviceArray> arrays() const;
    void queue_export(Give give);
    void queue_import(cl_uint step_in_batch, Take take);
    void bind_buffers(Kernel& kernel, unsigned first) const;

    State& state_;
    Watch& watch_;
    std::unique_ptr<UserKernels> kernels_;
    bool forces_only_;
    std::vector<Buffer> spares_;
    Buffer found_forces_;
    std::size_t import_items_ = 0;
    Kernel export_;
    Kernel import_;
    std::optional<InPlace> in_place_;
    Texts ignored_;
    WatchPlan watched_;
    Buffer infinities_; ///< a flag for each watched buffer
    std::set<std::size_t> infinite_storages_;
};

} // namespace nanscope
