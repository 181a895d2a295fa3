#include "app/export/film.h"

#include "sim/base/text.h"
#include "sim/models/models.h"

#include <QImage>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace nanscope {

std::int64_t frame_interval(const Scene& scene, std::int64_t steps) {
    const double fps = scene.number(keys::record::fps);
    const double at_pace = as_number(scene.find(keys::view::pace).value()).value_or(100 * fps) / fps;
    const double suiting = std::clamp(std::min(static_cast<double>(steps) / (10 * fps), at_pace), 1.0, 1e15);
    return scene.get(keys::record::every) > 0 ? scene.get(keys::record::every) : std::llround(suiting);
}

Film::Film(const Timeline& timeline, OffscreenRenderer& offscreen, FilmPlan plan)
    : timeline_(timeline), offscreen_(offscreen), plan_(std::move(plan)),
      fps_(timeline.engine().scene().number(keys::record::fps)), first_yaw_(offscreen.picture.view.camera.yaw) {
    plan_.size = VideoWriter::size_for(plan_.path, plan_.size);
    writer_ = VideoWriter::open(plan_.path, plan_.size, static_cast<int>(fps_));
}

std::int64_t Film::steps_until_frame() const {
    return plan_.every - (timeline_.step() - plan_.first_step) % plan_.every;
}

void Film::follow() {
    if (steps_until_frame() == plan_.every && timeline_.step() != last_shot_)
        shoot(1);
}

void Film::shoot(std::int64_t copies) {
    const Engine& engine = timeline_.engine();
    const Scene& scene = engine.scene();
    Picture& picture = offscreen_.picture;
    offscreen_.look();
    if (picture.view.background == Background::Transparent && !writer_->keeps_transparency())
        picture.view.background = Background::White;
    picture.view.camera.yaw = first_yaw_ + scene.get(keys::record::turntable) * static_cast<double>(frames_) / fps_;
    if (scene.get(keys::record::plots))
        picture.plots = margin_charts(
            {scene, timeline_.history(), engine.known_forces(), timeline_.abilities(), plan_.first_step, engine.step()},
            distribution_.look(engine, true));
    // A peak that melts away must be seen to sink, and not be scaled up again.
    for (Chart& chart : picture.plots)
        if (!chart.is_over_the_run())
            chart.least_top = tops_[chart.title] = std::max(tops_[chart.title], chart.extremes(chart.span).to);
    const QImage frame = offscreen_.draw(plan_.size);
    for (; copies > 0; --copies, ++frames_)
        writer_->write(frame);
    picture.plots.clear();
    picture.view.camera.yaw = first_yaw_;
    last_shot_ = timeline_.step();
}

void Film::finish(const std::optional<Cause>& cause) {
    // A guard's fault leaves the run at a step whose frame may have been taken without it.
    const bool has_fault = timeline_.engine().fault().has_value();
    const std::int64_t held = has_fault ? std::llround(fps_ * timeline_.engine().scene().get(keys::record::hold)) : 0;
    if (timeline_.step() != last_shot_ || (has_fault && !offscreen_.picture.fault))
        shoot(1);
    if (held > 0)
        shoot(held);
    if (cause && held > 0) {
        offscreen_.picture.cause = cause;
        shoot(2 * held);
    }
    writer_->finish();
}

FilmOutcome film_replay(const std::shared_ptr<Context>& context, Recording recording, const Scene& view,
                        const FilmPlan& plan, const std::optional<Cause>& cause, const Progress& progress) {
    progress.report("Rewinding", 0);
    Timeline timeline(context, std::move(recording));
    for (const Setting& setting : view.given())
        if (view.parameter(setting.key).effect == Effect::ViewOnly)
            timeline.change(setting);
    OffscreenRenderer offscreen(timeline, plan.make_gl);
    Film film(timeline, offscreen, plan);
    bool goes_on = true;
    const auto go_to = [&](std::int64_t step) {
        while (timeline.step() < step && goes_on && !progress.is_cancelled())
            goes_on = !timeline.advance(std::min<std::int64_t>(step - timeline.step(), 50)).empty();
    };
    timeline.seek(plan.first_step, progress.is_cancelled);
    go_to(plan.first_step);
    progress.check();
    film.follow();
    while (timeline.step() < plan.last_step && goes_on && !progress.is_cancelled()) {
        go_to(std::min(plan.last_step, timeline.step() + film.steps_until_frame()));
        film.follow();
        progress.report("Recording frame " + with_commas(film.frames()),
                        static_cast<double>(timeline.step() - plan.first_step) /
                            static_cast<double>(plan.last_step - plan.first_step));
    }
    const bool was_cut_short = progress.is_cancelled();
    // A guard's fault shows only in the checkpoint of the last step, which a seek takes up.
    if (timeline.step() == timeline.last_step())
        timeline.seek(timeline.step());
    progress.report("Finishing the file", 1);
    film.finish(cause);
    return {plan.path, film.frames(), was_cut_short};
}

} // namespace nanscope
