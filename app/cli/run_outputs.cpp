#include "app/cli/run_outputs.h"

#include "app/cli/output_claims.h"
#include "app/cli/picture_outputs.h"
#include "app/cli/run_streams.h"
#include "app/cli/save_file.h"
#include "app/export/report.h"
#include "app/window/widgets/chart_export.h"
#include "sim/api/particle_output.h"
#include "sim/api/start_run.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/io/kernel_files.h"
#include "sim/io/run_file.h"
#include "sim/models/models.h"

#include <QImage>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace nanscope {
namespace {

void check_extension(std::string_view option, const std::string& path,
                     std::initializer_list<std::string_view> allowed) {
    const std::string extension = extension_of(path);
    if (!extension.empty() && std::ranges::count(allowed, extension) == 0)
        throw InputError(fmt::format("{} writes {} files, not {}", option, *allowed.begin(), extension), {path});
}

bool holds_something(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && !std::filesystem::is_empty(path, ignored);
}

} // namespace

void RunOutputs::check(const Options& options) {
    if (!options.output.empty())
        ParticleWriter::check(options.output,
                              {.has_several_frames = options.every.has_value(), .encoding = options.encoding});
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

RunOutputs::RunOutputs(const Options& options, const Opening& opening, Timeline& timeline, std::int64_t last_step)
    : options_(options), opening_(opening), timeline_(timeline), first_step_(timeline.step()),
      takes_no_step_(timeline.step() >= last_step || timeline.engine().fault()) {
    if (!(options.save + options.reproducer).empty())
        timeline.check_can_be_saved();
    for (const std::string& request : options.dumps)
        dumps_.emplace_back(request, timeline_.run());
    check_paths();

    if (!options.log.empty())
        log_ = open_log(options.log, options.output.empty() ? options.every.value_or(1) : 1);
    if (!options.output.empty() && options.every)
        trajectory_ = open_trajectory(options.output, *options.every, options.encoding);
    else if (!options.output.empty())
        final_state_ = std::make_unique<ParticleOutput>(
            options.output, WriteOptions{.atom_style = options.atom_style, .encoding = options.encoding});
    if (!options.save.empty())
        save_ = std::make_unique<SaveFile>(options.save, options.save_every);

    // A job that is submitted once too often has nothing to record, and must not put one frame in its video's place.
    const bool is_finished_job =
        opening.saved && takes_no_step_ && (options.until || (save_ && is_same_file(options.save, options.input)));
    const bool keeps_recording =
        is_finished_job && !options.record.empty() && holds_something(VideoWriter::first_file(options.record));
    if (keeps_recording)
        note(options.record + ": the run takes no further step, so this recording stays as it is");
    pictures_ = std::make_unique<PictureOutputs>(options, timeline, last_step, keeps_recording ? "" : options.record);

    if (const std::string outside = note_on_outside_files(*timeline.setup(), timeline.last_kernel()); !outside.empty())
        for (const std::string& path : {options.save, options.reproducer, options.report})
            if (!path.empty())
                note(fmt::format("{}: {}", path, outside));
    if (const KnownForces known = timeline.engine().known_forces(); log_ && known != KnownForces::All)
        note(fmt::format("{}: {}pressure and virial lack the share of {}", options.log,
                         known == KnownForces::Energy ? "" : "potential_energy, total_energy, ",
                         known == KnownForces::None ? "all forces, so only their kinetic part is true"
                                                    : "the kernels' forces"));

    // Nothing can be refused any more. Only now is any file changed.
    if (!keeps_recording)
        keep_earlier_recording();
    take_over_streams();
    if (save_ && !streams().empty() && !takes_no_step_)
        save_->hold_room_for(timeline.saved());
}

RunOutputs::~RunOutputs() = default;

void RunOutputs::check_paths() const {
    std::vector<FileRole> inputs = files_read(options_.input, opening_);
    if (const std::optional<KernelSource>& kernel = timeline_.setup()->kernel; kernel && kernel->on_disk)
        for (const SourceFile& file : kernel->files)
            inputs.push_back({"a source file of the kernel", file.name});
    std::vector<FileRole> outputs{{"--output", options_.output},
                                  {"--log", options_.log},
                                  {"--screenshot", options_.screenshot},
                                  {"--reproducer", options_.reproducer},
                                  {"--report", options_.report},
                                  {"--plot", options_.plot},
                                  {"--rdf", options_.rdf},
                                  {"--speeds", options_.speeds}};
    for (const Dump& dump : dumps_)
        outputs.push_back({"--dump " + dump.buffer(), dump.path()});
    // A saved run is read whole before it is replaced, and replaced by its own continuation.
    if (!opening_.saved || options_.save.empty() || !is_same_file(options_.save, options_.input))
        outputs.push_back({"--save", options_.save});

    for (const auto& [role, path] : outputs)
        if (!path.empty() && !options_.record.empty() && VideoWriter::writes(options_.record, path))
            throw InputError(fmt::format("{} would overwrite a file of --record; choose another name", role), {path});
    outputs.push_back({"--record", options_.record.empty() ? "" : VideoWriter::first_file(options_.record)});
    check_outputs(outputs, inputs);

    outputs.push_back({"--save", options_.save});
    for (const auto& [role, path] : outputs)
        if (std::error_code ignored; !path.empty() && !std::filesystem::is_fifo(path, ignored))
            const OutputFile trial(path, OutputFile::Mode::Replace);
}

/// A video cannot be continued, so each part of a run has one of its own.
void RunOutputs::keep_earlier_recording() {
    if (opening_.saved && !options_.record.empty() && holds_something(VideoWriter::first_file(options_.record)))
        note(
            fmt::format("{}: a recording cannot be continued, so the earlier one is kept as {} and a new one starts at "
                        "step {}",
                        options_.record, set_aside(options_.record), with_commas(first_step_)));
}

void RunOutputs::take_over_streams() {
    const SavedRun* saved = opening_.saved.get();
    const Resumption from{first_step_, saved != nullptr, takes_no_step_};
    for (const auto& [stream, mark] :
         {std::pair(log_.get(), &SavedRun::log), {trajectory_.get(), &SavedRun::trajectory}})
        for (const std::string& text : stream ? stream->begin(from, saved ? saved->*mark : std::nullopt) : Texts())
            note(text);
    if (final_state_ && saved && saved->trajectory && holds_something(options_.output) &&
        saved->trajectory->name == std::filesystem::path(options_.output).filename())
        note(fmt::format("{}: without --every it gets the final state alone, so the run's trajectory is kept as {}",
                         options_.output, set_aside(options_.output)));
}

std::vector<RunStream*> RunOutputs::streams() const {
    std::vector<RunStream*> open{log_.get(), trajectory_.get()};
    std::erase(open, nullptr);
    return open;
}

void RunOutputs::note(const std::string& text) {
    spdlog::warn("{}", text);
    notes_.push_back(text);
}

bool RunOutputs::attempt(const std::function<void()>& write) {
    try {
        write();
        return true;
    } catch (const std::exception& error) {
        if (std::string text = describe(error); std::ranges::count(failures_, text) == 0)
            failures_.push_back(std::move(text));
        return false;
    }
}

std::int64_t RunOutputs::steps_until_frame() const {
    std::int64_t steps = pictures_->steps_until_frame();
    for (const RunStream* stream : streams())
        steps = std::min(steps, stream->steps_until_due(timeline_.step()));
    return steps;
}

void RunOutputs::record(const std::vector<Sample>& samples) {
    for (RunStream* stream : streams())
        attempt([&] { stream->record(timeline_, samples); });
    if (save_ && save_->is_due() && timeline_.step() > first_step_ && failures_.empty())
        save();
    attempt([&] { pictures_->follow(); });
}

/// Whenever the process is killed, the last save that landed tells of nothing that the files do not hold.
void RunOutputs::save() {
    const SavedRun* before = timeline_.step() == first_step_ ? opening_.saved.get() : nullptr;
    const auto mark_of = [&](RunStream* stream, std::optional<FileMark> SavedRun::*earlier) {
        if (!stream)
            return before ? before->*earlier : std::nullopt;
        std::optional<FileMark> mark;
        attempt([&] { stream->wait(); });
        attempt([&] { mark = stream->mark(); });
        return mark;
    };
    std::optional<FileMark> log = mark_of(log_.get(), &SavedRun::log);
    std::optional<FileMark> trajectory = mark_of(trajectory_.get(), &SavedRun::trajectory);
    const bool is_up_to_date = before && options_.assignments.empty() && log == before->log &&
                               trajectory == before->trajectory && is_same_file(options_.save, options_.input);
    const auto write = [&] {
        SavedRun run = timeline_.saved();
        run.log = std::move(log);
        run.trajectory = std::move(trajectory);
        save_->write(std::move(run));
    };
    if (is_up_to_date || attempt(write))
        saved_step_ = timeline_.step();
}

void RunOutputs::finish() {
    for (RunStream* stream : streams()) {
        attempt([&] { stream->finish(timeline_); });
        for (const std::string& text : stream->notes())
            note(text);
    }
    // Before all that can be made again from it, as a queue that has sent SIGTERM will not wait for long.
    if (save_)
        save();
    save_.reset();
    if (final_state_)
        attempt([&] {
            final_state_->write(timeline_);
            for (const std::string& text : final_state_->finish())
                note(text);
        });
    final_state_.reset();
    for (const Dump& dump : dumps_)
        attempt([&] { dump.write(timeline_.run()); });
    for (const std::function<void()>& write : pictures_->plot_writers())
        attempt(write);
}

void RunOutputs::write_findings(const Case& run, const Explanation& explanation) {
    if (!options_.report.empty())
        attempt([&] { write_file(options_.report, html_report(run, explanation, pictures_->last_state())); });
    attempt([&] { pictures_->finish_recording(explanation.cause); });
    attempt([&] { pictures_->write_screenshot(explanation.cause); });
}

void RunOutputs::write_reproducer() {
    if (!options_.reproducer.empty() && timeline_.engine().fault())
        attempt([&] { write_run(options_.reproducer, reproducer_of(timeline_)); });
}

} // namespace nanscope
