#include "app/cli/run_outputs.h"

#include "app/cli/picture_outputs.h"
#include "app/control/particle_output.h"
#include "app/control/report.h"
#include "app/control/start_run.h"
#include "app/window/chart_export.h"
#include "sim/core/files.h"
#include "sim/io/csv_log.h"
#include "sim/io/run_file.h"

#include <QImage>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

namespace nanscope {
namespace {

void check_extension(std::string_view option, const std::string& path,
                     std::initializer_list<std::string_view> allowed) {
    const std::string extension = extension_of(path);
    if (!extension.empty() && std::ranges::count(allowed, extension) == 0)
        throw InputError(fmt::format("{} writes {} files, not {}", option, *allowed.begin(), extension), {path});
}

bool same_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(a, ignored) && std::filesystem::equivalent(a, b, ignored);
}

} // namespace

void RunOutputs::check(const Options& options) {
    if (!options.output.empty())
        ParticleWriter::check(options.output, options.every.has_value());
    check_extension("--log", options.log, {".csv", ".log", ".txt"});
    check_extension("--screenshot", options.screenshot, {".png"});
    check_extension("--report", options.report, {".html", ".htm"});
    for (const std::string& path : {options.save, options.reproducer})
        if (!path.empty() && extension_of(path) != ".nsrun")
            throw InputError("the name of a saved run must end in .nsrun", {path});
    if (!options.record.empty())
        VideoWriter::check_path(options.record);
    for (const std::string& path : {options.plot, options.rdf, options.speeds})
        if (!path.empty())
            check_chart_path(path);
    if (options.every && (options.output + options.log + options.record).empty())
        throw InputError("--every needs --output, --log or --record");
}

RunOutputs::RunOutputs(const Options& options, Timeline& timeline, std::int64_t last_step)
    : options_(options), timeline_(timeline), frame_interval_(options.output.empty() ? 0 : options.every.value_or(0)),
      log_interval_(options.output.empty() ? options.every.value_or(1) : 1) {
    const Scene& scene = timeline_.engine().scene();
    for (int group = 0; frame_interval_ > 0 && group < scene.group_count(); ++group)
        if (const std::string key = group_key(group, "file");
            scene.has(key) && same_file(options.output, path_from(scene.folder, scene.text(key))))
            throw InputError("the trajectory would overwrite the file that the run starts from", {options.output});

    if (timeline.is_footage() && !(options.save + options.reproducer).empty())
        timeline.saved(); // which refuses
    for (const std::string& request : options.dumps)
        dumps_.emplace_back(request, timeline_.engine());
    // Opening a stream empties its file, so every path is first tried in the way that harms nothing.
    for (const std::string& path : {options.output, options.log, options.screenshot, options.save, options.reproducer,
                                    options.report, options.plot, options.rdf, options.speeds})
        if (std::error_code ignored; !path.empty() && !std::filesystem::is_fifo(path, ignored))
            const OutputFile trial(path, OutputFile::Mode::Replace);
    pictures_ = std::make_unique<PictureOutputs>(options, timeline, last_step);
    if (!options.output.empty())
        particles_ = std::make_unique<ParticleOutput>(
            options.output, WriteOptions{frame_interval_ > 0 ? OutputFile::Mode::Stream : OutputFile::Mode::Replace,
                                         frame_interval_ > 0, options.atom_style});
    if (!options.log.empty()) {
        log_ = std::make_unique<OutputFile>(options.log, OutputFile::Mode::Stream);
        log_->write(csv_header());
    }
}

RunOutputs::~RunOutputs() = default;

std::int64_t RunOutputs::steps_until_frame() const {
    return std::min(pictures_->steps_until_frame(),
                    frame_interval_ > 0 ? frame_interval_ - timeline_.step() % frame_interval_ : INT64_MAX);
}

void RunOutputs::record(const std::vector<Sample>& samples) {
    if (log_) {
        for (const Sample& sample : samples)
            if (sample.step % log_interval_ == 0)
                log_->write(csv_row(sample));
        log_->flush();
    }
    if (frame_interval_ > 0 && timeline_.step() % frame_interval_ == 0 &&
        std::exchange(written_step_, timeline_.step()) != timeline_.step())
        particles_->write(timeline_);
    if (!options_.save.empty() && seconds_since(saved_at_) > options_.save_every) {
        write_run(options_.save, timeline_.saved());
        saved_at_ = Clock::now();
    }
    pictures_->follow();
}

/// The last step is written whether or not it falls on an interval: it may be the bad one.
Texts RunOutputs::finish() {
    // First, as a queue that has sent SIGTERM will not wait for long.
    if (!options_.save.empty())
        write_run(options_.save, timeline_.saved());
    if (particles_ && written_step_ != timeline_.step())
        particles_->write(timeline_);
    const std::set<std::string> notes = particles_ ? particles_->finish() : std::set<std::string>();
    if (log_) {
        if (timeline_.step() % log_interval_ != 0)
            log_->write(csv_row(timeline_.engine().sample()));
        log_->commit();
    }
    for (const Dump& dump : dumps_)
        dump.write(timeline_.engine());
    pictures_->write_plots();
    return {notes.begin(), notes.end()};
}

void RunOutputs::write_findings(const Case& run, const Explanation& explanation) {
    const QImage picture = options_.report.empty() ? QImage() : pictures_->last_state();
    pictures_->finish(explanation.cause);
    if (!options_.report.empty())
        write_file(options_.report, html_report(run, explanation, picture));
}

void RunOutputs::write_reproducer() {
    if (!options_.reproducer.empty() && timeline_.engine().fault())
        write_run(options_.reproducer, reproducer_of(timeline_));
}

} // namespace nanscope
