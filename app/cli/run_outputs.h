#pragma once

#include "app/cli/commands.h"
#include "app/cli/dumps.h"
#include "sim/core/clock.h"
#include "sim/diagnose/explain.h"
#include "sim/engine/engine.h"

namespace nanscope {

class OutputFile;
class PictureOutputs;
class ParticleOutput;

/// The files that `run` was asked for. All are opened before the first step, so a wrong path costs no run.
class RunOutputs {
public:
    /// Refuses options that cannot be met, before anything is loaded.
    static void check(const Options& options);

    RunOutputs(const Options& options, Timeline& timeline, std::int64_t last_step);
    ~RunOutputs();

    /// The most steps that may be taken before record() is called again.
    std::int64_t steps_until_frame() const;
    /// Takes the samples up to the engine's current step.
    void record(const std::vector<Sample>& samples);
    /// Returns what the files could not keep.
    Texts finish();
    /// The screenshot, the end of the recording and the report.
    void write_findings(const Case& run, const Explanation& explanation);
    /// This rewinds the run, so it comes last.
    void write_reproducer();

private:
    const Options& options_;
    Timeline& timeline_;

    std::int64_t frame_interval_;
    std::int64_t log_interval_;
    std::unique_ptr<ParticleOutput> particles_;
    Clock::time_point saved_at_ = Clock::now();
    std::int64_t written_step_ = -1;
    std::unique_ptr<OutputFile> log_;
    std::unique_ptr<PictureOutputs> pictures_;
    std::vector<Dump> dumps_;
};

} // namespace nanscope
