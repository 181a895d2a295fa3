#pragma once

#include "sim/base/growing_file.h"
#include "sim/replay/timeline.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nanscope {

/// Where a command takes a run up.
struct Resumption {
    std::int64_t step = 0;
    bool is_saved_run = false;
    bool takes_no_step = false;
};

/// A file that a run writes as it goes, and that a resumed run continues as if it had never stopped.
///
/// It has a record at each multiple of its interval. It also gets one of the step at which the run stops, which may be
/// the bad one. An unbroken run would not have that record, so it lies beyond the mark and a resumed run cuts it off.
class RunStream {
public:
    /// Locks the file, and changes nothing in it.
    RunStream(const std::string& path, std::int64_t interval);
    virtual ~RunStream() = default;

    /// A new run empties the file. A resumed one goes back to its mark, and sets aside a file that is not its own.
    /// Returns what the user should know.
    Texts begin(const Resumption& from, const std::optional<FileMark>& saved);
    virtual std::int64_t steps_until_due(std::int64_t /*step*/) const { return INT64_MAX; }

    // Once one of these three has thrown, they do nothing.
    /// Takes the samples up to the timeline's current step.
    void record(const Timeline& timeline, const std::vector<Sample>& samples);
    /// Returns once the records so far are written.
    void wait();
    void finish(const Timeline& timeline);

    /// For a save, after wait() or finish(). All that it covers is on the disk by then. A pipe has none, and nor has a
    /// file whose state is unknown.
    std::optional<FileMark> mark();
    /// What the format could not keep.
    const Texts& notes() const { return notes_; }

protected:
    /// The file has been taken back to this mark, or emptied where there is none.
    virtual void start(const FileMark* mark) = 0;
    /// These two set last_step_ once the records are on their way.
    virtual void write_due(const Timeline& timeline, const std::vector<Sample>& samples) = 0;
    virtual void write_current(const Timeline& timeline) = 0;
    virtual void wait_for_writes() {}
    virtual void close() = 0;
    virtual std::vector<std::uint64_t> layout() const { return {}; }

    bool is_due(std::int64_t step) const { return step % interval_ == 0 && step > last_step_; }

    std::shared_ptr<GrowingFile> file_;
    std::int64_t interval_;
    std::int64_t last_step_ = -1;
    Texts notes_;

private:
    enum class State { Open, Failed, Finished };

    bool is_own(const FileMark& mark) const;
    FileMark current_mark() const;

    State state_ = State::Open;
    std::optional<FileMark> final_mark_;
};

std::unique_ptr<RunStream> open_log(const std::string& path, std::int64_t interval);
std::unique_ptr<RunStream> open_trajectory(const std::string& path, std::int64_t interval, const std::string& encoding);

} // namespace nanscope
