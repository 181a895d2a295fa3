#include "sim/attach/attached_program.h"

#include "sim/attach/cuda/cuda_kernels.h"
#include "sim/attach/cuda/layer_link.h"
#include "sim/attach/launch_survey.h"
#include "sim/attach/rounds.h"
#include "sim/base/text.h"
#include "sim/device/status.h"
#include "sim/records/setup.h"
#include "sim/user/frontend/compile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace nanscope {

namespace {

/// A batch ends at the next step's end after the first of these, and anywhere after the second.
constexpr double usual_batch_seconds = 0.1, longest_batch_seconds = 0.3;
constexpr int wait_milliseconds = 20;
/// A launch that has taken this long may never end, and is tried in a replay under guards.
constexpr double suspicious_launch_seconds = 10;
constexpr double usual_budget = 1e9;
constexpr std::size_t most_notes = 50;

/// A pattern is believed once it has come three times and covers so many launches. It needs more while some of the
/// program's kernels have not run, as it may be an inner loop.
constexpr std::size_t least_repeats = 3, least_covered = 24, least_covered_in_doubt = 120;
/// A slow program is not kept waiting for that, nor one that has gone quiet. These count from the last new kernel.
constexpr double first_rounds_seconds = 5, longest_first_rounds_seconds = 30;

} // namespace

AttachedProgram::AttachedProgram(const std::shared_ptr<Context>& context, const Texts& command, bool collects_output,
                                 const Scene& scene)
    : queue_(context), process_(command, collects_output),
      cuda_kernels_(std::make_unique<CudaKernels>(queue_, *recording_, sources_, scene, process_.cupy_folder())),
      cuda_link_(
          std::make_unique<LayerLink>(layer_, LayerLink::Listener{[this](wire::Report report) { take_report(report); },
                                                                  [this](Command made) { record(std::move(made)); },
                                                                  [this](const std::string& text) { note(text); }})) {
    recording_->command = command;
    adopt(scene);
}

AttachedProgram::~AttachedProgram() {
    // Without its channel the layer lets every call through.
    if (!outlives_)
        end();
}

void AttachedProgram::end() {
    if (!is_running_.exchange(false))
        return;
    if (is_held_)
        talk([this] {
            layer_->put(wire::Request::End);
            layer_->flush();
        });
    process_.end(layer_ ? &*layer_ : nullptr);
    layer_.reset();
    is_held_ = false;
}

void AttachedProgram::adopt(const Scene& scene) {
    if (const int crashes = queue_.context().crashes(); std::exchange(crashes_seen_, crashes) != crashes)
        queue_ = Queue(std::shared_ptr(queue_.shared_context()));
    recorder_.set_budget(1e6 * as_number(scene.get(keys::history::megabytes)).value_or(usual_budget / 1e6));
    speed_limit_ = as_number(scene.get(keys::watch::max_speed)).value_or(HUGE_VAL);
    if (const Texts ignored = ignored_by_watch(scene); ignored != ignored_)
        catalog_.ignore(ignored_ = ignored);
    if (recording_->stop && catalog_.is_ignored(recording_->stop->fault.part))
        recording_->stop.reset();
    overrides_.clear();
    for (const auto& [key, value] : scene.given())
        if (key.starts_with(argument_prefix))
            overrides_[key.substr(argument_prefix.size())] = value;
}

void AttachedProgram::swap_sources(const std::vector<SourceFile>& files) {
    if (!is_running_)
        throw InputError("the program has ended, so there is nothing to swap a kernel into");
    if (cuda_kernels_->has_launched())
        throw InputError("a CUDA program runs the code that it was built with: edit its source, and build it again");
    std::vector<std::pair<ProgramId, BuildCommand>> edits = sources_.edits_for(files);
    for (const auto& [own, edited] : edits) {
        const std::vector<KernelSignature> now = compile_kernels(queue_, edited, {}).kernels;
        const auto type_of = [](const Argument& argument) { return std::pair(argument.space, argument.type); };
        for (const KernelSignature& before : compile_kernels(queue_, *recording_->build_of(own), {}).kernels)
            if (const auto kernel = std::ranges::find(now, before.name, &KernelSignature::name);
                kernel == now.end() || !std::ranges::equal(kernel->arguments, before.arguments, {}, type_of, type_of))
                throw InputError(
                    fmt::format(
                        "the program goes on launching {} with the same arguments, so these must keep their types",
                        before.name),
                    before.declared_at);
    }
    for (auto& [own, edited] : edits)
        sources_.use_edit(own, std::move(edited));
}

void AttachedProgram::run_first_rounds(const Scene& scene, const std::function<bool()>& gives_up) {
    // The kernels that the scene names must have been seen too.
    Texts awaited;
    for (const auto& [key, value] : scene.given())
        if (key.starts_with("attach.") && key != keys::attach::sources.name && key != keys::attach::build_options.name)
            for (const std::string& name : texts_in(value))
                if (name != "none")
                    awaited.push_back(name.substr(0, name.find('.')));
    Clock::time_point last_news = Clock::now();
    std::size_t known = 0;
    std::size_t next_look = 0;
    std::optional<Round> round;
    while (!marker_ && is_running_ && !recording_->stop && !recording_->is_hanging &&
           first_kernels_.size() < LaunchSurvey::most_launches) {
        if (gives_up && gives_up())
            throw InputError("stopped while waiting for the program's first launches", {recording_->command[0]});
        proceed();
        if (first_kernels_.empty())
            continue;
        const std::set<std::string> seen(first_kernels_.begin(), first_kernels_.end());
        if (const std::size_t now = seen.size() + recording_->builds.size(); std::exchange(known, now) != now)
            last_news = Clock::now();
        const double seconds = seconds_since(last_news);
        // Looking takes time with the square of the count.
        if (first_kernels_.size() >= next_look) {
            next_look = first_kernels_.size() + 1 + first_kernels_.size() / 16;
            round = find_round(first_kernels_);
        }
        const bool repeats = round && round->repeats >= least_repeats &&
                             std::ranges::all_of(awaited, [&](const std::string& name) { return seen.contains(name); });
        const std::size_t enough = seen.size() < catalog_.kernel_count() ? least_covered_in_doubt : least_covered;
        if (!launch_ && (seconds > longest_first_rounds_seconds ||
                         (repeats && (round->covered() >= enough || seconds > first_rounds_seconds))))
            return;
    }
}

void AttachedProgram::follow(StepRule rule, ProgramReading reading) {
    recording_->reading = std::move(reading);
    catalog_.ignore(ignored_);
    marker_.emplace(std::move(rule), *recording_);
    if (launch_ && !launch_->is_recorded)
        launch_->ends_step = marker_->see(launch_->command);
    // The first step that the layer measures has no earlier positions to go by, so it is left to a replay.
    if (marker_->rule().finds_velocities())
        run_on(1);
}

std::vector<MotionSums> AttachedProgram::run_on(std::int64_t steps) {
    batch_start_ = Clock::now();
    steps_wanted_ = steps;
    is_too_fast_ = false;
    while (is_running_ && !recording_->stop && !is_too_fast_ && std::ssize(sound_steps_) < steps_wanted_ &&
           seconds_since(batch_start_) < longest_batch_seconds)
        proceed();
    return std::exchange(sound_steps_, {});
}

/// Lets the program go on, and takes in one report or waits a moment for it.
void AttachedProgram::proceed() {
    if (!layer_) {
        take_calls(wait_milliseconds);
        if (const std::optional<int> status = layer_ ? std::nullopt : process_.exit_status()) {
            recording_->exit_status = status;
            recording_->has_crashed |= *status > 128;
            is_running_ = false;
        }
        return;
    }
    talk([this] {
        if (std::exchange(is_held_, false))
            layer_->put(wire::Request::Resume, asks_first_ = has_changes());
        if (layer_->has_input(wait_milliseconds))
            return take_report(layer_->get<wire::Report>());
        take_calls(0);
        if (launch_ && !launch_->is_recorded && seconds_since(launch_->start) > suspicious_launch_seconds) {
            record_launch(*launch_);
            recording_->is_hanging = true;
        }
    });
}

void AttachedProgram::talk(const std::function<void()>& exchange) {
    try {
        exchange();
    } catch (const Channel::Closed&) {
        lose_layer();
    }
}

void AttachedProgram::take_calls(int milliseconds) {
    std::optional<Channel> caller = process_.accept(milliseconds);
    if (!caller)
        return;
    if (layer_ || recording_->launches > 0)
        return note("a further process of the program uses OpenCL or CUDA, or one process uses both: only the first to "
                    "call is watched");
    layer_.emplace(std::move(*caller));
    asks_first_ = true;
    talk([this] {
        if (layer_->get<std::uint32_t>() != wire::version)
            throw MachineError("the layer in the program belongs to another version of Nanscope");
        layer_->put(probe_source());
        layer_->flush();
    });
}

void AttachedProgram::lose_layer() {
    layer_.reset();
    is_held_ = false;
    if (launch_) {
        record_launch(*launch_);
        recording_->has_crashed = true;
        launch_.reset();
    }
    // One that has launched nothing, such as a look at the devices, makes way for the next.
    for (std::int64_t place = recording_->end().commands; recording_->launches == 0 && place-- > 0;)
        if (const auto* made = std::get_if<AllocateCommand>(&recording_->command_at(place));
            made && recorder_.has_buffer(made->buffer))
            record(ReleaseCommand{made->buffer});
}

void AttachedProgram::note(const std::string& text) {
    Texts& notes = recording_->notes;
    if (notes.size() <= most_notes && std::ranges::count(notes, text) == 0)
        notes.push_back(notes.size() < most_notes ? text : "further notes on the program are left out");
}

void AttachedProgram::record(Command command) {
    host_writes_.see(command);
    recorder_.add(std::move(command));
}

void AttachedProgram::take_build_log() {
    Channel& layer = layer_.value();
    const BuildCommand* build = recording_->build_of(sources_.own_build(layer.get<ProgramId>()));
    const auto has_failed = layer.get<bool>();
    constexpr std::size_t longest_log = 2000;
    const std::string whole = layer.get_text();
    std::string log;
    // NVIDIA's driver says this of every kernel, about an attribute that it has added itself.
    for (const std::string_view line : split(whole, "\n"))
        if (line.find("is a kernel, so overriding noinline attribute") == std::string_view::npos)
            log.append(line).push_back('\n');
    log = std::string(trimmed(log.substr(0, longest_log)));
    // Drivers also say that all went well.
    if (has_failed || lower_case(log).find("warning") != std::string::npos)
        note(fmt::format("the compiler {} {}:\n{}", has_failed ? "refuses" : "warns of",
                         build ? build->source.files[0].name : "a binary", log));
}

void AttachedProgram::take_report(wire::Report report) {
    using wire::Report;
    Channel& layer = layer_.value();
    // Braces are evaluated from left to right, and the arguments of a call are not.
    switch (report) {
    case Report::Device: recording_->device = trimmed(layer.get_text()); return;
    case Report::Build: {
        const auto number = layer.get<ProgramId>();
        const std::array texts{layer.get_text(), layer.get_text(), layer.get_text()};
        try {
            return sources_.add(number, texts[0], texts[1], texts[2]);
        } catch (const InputError& error) {
            return note("a source cannot be read: " + describe(error));
        }
    }
    case Report::BuildLog: return take_build_log();
    case Report::FailedCall: {
        const std::string function = layer.get_text();
        return note(fmt::format("the program's call of {} failed: {}", function, status_text(layer.get<cl_int>())));
    }
    case Report::Note: return note(layer.get_text());
    case Report::Allocate:
        return record(AllocateCommand{layer.get<BufferId>(), layer.get<std::size_t>(), "a buffer of the program"});
    case Report::Release: return record(ReleaseCommand{layer.get<BufferId>()});
    case Report::Write:
        return record(WriteCommand{layer.get<BufferId>(), layer.get<std::size_t>(),
                                   std::make_shared<const Bytes>(wire::get_bytes(layer))});
    case Report::Fill: return record(FillCommand{layer.get<BufferView>(), wire::get_bytes(layer)});
    case Report::Copy: return record(CopyCommand{layer.get<BufferView>(), layer.get<BufferView>()});
    case Report::Launch: return order_launch();
    case Report::Outcome: return take_outcome();
    case Report::Module: return cuda_kernels_->add_module(wire::get_bytes(layer));
    case Report::CudaLaunch: return order_cuda_launch();
    case Report::Refusal: return take_refusal(layer.get_text());
    case Report::Crash: return take_crash();
    case Report::Answer: throw std::logic_error("the layer answers what was not asked");
    }
}

/// The recording holds the launch as it really runs.
void AttachedProgram::apply_changes(LaunchCommand& command, wire::Orders& orders) {
    if (const ProgramId edited = sources_.edited_build(command.program); edited != command.program) {
        orders.edition = command.program = edited;
        if (edits_sent_.insert(edited).second)
            orders.edited_source = recording_->build_of(edited)->source.text;
    }
    const KernelSignature* kernel = overrides_.empty() ? nullptr : catalog_.signature_of(command);
    for (std::size_t i = 0; kernel && i < command.arguments.size(); ++i) {
        const Argument& argument = kernel->arguments[i];
        const auto given = overrides_.find(argument.name);
        Bytes& value = command.arguments[i].value;
        if (given == overrides_.end() || argument.space != Space::Private || argument.type.is_struct() ||
            value.size() != argument.type.members[0].scalar.size)
            continue;
        if (as_number(given->second) && argument.type.members[0].scalar.write(given->second, value.data()))
            orders.arguments = command.arguments;
        else
            note(fmt::format("{} is no {}, so the program's own value stays", argument_key(argument.name),
                             argument.type.name));
    }
}

void AttachedProgram::order_measurement(Launch& launch, wire::Orders& orders) {
    const StepRule& rule = marker_.value().rule();
    ParticleLayout layout = marker_->layout();
    if (rule.finds_velocities())
        recorder_.note_own_buffer(wire::motion_buffer, orders.motion_bytes = motion_bytes(rule.count()));
    for (auto* axes : {&layout.position, &layout.velocity})
        for (Coordinate& axis : *axes)
            axis = recorder_.has_buffer(axis.buffer) ? axis : Coordinate();
    if (rule.finds_velocities())
        launch.probes.find_velocities(layout, rule.count(), rule.box, rule.dt);
    if (rule.count() > 0)
        launch.probes.measure(layout, rule.count(), speed_limit_);
}

AttachedProgram::Launch& AttachedProgram::begin_launch(LaunchCommand command) {
    // A launch that fails is not counted, but raises no flag either, so its tag can serve again.
    return launch_.emplace(
        Launch{std::move(command), Probes(static_cast<std::uint32_t>(recording_->launches % UINT32_MAX + 1))});
}

void AttachedProgram::order_launch() {
    Launch& launch = begin_launch(wire::get_launch(layer_.value()));
    launch.command.program = sources_.own_build(launch.command.program);
    wire::Orders orders;
    if (asks_first_)
        apply_changes(launch.command, orders);
    plan_watch_of(launch, orders);
    send_orders(launch, orders);
}

void AttachedProgram::plan_watch_of(Launch& launch, wire::Orders& orders) {
    LaunchCommand& command = launch.command;
    if (const std::string why = launch.is_outlined() ? "" : catalog_.why_not_replayable(command); !why.empty()) {
        command.is_opaque = true;
        note(fmt::format("{} cannot be replayed or traced, so its results are recorded instead: {}", command.kernel,
                         why));
    }
    if (command.is_opaque)
        for (const BufferView& view : launch.writable)
            launch.probes.find_changes(view);

    const std::vector<Scan>& scans = catalog_.scans_of(command);
    if (const KernelSignature* kernel = catalog_.signature_of(command)) {
        launch.hosts_fault = host_writes_.test(command, *kernel, scans);
        for (const Scan& scan : scans)
            if (const BufferView& view = command.arguments[scan.argument].view;
                kernel->arguments[scan.argument].written && view.buffer != no_buffer && !launch.is_outlined())
                launch.probes.scan(launch.scanned.emplace_back(scan), view);
    }
    if ((launch.ends_step = marker_ && marker_->see(command))) {
        order_measurement(launch, orders);
        if (seconds_since(batch_start_) > usual_batch_seconds)
            steps_wanted_ = std::ssize(sound_steps_) + 1;
    }
}

void AttachedProgram::send_orders(Launch& launch, wire::Orders& orders) {
    Channel& layer = layer_.value();
    orders.holds = launch.holds = !marker_ || launch.command.is_opaque || launch.hosts_fault ||
                                  recorder_.is_checkpoint_due() ||
                                  (launch.ends_step && std::ssize(sound_steps_) + 1 >= steps_wanted_);
    orders.probes = launch.probes.launches();
    orders.result_bytes = launch.probes.result_bytes();
    orders.tag = launch.probes.tag();
    orders.asks_first = asks_first_ = has_changes();
    wire::put(layer, orders);
    layer.flush();
    launch.start = Clock::now();
}

std::optional<Bytes> AttachedProgram::fetch(BufferId buffer) {
    if (!is_held_)
        return std::nullopt;
    if (const SharedBytes constant = cuda_link_->constant(buffer))
        return *constant;
    layer_->put(wire::Request::Send, buffer);
    return layer_->get<bool>() ? std::optional(wire::get_bytes(*layer_)) : std::nullopt;
}

void AttachedProgram::keep_checkpoint() {
    if (is_held_)
        talk([this] { recorder_.keep_checkpoint([this](BufferId buffer) { return fetch(buffer); }); });
    if (recorder_.exceeds_budget())
        note("the program's buffers are so large that a rewind by one step takes more memory than history.megabytes");
}

void AttachedProgram::record_launch(Launch& launch) {
    if (std::exchange(launch.is_recorded, true))
        return;
    LaunchCommand command = launch.command;
    const KernelSignature* kernel = catalog_.signature_of(command);
    std::vector<WriteCommand>& outputs = launch.outputs;
    for (std::size_t i = 0; i < command.arguments.size() && !launch.is_outlined(); ++i) {
        const BufferId buffer = command.arguments[i].view.buffer;
        if (buffer == no_buffer || (kernel && !kernel->arguments[i].written))
            continue;
        recorder_.note_written(buffer);
        if (std::optional<Bytes> bytes = command.is_opaque && !launch.cuda ? fetch(buffer) : std::nullopt)
            outputs.push_back({buffer, 0, std::make_shared<const Bytes>(std::move(*bytes))});
    }
    command.outputs = static_cast<std::uint32_t>(outputs.size());
    if (!marker_)
        first_kernels_.push_back(command.kernel);
    recorder_.add(std::move(command));
    // Without the kernel's types they have not been scanned, and are tested like the host's writes.
    for (const WriteCommand& output : outputs)
        kernel ? recorder_.add(output) : record(output);
}

std::optional<ProgramStop> AttachedProgram::find_fault(const Launch& launch, bool says_stop) {
    std::vector<ProgramStop> stops = launch.is_outlined() ? test_changes(launch) : std::vector<ProgramStop>();
    for (const Scan& scan : std::span(launch.scanned).first(says_stop ? launch.scanned.size() : 0)) {
        const BufferView& view = launch.command.arguments[scan.argument].view;
        if (std::optional<ProgramStop> found =
                scan.is_open_ended
                    ? find_new_bad_elements(launch, scan, cuda_link_->read(view).value_or(Bytes()), view.offset)
                    : find_bad_elements(scan, view, fetch(view.buffer).value_or(Bytes()), 0))
            stops.push_back(std::move(*found));
    }
    // A kernel may be given one array twice.
    for (std::size_t i = 1; i < stops.size(); ++i)
        if (stops[i].view != stops[0].view)
            stops[0].fault.other_buffers.push_back(stops[i].fault.buffer);
    return stops.empty() ? std::nullopt : std::optional(std::move(stops[0]));
}

void AttachedProgram::take_refusal(const std::string& why) {
    const Launch launch = std::exchange(launch_, std::nullopt).value();
    recording_->is_hanging = false;
    if (marker_)
        marker_->take_back(launch.command);
    note(fmt::format("the program's launch of {} failed: {}", launch.command.kernel, why));
}

void AttachedProgram::take_outcome() {
    Channel& layer = layer_.value();
    const auto status = layer.get<cl_int>();
    const auto was_probed = layer.get<bool>();
    const Bytes results = wire::get_bytes(layer);
    if (status != CL_SUCCESS)
        return take_refusal(status_text(status));
    Launch launch = std::exchange(launch_, std::nullopt).value();
    recording_->is_hanging = false;
    const bool says_stop = launch.probes.says_stop(results);
    is_held_ = launch.holds || says_stop;
    if (!was_probed)
        note(fmt::format("a launch of {} went unwatched, as {}", launch.command.kernel,
                         launch.cuda ? "the watch's kernels could not run"
                                     : "it failed on the device or was waiting for a user event"));
    if (launch.cuda && launch.command.is_opaque && !launch.is_recorded)
        launch.outputs = fetch_changes(launch, results);
    for (const std::string& name : launch.probes.infinities_in(results))
        note(infinity_note(name));
    std::optional<ProgramStop> stop = launch.hosts_fault ? launch.hosts_fault : find_fault(launch, says_stop);
    if (catalog_.coverage().watched.size() + catalog_.coverage().unwatched.size() > 0)
        recording_->coverage = catalog_.coverage();

    const StreamPlace before = recording_->end();
    record_launch(launch);
    const std::int64_t step = recording_->last_whole_step() + 1;
    const ParticleLayout layout = marker_ ? marker_->layout() : ParticleLayout();
    if (launch.ends_step)
        recording_->step_ends.push_back({recording_->end(), layout});
    if (stop) {
        stop->fault.step = step;
        stop->fault.launch = {recording_->launches, launch.command.kernel, launch.hosts_fault.has_value()};
        stop->end = {launch.hosts_fault ? before : recording_->end(), layout};
        recording_->stop = std::move(stop);
    } else if (launch.ends_step && !(is_too_fast_ = says_stop)) {
        sound_steps_.push_back(launch.probes.sums_in(results));
    }
    if (says_stop || recording_->stop || recorder_.is_checkpoint_due())
        keep_checkpoint();
}

} // namespace nanscope
