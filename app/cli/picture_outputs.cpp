#include "app/cli/picture_outputs.h"

#include "app/cli/qt_application.h"
#include "app/window/chart_export.h"
#include "sim/core/files.h"

#include <QCoreApplication>
#include <QImage>
#include <spdlog/spdlog.h>

#include <cstdint>
#include <optional>
#include <string>

namespace nanscope {

PictureOutputs::PictureOutputs(const Options& options, const Timeline& timeline, std::int64_t last_step)
    : options_(options), timeline_(timeline),
      size_(options.width > 0 ? QSize(options.width, options.height) : QSize(1920, 1080)) {
    const bool draws = !(options.screenshot + options.report + options.record).empty();
    if (draws || !(options.plot + options.rdf + options.speeds).empty())
        application_ = make_headless_application();
    if (!draws)
        return;
    Studio& studio = studio_.emplace(timeline);
    if (options.record.empty())
        return;
    if (const QSize even = VideoWriter::size_for(options.record, size_); even != size_)
        spdlog::warn("a video needs even sides, so it is {}x{}", even.width(), even.height());
    const std::int64_t every =
        options.every.value_or(frame_interval(timeline.engine().scene(), last_step - timeline.step()));
    film_.emplace(timeline, studio, FilmPlan{options.record, size_, timeline.step(), last_step, every});
}

PictureOutputs::~PictureOutputs() = default;

void PictureOutputs::follow() {
    if (film_)
        film_->follow();
}

void PictureOutputs::write_plots() const {
    const Engine& engine = timeline_.engine();
    const auto chart = [&](const std::string& plot) {
        if (const std::optional<DistributionKind> kind = distribution_in(plot))
            return distribution_chart(full_distribution(engine, *kind));
        Chart made = history_chart(plot, timeline_.history(), 0, engine.step());
        made.fault = engine.fault() ? std::optional(static_cast<double>(engine.step())) : std::nullopt;
        return made;
    };
    const QSize size = options_.width > 0 ? size_ : QSize();
    if (!options_.plot.empty())
        export_charts(options_.plot, {chart("max_speed"), chart("non_finite"), chart(engine.scene().text("view.plot"))},
                      size);
    for (const auto& [path, plot] : {std::pair(options_.rdf, "rdf"), {options_.speeds, "speeds"}})
        if (!path.empty())
            export_charts(path, {chart(plot)}, size);
}

QImage PictureOutputs::last_state() {
    studio_.value().look();
    return studio_.value().draw(size_);
}

void PictureOutputs::finish(const std::optional<Cause>& cause) {
    if (film_)
        film_->finish(cause);
    if (options_.screenshot.empty())
        return;
    studio_.value().picture.cause = cause;
    write_figure(options_.screenshot, last_state(), timeline_.engine().scene());
}

} // namespace nanscope
