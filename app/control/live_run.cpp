#include "app/control/live_run.h"

#include "app/control/start_run.h"

namespace nanscope {
namespace {

/// "max" becomes a pace that no device reaches.
double pace_of(const Scene& scene) {
    return as_number(scene.find("view.pace").value()).value_or(1e12);
}

} // namespace

LiveRun::LiveRun(RunInfo info)
    : engine_(
          start_run(info.device.context, info.scene,
                    {.kernel = info.kernel ? std::optional(info.kernel->source) : std::nullopt, .may_guess = true})),
      frames_(*info.device.context, engine_->count()) {
    ++info.start;
    describe(std::move(info));
}

void LiveRun::describe(RunInfo info) {
    info.scene = engine_->scene();
    info.box = engine_->box();
    info.count = engine_->count();
    info.warnings = engine_->warnings();
    if (const KernelInfo* kernel = engine_->kernel_info())
        info.kernel = *kernel;
    pace_ = pace_of(info.scene);
    info_ = std::make_shared<const RunInfo>(std::move(info));
}

void LiveRun::change(const Setting& setting) {
    engine_->change(setting);
    RunInfo info = *info_;
    info.edited |= info.scene.parameter(setting.key).effect != Effect::ViewOnly;
    describe(std::move(info));
}

bool LiveRun::swap_kernel(const KernelSource& source) {
    if (!engine_->swap_kernel(source))
        return false;
    RunInfo info = *info_;
    ++info.build;
    describe(std::move(info));
    return true;
}

void LiveRun::resume_clock() {
    owed_ = 1;
    owed_at_ = Clock::now();
    step_rate_ = RateMeter(step_rate_.rate());
}

double LiveRun::steps_owed() const {
    // A device that falls behind does not race to catch up later.
    return std::min(owed_ + pace_ * seconds_since(owed_at_), std::max(2.0, 0.05 * pace_));
}

double LiveRun::seconds_until_due() const {
    const double worth_a_batch = std::max(1.0, 0.004 * pace_);
    return pace_ > 1e9 ? 0 : (worth_a_batch - steps_owed()) / pace_;
}

std::vector<Sample> LiveRun::take_due_steps(std::int64_t most) {
    owed_ = steps_owed();
    owed_at_ = Clock::now();
    const std::int64_t due = std::max<std::int64_t>(1, static_cast<std::int64_t>(owed_));
    std::vector<Sample> samples = engine_->advance(std::min({due, batch_.steps(), most}));
    batch_.learn(std::ssize(samples), seconds_since(owed_at_));
    owed_ -= static_cast<double>(samples.size());
    step_rate_.count(static_cast<double>(samples.size()));
    return samples;
}

std::optional<Snapshot> LiveRun::snapshot(bool playing, const std::string& buffer) {
    std::shared_ptr<const Buffer> frame = frames_.lease();
    if (!frame)
        return std::nullopt;
    engine_->write_frame(*frame);
    if (!playing || seconds_since(buffer_read_at_) > 0.25) {
        constexpr std::size_t most_bytes = 16 << 20;
        std::optional<Array> content = engine_->read_buffer(buffer, most_bytes);
        buffer_ = content ? std::make_shared<const Array>(std::move(*content)) : nullptr;
        buffer_read_at_ = Clock::now();
    }
    return Snapshot{.run = info_,
                    .sample = engine_->sample(),
                    .fault = engine_->fault(),
                    .playing = playing,
                    .steps_per_second = playing ? step_rate_.rate() : 0,
                    .host_traffic = engine_->host_traffic(),
                    .buffer = buffer_,
                    .frame = std::move(frame)};
}

} // namespace nanscope
