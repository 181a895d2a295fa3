#pragma once

#include "sim/engine/observers/step_observer.h"
#include "sim/engine/state.h"
#include "sim/records/fault.h"

#include <array>
#include <optional>
#include <vector>

namespace nanscope {

/// What the device measured at one step.
struct StepStatistics {
    double max_speed = 0;
    double kinetic_energy = 0;
    double potential_energy = 0;
    double virial = 0;
    Vec3 momentum{0};
    double squared_displacement = 0;
    double rotational_energy = 0;
};

/// A fault that was not found in the particles' fields, with the indices of the particles that it concerns.
struct KernelStop {
    Fault fault;
    std::vector<std::size_t> indices;
    bool is_undone = true; ///< its step is not among a report's; else it is the last of them
};

/// How a batch of steps went.
struct BatchReport {
    static constexpr std::size_t fault_kinds = 3;

    /// One entry for each step that was completed. After a fault the last is the bad one.
    std::vector<StepStatistics> steps;
    /// The step after these has moved its particles and then halted the batch.
    bool halted_midway = false;
    /// How many particles have each FaultKind at the last step.
    std::array<std::uint32_t, fault_kinds> fault_counts{};
    /// Mostly a guard's, which has stopped the step after these.
    std::optional<KernelStop> kernel_stop;
    /// How often the list was rebuilt within the batch, and for which step it last was: see kernels/step/relay.cl.
    struct {
        cl_uint rebuilds = 0, resumed_at = 0;
    } relay;

    /// Goes on with the report of the next batch.
    void append(const BatchReport& next) {
        steps.insert(steps.end(), next.steps.begin(), next.steps.end());
        fault_counts = next.fault_counts;
    }
    bool has_fault() const { return fault_counts != decltype(fault_counts){}; }
};

/// The host's side of kernels/watch/watch.cl: the latch, the ring of statistics, and the search for offenders.
class Watch {
public:
    explicit Watch(const State& state);

    static constexpr cl_uint longest_batch = 512;

    /// The most steps that one batch can hold, if each is watched by so many work-groups; 0 is a work-item a particle.
    cl_uint capacity(cl_uint groups = 0) const;

    /// Queues the test of one step of the batch, for physics that does not test what it writes.
    void queue_step(cl_uint step);
    /// Lets the observers see a step that has just been queued.
    void show_observers(cl_uint step_in_batch, std::int64_t step) const;
    /// Waits for a batch of this many steps, and readies the latch for the next.
    BatchReport collect(cl_uint steps, cl_uint groups = 0);

    /// Readies the latch and the counts for a new batch.
    void release();

    /// Marks the particles that have this fault now, or that have these indices, and describes the lowest of them.
    /// `ids` maps indices to ids.
    std::vector<Offender> mark_offenders(FaultKind kind, const std::vector<std::int64_t>& ids);
    std::vector<Offender> mark_offenders(const std::vector<std::size_t>& indices, const std::vector<std::int64_t>& ids);
    /// How many were last marked.
    std::int64_t marked_count() const { return marked_count_; }
    /// By index: not 0 for those that were last marked.
    const Buffer& marks() const { return marks_; }
    /// The size of the kernels' Statistics.
    std::size_t entry_size() const { return (state_.spin.bytes() > 0 ? 16 : 8) * real_size(state_.precision()); }

    Buffer latch;
    Buffer fault_counts;
    Buffer ring;
    std::vector<StepObserver*> observers;

private:
    std::vector<Offender> find_marked(cl_uint faults, const std::vector<std::int64_t>& ids);

    const State& state_;
    cl_uint groups_;

    Buffer report_;
    std::int64_t marked_count_ = 0;
    Buffer marks_; ///< by index: an offender's slot plus one, else 0
    Program program_;
    Kernel watch_;
    Kernel summarise_;
    Kernel release_;
};

} // namespace nanscope
