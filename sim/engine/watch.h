#pragma once

#include "sim/core/fault.h"
#include "sim/engine/state.h"

namespace nanscope {

/// What the device measured at one step.
struct StepStatistics {
    double max_speed = 0;
    double kinetic_energy = 0;
    double potential_energy = 0;
    double virial = 0;
};

/// How a batch of steps went.
struct BatchReport {
    /// One entry for each step that was completed. After a fault the last is the bad one.
    std::vector<StepStatistics> steps;
    /// The step after these has moved its particles and then halted the batch.
    bool halted_midway = false;
    /// How many particles have each FaultKind at the last step.
    std::array<std::uint32_t, 3> fault_counts{};

    bool has_fault() const { return fault_counts != decltype(fault_counts){}; }
};

/// The host's side of kernels/watch.cl: the latch, the ring of statistics, and the search for offenders.
class Watch {
public:
    explicit Watch(const State& state);

    /// The most steps that one batch can hold.
    cl_uint capacity() const { return capacity_; }

    /// Queues the test of one step of the batch, for physics that does not test what it writes.
    void queue_step(cl_uint step);
    /// Waits for a batch of this many steps, and readies the latch for the next.
    BatchReport collect(cl_uint steps);

    /// The particles with the lowest indices that have this fault now; `ids` maps indices to ids.
    std::vector<Offender> offenders(FaultKind kind, const std::vector<std::int64_t>& ids);
    /// Queues the writing of one FrameParticle per particle.
    void queue_frame(const Buffer& frame, std::optional<FaultKind> highlighted);

    Buffer latch;
    Buffer fault_counts;
    Buffer ring;

private:
    void release();

    const State& state_;
    cl_uint groups_;
    cl_uint capacity_;
    Buffer report_;
    Program program_;
    Kernel watch_;
    Kernel summarise_;
    Kernel write_frame_;
};

} // namespace nanscope
