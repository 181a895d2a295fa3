#include "app/cli/picture_outputs.h"

#include "app/cli/qt_application.h"
#include "app/export/run_charts.h"
#include "app/window/widgets/chart_export.h"
#include "sim/base/files.h"
#include "sim/models/models.h"
#include "sim/scene/plots.h"

#include <QCoreApplication>
#include <QImage>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace nanscope {

PictureOutputs::PictureOutputs(const Options& options, const Timeline& timeline, std::int64_t last_step,
                               const std::string& recording)
    : options_(options), timeline_(timeline),
      size_(options.width > 0 ? QSize(options.width, options.height) : QSize(1920, 1080)) {
    const bool draws = !(options.screenshot + options.report + recording).empty();
    if (draws || !(options.plot + options.rdf + options.speeds).empty())
        application_ = make_headless_application();
    if (!draws)
        return;
    OffscreenRenderer& offscreen = offscreen_.emplace(timeline);
    if (recording.empty())
        return;
    if (const QSize even = VideoWriter::size_for(recording, size_); even != size_)
        spdlog::warn("a video needs even sides, so it is {}x{}", even.width(), even.height());
    const std::int64_t every =
        options.every.value_or(frame_interval(timeline.engine().scene(), last_step - timeline.step()));
    film_.emplace(timeline, offscreen, FilmPlan{recording, size_, timeline.step(), last_step, every});
}

PictureOutputs::~PictureOutputs() = default;

void PictureOutputs::follow() {
    try {
        if (film_)
            film_->follow();
    } catch (...) {
        film_.reset();
        throw;
    }
}

void PictureOutputs::write_plot(const std::string& path, const Texts& plots) const {
    const Engine& engine = timeline_.engine();
    const auto chart = [&](const std::string& plot) {
        if (const std::optional<DistributionKind> kind = distribution_in(plot))
            return distribution_chart(full_distribution(engine, *kind));
        return run_chart(plot, {engine.scene(), timeline_.history(), engine.known_forces(), timeline_.abilities(), 0,
                                engine.step(), engine.fault() ? std::optional(engine.step()) : std::nullopt});
    };
    std::vector<Chart> charts(plots.size());
    std::ranges::transform(plots, charts.begin(), chart);
    export_charts(path, charts, options_.width > 0 ? size_ : QSize());
}

std::vector<std::function<void()>> PictureOutputs::plot_writers() const {
    std::vector<std::function<void()>> writers;
    const auto add = [&](const std::string& path, const Texts& plots) {
        if (!path.empty())
            writers.emplace_back([this, path, plots] { write_plot(path, plots); });
    };
    Texts plots = shown_plots(timeline_.engine().scene());
    plots.insert(plots.begin(), {"max_speed", "non_finite"});
    add(options_.plot, plots);
    add(options_.rdf, {"rdf"});
    add(options_.speeds, {"speeds"});
    return writers;
}

QImage PictureOutputs::last_state() {
    offscreen_.value().look();
    const Engine& engine = timeline_.engine();
    offscreen_.value().picture.plots = margin_charts(
        {engine.scene(), timeline_.history(), engine.known_forces(), timeline_.abilities(), 0, engine.step()},
        DistributionFeed().look(engine, false));
    return offscreen_.value().draw(size_);
}

void PictureOutputs::finish_recording(const std::optional<Cause>& cause) {
    if (film_)
        film_->finish(cause);
}

void PictureOutputs::write_screenshot(const std::optional<Cause>& cause) {
    if (options_.screenshot.empty())
        return;
    offscreen_.value().picture.cause = cause;
    write_figure(options_.screenshot, last_state(), timeline_.engine().scene());
}

} // namespace nanscope
