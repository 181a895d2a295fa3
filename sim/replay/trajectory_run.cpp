#include "sim/replay/trajectory_run.h"

#include "sim/engine/observers/follower.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>

namespace nanscope {

namespace {

/// Where a frame lacks particles and has no new ones: their indices, with the frame filled up from the one before.
std::vector<std::size_t> put_back_the_lost(Setup& frame, const Particles& before) {
    Particles& now = frame.particles;
    if (now.size() >= before.size() || !std::ranges::includes(before.ids, now.ids))
        return {};
    Particles merged = before;
    merged.forces.resize(now.forces.empty() ? 0 : before.size());
    std::vector<Array> columns;
    columns.reserve(frame.columns.size());
    for (const Array& column : frame.columns)
        columns.push_back({column.name, column.type, std::vector<std::byte>(before.size() * column.type.size)});
    std::vector<std::size_t> lost;
    for (std::size_t index = 0, kept = 0; index < before.size(); ++index) {
        if (kept == now.size() || now.ids[kept] != before.ids[index]) {
            lost.push_back(index);
            continue;
        }
        for (const auto field : {&Particles::positions, &Particles::velocities, &Particles::forces})
            if (!(now.*field).empty())
                (merged.*field)[index] = (now.*field)[kept];
        for (std::size_t i = 0; i < columns.size(); ++i)
            std::memcpy(&columns[i].bytes[index * sizeof(double)], &frame.columns[i].bytes[kept * sizeof(double)],
                        sizeof(double));
        ++kept;
    }
    frame.columns = std::move(columns);
    now = std::move(merged);
    return lost;
}

} // namespace

TrajectoryRun::TrajectoryRun(const std::shared_ptr<Context>& context, Setup first_frame)
    : RewindableRun(context, std::move(first_frame)) {
    open_file();
    recording_.history.add(frame_->with_logged(engine_->sample()));
}

TrajectoryRun::TrajectoryRun(const std::shared_ptr<Context>& context, Recording recording)
    : RewindableRun(std::move(recording)) {
    engine_ = std::make_unique<Engine>(context, *recording_.setup);
    open_file();
}

void TrajectoryRun::open_file() {
    frames_ = recording_.setup->trajectory.value().open();
    frame_ = recording_.setup;
    engine_->show_frame(*frame_, 0);
}

bool TrajectoryRun::show_frame(std::int64_t number, bool looks_for_lost) {
    std::optional<Setup> frame = frames_->frame(number);
    if (!frame)
        return false;
    Particles& particles = frame->particles;
    looks_for_lost &= frame->trajectory.value().has_ids && engine_->scene().get(keys::watch::lost);
    const std::vector<std::size_t> lost =
        looks_for_lost ? put_back_the_lost(*frame, frame_->particles) : std::vector<std::size_t>();
    if (particles.ids != frame_->particles.ids || particles.species != frame_->particles.species) {
        frame->scene = engine_->scene();
        frame->warnings = recording_.setup->warnings;
        earlier_warnings_ = warnings();
        engine_ = std::make_unique<Engine>(engine_->context(), *frame);
        follower_.reset();
    }
    if (follower_ && number != step() + 1)
        follower_->forget();
    engine_->show_frame(*frame, number, lost);
    frame_ = std::make_shared<const Setup>(std::move(*frame));
    return true;
}

std::vector<Sample> TrajectoryRun::advance(std::int64_t steps) {
    std::vector<Sample> samples;
    while (std::ssize(samples) < steps && !engine_->fault() && show_frame(step() + 1, true)) {
        samples.push_back(frame_->with_logged(engine_->sample()));
        if (step() > recording_.last_step())
            recording_.history.add(samples.back());
    }
    return samples;
}

void TrajectoryRun::restart_before(std::int64_t target, bool) {
    Setup setup = *frame_;
    setup.scene = engine_->scene();
    engine_->context()->revive();
    engine_ = std::make_unique<Engine>(engine_->context(), std::move(setup));
    follower_.reset();
    seek(target, {});
}

void TrajectoryRun::seek(std::int64_t target, const Interruption&) {
    // Only the last that has been read can be bad, which it may be by comparison with the one before.
    const bool may_be_bad = target > 0 && target == recording_.last_step();
    if ((may_be_bad && !show_frame(target - 1, false)) || !show_frame(target, may_be_bad))
        throw InputError("the file has lost frames since they were read; open it again",
                         {recording_.setup->scene.name});
}

void TrajectoryRun::change(const Setting& setting) {
    engine_->change(setting);
    if (engine_->scene().parameter(setting.key).effect == Effect::ViewOnly)
        return;
    // Only the watch can have changed. It has yet to see the later frames, and this one beside the one before.
    recording_.history.end_with(frame_->with_logged(engine_->sample()));
    seek(step(), {});
}

bool TrajectoryRun::swap_kernel(const KernelSource&) {
    throw InputError("a trajectory has no kernels to edit");
}

Texts TrajectoryRun::warnings() const {
    Texts all = engine_->warnings();
    for (const Texts& more : {earlier_warnings_, frames_->warnings()})
        for (const std::string& warning : more)
            if (std::ranges::count(all, warning) == 0)
                all.push_back(warning);
    return all;
}

} // namespace nanscope
