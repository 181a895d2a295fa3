#include "app/cli/run_streams.h"

#include "sim/api/particle_output.h"
#include "sim/base/text.h"
#include "sim/io/csv_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

namespace nanscope {

namespace {

class LogStream : public RunStream {
public:
    using RunStream::RunStream;

private:
    void start(const FileMark* mark) override { lacks_heading_ = !mark; }

    void write_due(const Timeline& timeline, const std::vector<Sample>& samples) override {
        const Texts logged = logged_plots(timeline.engine().scene());
        std::string rows =
            std::exchange(lacks_heading_, false) ? csv_header(own_plots_of(timeline.engine().scene()), logged) : "";
        for (const Sample& sample : samples)
            if (is_due(sample.step)) {
                rows += csv_row(sample, logged);
                last_step_ = sample.step;
            }
        write(rows);
    }

    void write_current(const Timeline& timeline) override {
        last_step_ = timeline.step();
        write(csv_row(timeline.setup()->with_logged(timeline.engine().sample()),
                      logged_plots(timeline.engine().scene())));
    }

    void close() override { file_->commit(); }

    void write(const std::string& rows) {
        file_->append(rows);
        file_->end_record();
    }

    bool lacks_heading_ = false;
};

class TrajectoryStream : public RunStream {
public:
    TrajectoryStream(const std::string& path, std::int64_t interval, std::string encoding)
        : RunStream(path, interval), encoding_(std::move(encoding)) {}

    std::int64_t steps_until_due(std::int64_t step) const override { return interval_ - step % interval_; }

private:
    void start(const FileMark* mark) override {
        output_ =
            std::make_unique<ParticleOutput>(file_, mark ? mark->layout : std::vector<std::uint64_t>(), encoding_);
    }

    void write_due(const Timeline& timeline, const std::vector<Sample>&) override {
        if (is_due(timeline.step()))
            write_current(timeline);
    }

    void write_current(const Timeline& timeline) override {
        output_->write(timeline);
        last_step_ = timeline.step();
    }

    void wait_for_writes() override { output_->wait(); }

    void close() override {
        const std::set<std::string> notes = output_->finish();
        notes_.assign(notes.begin(), notes.end());
    }

    std::vector<std::uint64_t> layout() const override { return output_->layout(); }

    std::string encoding_;
    std::unique_ptr<ParticleOutput> output_;
};

bool has_name_of(const FileMark& mark, const std::string& path) {
    return mark.name == std::filesystem::path(path).filename();
}

} // namespace

RunStream::RunStream(const std::string& path, std::int64_t interval)
    : file_(std::make_shared<GrowingFile>(path, OutputFile::Mode::Stream)), interval_(interval) {}

/// The log of another run of the same scene begins with the same bytes. So under another name, a file counts as this
/// run's only if it also ends where this run left off, as after a rename.
bool RunStream::is_own(const FileMark& mark) const {
    const bool ends_as_left = mark.last_step >= 0 && file_->length() == std::max(mark.length, mark.final_length);
    return (has_name_of(mark, file_->path()) || ends_as_left) && file_->holds(mark);
}

Texts RunStream::begin(const Resumption& from, const std::optional<FileMark>& saved) {
    const std::string path = file_->path();
    Texts warnings;
    if (file_->lacks_lock())
        warnings.push_back(path + ": it cannot be locked, so a second run that writes it cannot be refused; "
                                  "this run stops if it sees one");
    const FileMark* own = saved && is_own(*saved) ? &*saved : nullptr;
    if (own && from.takes_no_step && own->final_length > 0 && own->final_length == file_->length()) {
        final_mark_ = saved;
        state_ = State::Finished;
        return warnings;
    }
    if (own && file_->length() > std::max(own->length, own->final_length)) {
        warnings.push_back(fmt::format("{}: it went on after the run was saved at step {}, and is cut back to there",
                                       path, with_commas(from.step)));
    } else if (!own && from.is_saved_run && file_->length() > 0) {
        warnings.push_back(fmt::format("{}: the saved run does not know this file as its own, so it is kept as {} and "
                                       "a new one starts at step {}",
                                       path, set_aside(path), with_commas(from.step)));
        file_.reset();
        file_ = std::make_shared<GrowingFile>(path, OutputFile::Mode::Stream);
    } else if (!own && saved && has_name_of(*saved, path)) {
        warnings.push_back(fmt::format("{}: what the run wrote before is not here, so this file starts at step {}",
                                       path, with_commas(from.step)));
    }
    file_->go_back_to(own ? *own : FileMark());
    last_step_ = own ? own->last_step : -1;
    start(own);
    return warnings;
}

// Each of these counts as failed until it has returned.

void RunStream::record(const Timeline& timeline, const std::vector<Sample>& samples) {
    if (state_ != State::Open)
        return;
    state_ = State::Failed;
    write_due(timeline, samples);
    state_ = State::Open;
}

void RunStream::wait() {
    if (state_ != State::Open)
        return;
    state_ = State::Failed;
    wait_for_writes();
    state_ = State::Open;
}

void RunStream::finish(const Timeline& timeline) {
    wait();
    if (state_ != State::Open)
        return;
    state_ = State::Failed;
    final_mark_ = file_->can_be_marked() ? std::optional(current_mark()) : std::nullopt;
    if (last_step_ != timeline.step())
        write_current(timeline);
    close();
    if (final_mark_)
        final_mark_->final_length = file_->length();
    state_ = State::Finished;
}

FileMark RunStream::current_mark() const {
    FileMark mark = file_->mark();
    mark.last_step = last_step_;
    mark.layout = layout();
    return mark;
}

std::optional<FileMark> RunStream::mark() {
    if (state_ == State::Finished)
        return final_mark_;
    // A file that the disk refused knows what it lacks. After any other failure nobody does.
    if (!file_->can_be_marked() || (state_ == State::Failed && !file_->has_failed()))
        return std::nullopt;
    file_->sync();
    return final_mark_ ? final_mark_ : current_mark();
}

std::unique_ptr<RunStream> open_log(const std::string& path, std::int64_t interval) {
    return std::make_unique<LogStream>(path, interval);
}

std::unique_ptr<RunStream> open_trajectory(const std::string& path, std::int64_t interval,
                                           const std::string& encoding) {
    return std::make_unique<TrajectoryStream>(path, interval, encoding);
}

} // namespace nanscope
