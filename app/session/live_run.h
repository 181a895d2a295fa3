#pragma once

#include "app/export/distribution_feed.h"
#include "app/session/frame_pool.h"
#include "app/session/rate_meter.h"
#include "app/session/snapshot.h"
#include "sim/api/opening.h"
#include "sim/api/start_run.h"
#include "sim/base/batch_sizer.h"
#include "sim/replay/timeline.h"

#include <string>
#include <utility>

namespace nanscope {

/// How to start the run again, or a variant of it.
StartOptions start_options(const RunInfo& info, const Timeline::Interruption& gives_up = {});

/// A timeline as the window runs it: in short paced batches, with frames to draw. For the worker thread only.
class LiveRun {
public:
    /// Starts the scene of `info`, or what has been `opened`: a saved run or a program. The engine's own facts are
    /// filled into `info`.
    LiveRun(RunInfo info, const Opening* opened, const Timeline::Interruption& gives_up);

    const RunInfo& info() const { return *info_; }
    const Engine& engine() const { return timeline_->engine(); }
    Timeline& timeline() const { return *timeline_; }

    void change(const Setting& setting);
    /// False where the run must start again instead.
    bool swap_kernel(const KernelSource& source);
    /// Goes back to a step, does something there, and then gives the live parameters, all but `except`, the values that
    /// they had before. If the action throws or returns false, the run is where it was.
    bool rewind_and(std::int64_t step, const std::function<bool()>& action, const std::string& except = {});
    /// Puts the run back at its last good step, if a failure has left it unusable.
    void recover();
    /// For a text that is the running one already.
    void note_build(const KernelSource& source);
    void seek(std::int64_t step, const Timeline::Interruption& interrupted);
    void select(std::optional<std::size_t> index);

    /// Forgets the time spent paused.
    void resume_clock();
    /// How long to wait before another step is due at the scene's pace.
    double seconds_until_due() const;
    /// Takes the steps that are due, for a few milliseconds at most, and no more than `most`.
    /// False at the end of a trajectory.
    bool take_due_steps(std::int64_t most);
    void take_one_step();
    /// Where the device no longer answers, it writes the last copy that the host has, and then throws to say so.
    void save(const std::string& path) const;
    /// The state at which the run ends in a fault, wherever it stands now.
    std::optional<std::int64_t> fault_step() const { return fault_step_; }
    /// True once for each fault that the run ends in.
    bool has_new_fault();
    /// True once after a change has undone that fault.
    bool has_lost_its_fault() { return std::exchange(lost_fault_, false); }

    /// Nothing while all three frames are leased out, or it is too soon for another.
    std::optional<Snapshot> snapshot(bool playing, const Extras& extras);

    /// Those of steps that have been taken for the first time.
    std::vector<Printout> take_printouts();

private:
    void collect_printouts();
    void describe(RunInfo info);
    void follow_replay();
    void forget_future();
    double steps_owed() const;
    bool is_reading_ahead() const;
    void keep_rescue();
    void read_extras(bool playing, const Extras& extras);

    std::unique_ptr<Timeline> timeline_;
    std::shared_ptr<const RunInfo> info_;
    FramePool frames_;
    Clock::time_point rescued_at_; ///< when the state was last copied to the host, in case the device is lost
    double rescue_interval_ = 0;
    BatchSizer batch_{0.005}; ///< the drawing may wait for a whole batch, and each batch costs a wait for the device
    RateMeter step_rate_;
    std::optional<std::int64_t> fault_step_;
    bool lost_fault_ = false;
    bool is_starved_ = false;
    std::pair<std::size_t, bool> described_; ///< the changes made, and whether replay had diverged
    std::shared_ptr<const Array> field_;
    std::shared_ptr<const Particles> particles_;
    DistributionFeed distribution_feed_;
    FirstPrintouts first_printouts_;
    std::vector<Printout> printouts_;
    Distributions distributions_;
    Clock::time_point extras_due_at_, frame_due_at_;
    double pace_ = 0;
    double owed_ = 0;
    Clock::time_point owed_at_ = Clock::now();
};

} // namespace nanscope
