#pragma once

#include "app/control/frame_pool.h"
#include "app/control/rate_meter.h"
#include "app/control/snapshot.h"
#include "sim/engine/batch_sizer.h"
#include "sim/engine/engine.h"

namespace nanscope {

/// An engine as the window runs it: in short paced batches, with frames to draw. For the worker thread only.
class LiveRun {
public:
    /// The engine's own facts are filled into `info`.
    explicit LiveRun(RunInfo info);

    const RunInfo& info() const { return *info_; }
    const Engine& engine() const { return *engine_; }

    void change(const Setting& setting);
    /// False where the run must start again instead.
    bool swap_kernel(const KernelSource& source);

    /// Forgets the time spent paused.
    void resume_clock();
    /// How long to wait before another step is due at the scene's pace.
    double seconds_until_due() const;
    /// Takes the steps that are due, for a few milliseconds at most, and no more than `most`.
    std::vector<Sample> take_due_steps(std::int64_t most);
    std::vector<Sample> take_one_step() { return engine_->advance(1); }

    /// Nothing while all three frames are leased out.
    std::optional<Snapshot> snapshot(bool playing, const std::string& buffer);

private:
    void describe(RunInfo info);
    double steps_owed() const;

    std::unique_ptr<Engine> engine_;
    std::shared_ptr<const RunInfo> info_;
    FramePool frames_;
    BatchSizer batch_{0.008};
    RateMeter step_rate_;
    std::shared_ptr<const Array> buffer_;
    Clock::time_point buffer_read_at_;
    double pace_ = 0;
    double owed_ = 0;
    Clock::time_point owed_at_ = Clock::now();
};

} // namespace nanscope
