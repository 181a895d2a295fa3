#include "app/control/session.h"

#include "app/control/live_run.h"
#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/io/input.h"
#include "sim/io/kernel_files.h"
#include "sim/io/npy.h"
#include "sim/io/scene_file.h"

#include <spdlog/spdlog.h>

#include <utility>

namespace nanscope {

Session::Session(const DrawableContext& device, const Scene& scene) : opened_(scene) {
    restart({.scene = scene, .device = device});
    publish();
    worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

Session::~Session() = default;

void Session::open(const std::string& input) {
    post([this, input] {
        const RunInfo& now = run_->info();
        const Scene scene = load_scene(now.scene.schema(), input);
        restart({.scene = scene, .device = now.device, .opening = now.opening + 1, .start = now.start});
        opened_ = scene;
        playing_ = true;
    });
}

void Session::use_device(const DrawableContext& device) {
    post([this, device] {
        RunInfo info = run_->info();
        info.device = device;
        restart(std::move(info));
    });
}

void Session::play() {
    post([this] {
        playing_ = true;
        run_->resume_clock();
    });
}

void Session::pause() {
    post([this] { playing_ = false; });
}

void Session::pause_at(std::int64_t step) {
    post([this, step] { pause_step_ = step; });
}

void Session::step() {
    post([this] {
        playing_ = false;
        record(run_->take_one_step());
    });
}

void Session::reset() {
    post([this] { restart(run_->info()); });
}

void Session::revert() {
    post([this] {
        RunInfo info = run_->info();
        info.scene = opened_;
        info.edited = false;
        restart(std::move(info));
    });
}

void Session::set(const Setting& setting) {
    const auto apply = [this, setting] {
        if (!run_->engine().can_change(setting.key)) {
            RunInfo info = run_->info();
            info.scene.set(setting.key, setting.value);
            info.edited = true;
            restart(std::move(info));
        } else {
            run_->change(setting);
            record({run_->engine().sample()});
        }
    };
    post(apply, setting.key);
}

void Session::reload_kernel(const std::optional<SourceFile>& edited) {
    const auto reload = [this, edited] {
        RunInfo info = run_->info();
        if (!info.kernel)
            return;
        info.kernel->source = load_kernel_source(info.scene, edited);
        ++info.build;
        // At step 0 the init kernels have their say again.
        if (run_->engine().step() == 0 || !run_->swap_kernel(info.kernel->source))
            restart(std::move(info));
    };
    post([this, reload] { attempt(reload, true); }, "kernel.file");
}

void Session::rebind(const std::string& argument, const std::string& text) {
    post([this, key = argument_key(argument), text] {
        RunInfo info = run_->info();
        info.scene.erase(key);
        if (!trimmed(text).empty())
            apply_assignment(info.scene, key + '=' + text);
        info.edited = true;
        restart(std::move(info));
    });
}

void Session::show_buffer(const std::string& name) {
    post([this, name] { shown_buffer_ = name; });
}

void Session::dump_buffer(const std::string& name, const std::string& path) {
    post([this, name, path] {
        if (const std::optional<Array> array = run_->engine().read_buffer(name))
            write_file(path, npy_bytes(*array));
    });
}

void Session::continue_past_limit() {
    set({"watch.max_speed", std::string("off")});
    play();
}

std::optional<Snapshot> Session::take_snapshot() {
    const std::lock_guard lock(mutex_);
    return std::exchange(snapshot_, std::nullopt);
}

std::vector<Failure> Session::take_errors() {
    const std::lock_guard lock(mutex_);
    return std::exchange(errors_, {});
}

bool Session::is_busy() const {
    const std::lock_guard lock(mutex_);
    return commanding_ || !commands_.empty();
}

SampleHistory Session::history() const {
    const std::lock_guard lock(mutex_);
    return history_;
}

void Session::post(std::function<void()> action, std::string replaces) {
    const std::lock_guard lock(mutex_);
    if (!replaces.empty() && !commands_.empty() && commands_.back().replaces == replaces)
        commands_.pop_back();
    commands_.push_back({std::move(action), std::move(replaces)});
    wake_.notify_one();
}

std::optional<Session::Command> Session::next_command(const std::stop_token& stop) {
    const double frame_wait = unpublished_ ? 0.005 : 3600;
    const double patience = playing_ ? std::min(run_->seconds_until_due(), frame_wait) : frame_wait;
    std::unique_lock lock(mutex_);
    commanding_ = false;
    if (patience > 0)
        wake_.wait_for(lock, stop, std::chrono::duration<double>(patience), [this] { return !commands_.empty(); });
    if (commands_.empty())
        return std::nullopt;
    Command command = std::move(commands_.front());
    commands_.pop_front();
    commanding_ = true;
    return command;
}

void Session::work(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        if (const std::optional<Command> command = next_command(stop)) {
            attempt(command->action);
            unpublished_ = true;
        }
        if (playing_ && run_->seconds_until_due() <= 0 && !attempt([this] { play_a_batch(); }))
            playing_ = false;
        if (run_->engine().fault())
            playing_ = false;
        if (unpublished_ && !attempt([this] { publish(); }))
            playing_ = unpublished_ = false;
    }
}

bool Session::attempt(const std::function<void()>& action, bool is_kernel_edit) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        spdlog::error("{}", describe(error));
        const std::lock_guard lock(mutex_);
        const auto* compiling = dynamic_cast<const CompileError*>(&error);
        errors_.push_back(
            {describe(error), compiling ? compiling->diagnostics() : std::vector<Diagnostic>(), is_kernel_edit});
        return false;
    }
}

void Session::restart(RunInfo info) {
    // The old run is let go only once the new one stands.
    run_ = std::make_unique<LiveRun>(std::move(info));
    const std::lock_guard lock(mutex_);
    history_ = {};
    history_.add(run_->engine().sample());
    snapshot_.reset();
}

void Session::record(const std::vector<Sample>& samples) {
    const std::lock_guard lock(mutex_);
    for (const Sample& sample : samples)
        history_.add(sample);
}

void Session::play_a_batch() {
    unpublished_ = true;
    const std::int64_t step = run_->engine().step();
    record(run_->take_due_steps(pause_step_ >= step ? pause_step_ - step : std::numeric_limits<std::int64_t>::max()));
    if (run_->engine().step() == pause_step_) {
        playing_ = false;
        pause_step_ = -1;
    }
}

void Session::publish() {
    {
        // While playing, frames are made no faster than they are fetched.
        const std::lock_guard lock(mutex_);
        if (playing_ && snapshot_ && snapshot_->playing)
            return;
    }
    if (std::optional<Snapshot> snapshot = run_->snapshot(playing_, shown_buffer_)) {
        const std::lock_guard lock(mutex_);
        snapshot_ = std::move(snapshot);
        unpublished_ = false;
    }
}

} // namespace nanscope
