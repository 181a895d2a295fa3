#include "app/session/player.h"

#include "app/session/bare_particles.h"
#include "sim/io/scene_text.h"
#include "sim/scene/hand.h"
#include "sim/scene/model_traits.h"
#include "sim/scene/view.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

namespace nanscope {

Player::Player(const DrawableContext& device, const Opening& opening, std::function<void()> on_restart)
    : opened_(opening.scene) {
    begin(opening, {.scene = opening.scene, .device = device});
    on_restart_ = std::move(on_restart);
}

void Player::open(const Opening& opening, const Timeline::Interruption& gives_up) {
    const RunInfo& now = run_->info();
    begin(opening, {.scene = opening.scene, .device = now.device, .opening = now.opening + 1, .start = now.start},
          gives_up);
    playing_ = !opening.saved && !is_a_lone_frame(run_->info());
}

void Player::begin(const Opening& opening, RunInfo info, const Timeline::Interruption& gives_up) {
    if (!opening.saved)
        info.scene = sized_for(info.device.context->device(), opening.scene);
    Scene opened = opening.saved ? opening.saved->setup.scene : info.scene;
    restart(std::move(info), opening.saved || !opening.command.empty() ? &opening : nullptr, gives_up);
    opened_ = std::move(opened);
}

void Player::restart(RunInfo info, const Opening* opened, const Timeline::Interruption& gives_up) {
    for (const Setting& setting : letting_go(info.scene))
        info.scene.erase(setting.key);
    // The old run is let go only once the new one stands.
    run_ = std::make_unique<LiveRun>(std::move(info), opened, gives_up);
    if (on_restart_)
        on_restart_();
}

void Player::revert() {
    RunInfo info = run_->info();
    info.scene = opened_;
    copy_view(run_->info().scene, info.scene);
    info.edited = false;
    restart(std::move(info));
}

void Player::set(const Setting& setting) {
    // A new future must not inherit a hold whose end it has dropped.
    if (!holding_ && run_->engine().scene().parameter(setting.key).effect == Effect::Live)
        for (const Setting& release : letting_go(run_->engine().scene()))
            run_->change(release);
    // A trajectory has been read to its end by now, and a new plot needs all its frames.
    const bool reads_again = setting.key.starts_with("plots.") && run_->info().setup->trajectory;
    if (run_->engine().can_change(setting.key) && !reads_again)
        return run_->change(setting);
    RunInfo info = run_->info();
    info.scene.set(setting.key, setting.value);
    info.edited = true;
    if (setting.key.starts_with("particles.") ||
        setting.key.starts_with(model_traits(info.scene).topology_table + '.') || setting.key.ends_with(".bonds") ||
        setting.key.starts_with("obstacle.") || setting.key == keys::separate_overlaps)
        info.laid_out.reset();
    restart(std::move(info));
    if (reads_again)
        play();
}

void Player::adopt(Scene scene) {
    RunInfo info = run_->info();
    if (info.program)
        throw InputError("an attached program has no scene to edit");
    if (is_unguarded_by_its_file(scene) && (!info.scene.has_table("kernel") || info.scene.get(keys::kernel::guards)))
        throw InputError("kernel.guards = false takes effect only when the scene is opened, which asks first");
    scene = sized_for(info.device.context->device(), std::move(scene));
    scene.name = info.scene.name;
    scene.folder = info.scene.folder;
    scene.built_in = info.scene.built_in;
    SceneDifference difference = SceneDifference::between(info.scene, scene);
    std::erase_if(difference.erased, [](const std::string& key) { return key.starts_with("hand"); });
    std::erase_if(difference.added_tables, [&](const std::string& table) {
        return !scene.schema().section_of(table).optional && !table.starts_with("particles") &&
               !table.starts_with("ramp");
    });
    if (difference.erased.empty() && difference.added_tables.empty() &&
        std::ranges::all_of(difference.set,
                            [&](const Setting& setting) { // Setting a ramp's key in mid-run would turn the ramp off,
                                                          // which the text does not ask for.
                                const auto moves_it = [&](const std::string& name) {
                                    return scene.find("ramp." + name + ".key") == Value(setting.key);
                                };
                                return run_->engine().can_change(setting.key) &&
                                       std::ranges::none_of(scene.tables_in("ramp"), moves_it);
                            })) {
        for (const Setting& setting : difference.set)
            set(setting);
        return;
    }
    if (scene.find(keys::kernel::file) != info.scene.find(keys::kernel::file)) {
        info.edited_kernel.reset();
        info.kernel.reset();
    }
    info.scene = std::move(scene);
    info.laid_out.reset();
    info.edited = true;
    restart(std::move(info));
}

void Player::move_hand(const Setting& setting) {
    const bool holds = !numbers_in(setting.value).empty(), held = std::exchange(holding_, holds);
    if (holds && !held) {
        plays_for_hand_ = !std::exchange(playing_, true);
        run_->resume_clock();
    } else if (held && !holds && plays_for_hand_) {
        playing_ = false;
    }
    for (const Setting& release : held ? std::vector<Setting>() : letting_go(run_->engine().scene()))
        run_->change(release);
    if (!run_->engine().fault())
        run_->change(setting);
}

void Player::play() {
    playing_ = true;
    run_->resume_clock();
}

void Player::play_a_batch() {
    const std::int64_t step = run_->engine().step();
    playing_ =
        run_->take_due_steps(pause_step_ >= step ? pause_step_ - step : std::numeric_limits<std::int64_t>::max());
    if (run_->engine().step() == pause_step_) {
        playing_ = false;
        pause_step_ = -1;
    }
}

} // namespace nanscope
