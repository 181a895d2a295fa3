#include "sim/engine/timeline.h"

#include "sim/core/clock.h"
#include "sim/core/view.h"
#include "sim/device/context.h"
#include "sim/engine/follower.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// A seek replays at most about this long, or for a user's kernels twice that.
constexpr double checkpoint_seconds = 0.06;
/// Unless checkpoints would then take more than this share of the time.
constexpr double checkpoint_share = 0.005;
/// A checkpoint costs about a step.
constexpr std::int64_t fewest_steps_between = 25;

std::string identity(const Device& device) {
    return fmt::format("{}, driver {}, Nanscope {}", device.name, device.driver, program_version());
}

} // namespace

Timeline::Timeline(const std::shared_ptr<Context>& context, Setup setup, Keep keep)
    : engine_(std::make_unique<Engine>(context, setup)) {
    setup.scene = engine_->scene();
    if (keep == Keep::Checkpoints)
        recording_.checkpoints = CheckpointStore(CheckpointStore::budget_for(setup.scene, context->device()));
    recording_.setup = std::make_shared<const Setup>(std::move(setup));
    open_footage();
    recording_.history.add(engine_->sample());
    keep_checkpoint();
}

Timeline::Timeline(const std::shared_ptr<Context>& context, SavedRun saved, Keep keep)
    : Timeline(context, std::move(saved.setup), keep) {
    recording_.changes = std::move(saved.changes);
    recording_.history = std::move(saved.history);
    const auto load = [&](const StoredState& state) {
        const auto [scene, kernel] = configuration_after(*recording_.setup, recording_.changes, state.changes);
        engine_->configure(scene, kernel);
        engine_->load(state);
        changes_made_ = state.changes;
    };
    if (saved.made_on != identity(context->device())) {
        made_elsewhere_ = saved.made_on;
        saved.state.forget_anchors();
        saved.origin = saved.state;
        recording_.history.end_with(saved.state.sample);
    }
    if (saved.origin) {
        recording_.checkpoints.drop_from(0);
        load(*saved.origin);
        recording_.origin = std::make_shared<const Checkpoint>(checkpoint());
    }
    // At the very start there is nothing to load, and a guard's fault in an init kernel stays.
    if (saved.state.sample.step > 0 || saved.state.changes > 0)
        load(saved.state);
    keep_checkpoint();
}

Timeline::Timeline(const std::shared_ptr<Context>& context, Recording recording) : recording_(std::move(recording)) {
    start_engine(context);
    open_footage();
}

Timeline::~Timeline() = default;

void Timeline::start_engine(const std::shared_ptr<Context>& context) {

    Setup setup = *recording_.setup;
    if (engine_)
        copy_view(engine_->scene(), setup.scene);
    // The old one goes first, as both may not fit.
    engine_.reset();
    engine_ = std::make_unique<Engine>(context, std::move(setup));
    changes_made_ = 0;
    if (follower_) {
        follower_->forget();
        engine_->add_observer(*follower_);
    }
    if (recording_.origin)
        jump(*recording_.origin);
    make_due_changes();
}

Checkpoint Timeline::checkpoint() const {
    Checkpoint copy = engine_->checkpoint();
    copy.changes = changes_made_;
    return copy;
}

void Timeline::keep_checkpoint() {
    seconds_since_checkpoint_ = 0;
    const CheckpointStore::Entry last = recording_.checkpoints.at_or_before(step());
    const double size = last ? static_cast<double>(last->bytes()) : 64.0 * static_cast<double>(engine_->count()) + 1;
    if (size > recording_.checkpoints.budget())
        return;
    try {
        recording_.checkpoints.add(std::make_shared<const Checkpoint>(checkpoint()), 60 * recording_.steps_per_second);
    } catch (const MachineError& error) {
        // The run itself needs no more memory, so it goes on with fewer.
        recording_.checkpoints.shrink();
        memory_trouble_ = fmt::format("fewer checkpoints are kept from now on, as {}", error.what());
    }
}

void Timeline::jump(const Checkpoint& checkpoint) {
    auto [scene, kernel] = configuration_after(*recording_.setup, recording_.changes, checkpoint.changes);
    copy_view(engine_->scene(), scene);
    if (follower_)
        follower_->forget();
    engine_->configure(scene, kernel);
    engine_->restore(checkpoint);
    changes_made_ = checkpoint.changes;
    seconds_since_checkpoint_ = 0;
    make_due_changes();
}

void Timeline::make_due_changes() {
    for (; changes_made_ < recording_.changes.size() && recording_.changes[changes_made_].step <= step();
         ++changes_made_) {
        const Change& change = recording_.changes[changes_made_];
        if (change.kernel)
            engine_->swap_kernel(*change.kernel);
        else
            engine_->change(change.settings.at(0));
    }
}

std::vector<Sample> Timeline::advance(std::int64_t steps) {
    if (frames_)
        return play_frames(steps);
    std::vector<Sample> samples;
    while (std::ssize(samples) < steps && !engine_->fault()) {
        const CheckpointStore::Entry before = recording_.checkpoints.at_or_before(step());
        const CheckpointStore::Entry next = recording_.checkpoints.after(step());
        std::int64_t most = steps - std::ssize(samples);
        if (changes_made_ < recording_.changes.size())
            most = std::min(most, recording_.changes[changes_made_].step - step());
        if (next)
            most = std::min(most, next->step() - step());
        if (recording_.checkpoints.budget() > 0)
            most = std::min(most, std::max(fewest_steps_between, static_cast<std::int64_t>(recording_.steps_per_second *
                                                                                           checkpoint_seconds / 3)));

        const Clock::time_point start = Clock::now();
        const std::vector<Sample> taken = engine_->advance(most);
        const double seconds = seconds_since(start);
        seconds_since_checkpoint_ += seconds;
        recording_.steps_per_second =
            0.7 * recording_.steps_per_second + 0.3 * static_cast<double>(taken.size() + 1) / std::max(seconds, 1e-6);
        for (const Sample& sample : taken)
            if (sample.step > last_step())
                recording_.history.add(sample);
        samples.insert(samples.end(), taken.begin(), taken.end());
        make_due_changes();

        if (next && next->step() == step()) {
            seconds_since_checkpoint_ = 0;
            const bool is_checked = engine_->kernel_info() && !recording_.setup->tracing && !verified_.contains(step());
            if (is_checked && agrees_with(*next)) {
                verified_.insert(step());
            } else if (is_checked) {
                diverged_ = true;
                jump(*next);
            }
        } else if (seconds_since_checkpoint_ > std::max(checkpoint_seconds, checkpoint_cost_ / checkpoint_share) &&
                   step() - (before ? before->step() : 0) >= fewest_steps_between &&
                   (!diverged_ || step() == last_step())) {
            const Clock::time_point keeping = Clock::now();
            keep_checkpoint();
            // One slow checkpoint must not leave a long gap.
            checkpoint_cost_ =
                std::min(seconds_since(keeping), 2 * checkpoint_cost_ + checkpoint_share * checkpoint_seconds);
        }
    }
    return samples;
}

bool Timeline::agrees_with(const Checkpoint& stored) const {
    StoredState now = engine_->store();
    StoredState then = download(engine_->state().queue(), stored);

    return std::ranges::all_of(then.arrays, [&](const Array& array) {
        return !then.is_outcome(array) || !now.find(array.name) || now.find(array.name)->bytes == array.bytes;
    });
}

bool Timeline::replay_to(std::int64_t target, const Interruption& interrupted) {
    while (step() < target && !engine_->fault()) {
        if (interrupted && interrupted())
            return false;
        advance(
            std::min(target - step(), 1 + static_cast<std::int64_t>(recording_.steps_per_second * checkpoint_seconds)));
    }
    return step() == target;
}

/// A user's kernels may hold a race or an atomic sum, so each stretch is once replayed to its end and compared.
void Timeline::verify_stretch(std::int64_t target, const Interruption& interrupted) {
    const CheckpointStore::Entry next = recording_.checkpoints.after(target);
    if (!engine_->kernel_info() || diverged_ || !next || verified_.contains(next->step()) ||
        recording_.checkpoints.at_or_before(target) == nullptr)
        return;
    const Checkpoint reached = checkpoint();
    // The trail is to end here.
    if (follower_)
        engine_->remove_observer(*follower_);
    std::unique_ptr<Follower> follower = std::move(follower_);
    if (!replay_to(next->step(), interrupted) && engine_->fault())
        diverged_ = true;
    jump(diverged_ ? *recording_.checkpoints.at_or_before(target) : reached);
    follower_ = std::move(follower);
    if (follower_ && diverged_)
        follower_->forget();
    if (follower_)
        engine_->add_observer(*follower_);
}

/// How far before a step its replay begins at the least, for the sake of trails.
std::int64_t Timeline::run_up_steps() const {
    const double followed = follower_ ? std::clamp(recording_.steps_per_second * checkpoint_seconds, 1.0, 300.0) : 0;
    const double trails = std::min(engine_->scene().number("view.trails"), recording_.steps_per_second / 2);
    return diverged_ ? 0 : static_cast<std::int64_t>(std::max(followed, trails));
}

void Timeline::seek(std::int64_t target, const Interruption& interrupted) {
    target = std::clamp(target, first_step(), last_step());
    if (frames_)
        return seek_frame(target);
    if (step() == last_step() && target != step())
        keep_checkpoint();

    CheckpointStore::Entry from = recording_.checkpoints.at_or_before(std::max(first_step(), target - run_up_steps()));
    if (!from)
        from = recording_.origin;

    const bool is_on_the_way =
        step() <= target && step() >= (from ? from->step() : 0) && !diverged_ && !engine_->fault();
    if (!is_on_the_way && from)
        jump(*from);
    else if (!is_on_the_way)
        start_engine(std::shared_ptr(engine_->context()));
    if (diverged_ && from)
        return;
    if (!replay_to(target, interrupted))
        return;
    // A guard's fault lies beyond the last state, so only the checkpoint knows of it.
    if (const CheckpointStore::Entry here = recording_.checkpoints.at_or_before(target);
        here && here->step() == target) {
        if (here->fault && !engine_->fault() && here->changes == changes_made_)
            jump(*here);
    } else {
        verify_stretch(target, interrupted);
    }
}

void Timeline::log(Change change) {
    recording_.changes.resize(changes_made_++);
    recording_.changes.push_back(std::move(change));
    recording_.history.end_with(engine_->sample());
    recording_.checkpoints.drop_from(step() + 1);
    verified_.erase(verified_.upper_bound(step()), verified_.end());
}

void Timeline::change(const Setting& setting) {
    engine_->change(setting);
    const bool acts = engine_->scene().parameter(setting.key).effect != Effect::ViewOnly;
    if (acts && frames_) {
        recording_.history.end_with(engine_->sample());
        seek_frame(step());
    } else if (acts) {
        log({step(), {setting}});
    } else if (setting.key.starts_with("view.trail")) {
        replay_run_up();
    }
}

bool Timeline::swap_kernel(const KernelSource& source) {
    const Scene before = engine_->scene();
    if (!engine_->swap_kernel(source))
        return false;
    std::vector<Setting> guesses = engine_->scene().given();
    std::erase_if(guesses, [&](const Setting& setting) { return before.has(setting.key); });
    log({step(), guesses, std::make_shared<const KernelSource>(source)});
    diverged_ = false;
    return true;
}

void Timeline::follow(std::optional<std::size_t> index) {
    if (follower_)
        engine_->remove_observer(*follower_);
    follower_ = index ? std::make_unique<Follower>(engine_->state(), *index) : nullptr;
    if (!follower_)
        return;
    engine_->add_observer(*follower_);
    replay_run_up();
}

void Timeline::replay_run_up() {
    const std::int64_t now = step();
    if (const CheckpointStore::Entry from =
            recording_.checkpoints.at_or_before(std::max(first_step(), now - run_up_steps()));
        from && !diverged_) {
        keep_checkpoint();
        jump(*from);
        seek(now);
    }
}

std::optional<std::size_t> Timeline::followed() const {
    return follower_ ? std::optional(follower_->index()) : std::nullopt;
}

Trail Timeline::trail() const {
    return follower_ ? follower_->trail(engine_->state(), step()) : Trail();
}

Texts Timeline::warnings() const {
    Texts all = engine_->warnings();
    for (const std::string& warning : frames_ ? frames_->warnings() : Texts())
        if (std::ranges::count(all, warning) == 0)
            all.push_back(warning);
    if (!memory_trouble_.empty())
        all.push_back(memory_trouble_);
    if (!made_elsewhere_.empty())
        all.push_back(
            fmt::format("this run was saved elsewhere or with other options ({}), so it goes on from the stored "
                        "state and cannot be rewound past step {}",
                        made_elsewhere_, first_step()));
    if (diverged_)
        all.emplace_back("a replay gave other bits, as happens with a race or an atomic sum of floats: rewinding now "
                         "goes to stored states only");
    return all;
}

Recording Timeline::recording() {
    keep_checkpoint();
    return recording_;
}

SavedRun Timeline::saved() const {
    if (frames_)
        throw InputError("a trajectory is no run that could be saved; convert writes it in another format");
    SavedRun run{*recording_.setup, recording_.changes, recording_.history,
                 std::nullopt,      engine_->store(),   identity(engine_->device())};
    run.state.changes = changes_made_;
    copy_view(engine_->scene(), run.setup.scene);
    if (recording_.origin)
        run.origin = download(engine_->state().queue(), *recording_.origin);
    return run;
}

} // namespace nanscope
