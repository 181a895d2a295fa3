#include "app/export/run_charts.h"

#include "sim/models/formula/typed_energy.h"
#include "sim/scene/plots.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

Chart readings_chart(const std::string& name, const std::string& definition, bool counts, const PlottedRun& run) {
    std::vector<PlotPoint> points = run.history.points(definition, run.from_step);
    std::erase_if(points, [&](const PlotPoint& point) { return point.step > run.to_step; });
    return {.title = name,
            .scale = counts ? Chart::Scale::Count : Chart::Scale::Linear,
            .series = {{name, definition, Tone::Violet, points_of(points)}},
            .span = {static_cast<double>(run.from_step), static_cast<double>(run.to_step)}};
}

/// A pair's energy and force over its distance; or else a field's along x, through the origin and at time 0. What lies
/// far above the depth of the well is left out, or the well could not be seen.
Chart formula_chart(const Scene& scene) {
    const bool is_pair = scene.has(keys::formula::pair);
    Chart chart{.title = "Formula",
                .series = {{"energy", "Energy", Tone::Accent}, {"force", "force", Tone::Warning}},
                .quantity = is_pair ? "r" : "x"};
    if (!is_pair && !scene.has(keys::formula::field))
        return chart;
    const TypedEnergy typed(scene, is_pair ? keys::formula::pair : keys::formula::field);
    const double half_edge = numbers_in(scene.find(keys::box::size).value_or(10.0)).at(0) / 2;
    chart.span = is_pair ? Chart::Span{0, scene.get(keys::formula::cutoff)} : Chart::Span{-half_edge, half_edge};
    constexpr int points = 300;
    for (int point = 1; point <= points; ++point) {
        const double at = std::lerp(chart.span.from, chart.span.to, point / double{points});
        const std::vector<long double> found = is_pair ? typed.at({at}) : typed.at({at, 0, 0, 0, 1});
        chart.series[0].points.emplace_back(at, static_cast<double>(found[0]));
        chart.series[1].points.emplace_back(at, static_cast<double>(found[1] * (is_pair ? at : 1)));
    }
    const Chart::Span outer = chart.extremes({std::lerp(chart.span.from, chart.span.to, 0.6), chart.span.to});
    const double size = 4 * std::max({-chart.extremes(chart.span).from / 2, outer.to,
                                      std::abs(chart.series[0].points[points / 2].y())});
    const bool is_steep = chart.extremes(chart.span).to > 20 * size;
    for (Series& series : chart.series)
        std::erase_if(series.points, [&](const QPointF& point) { return is_steep && std::abs(point.y()) > size; });
    return chart;
}

void turn_steps_into_time(Chart& chart, const SampleHistory& history) {
    chart.quantity = "time";
    chart.span = {history.time_at(chart.span.from), history.time_at(chart.span.to)};
    for (std::optional<double>* mark : {&chart.fault, &chart.cursor})
        if (*mark)
            *mark = history.time_at(**mark);
    for (Series& series : chart.series)
        for (QPointF& point : series.points)
            point.setX(history.time_at(point.x()));
}

} // namespace

Chart run_chart(const std::string& plot, const PlottedRun& run, const Distributions& distributions) {
    if (const std::optional<DistributionKind> kind = distribution_in(plot))
        return distribution_chart(distributions.contains(*kind) ? *distributions.at(*kind) : Distribution());
    if (plot == "formula")
        return formula_chart(run.scene);
    const std::vector<OwnPlot> own = own_plots_of(run.scene);
    const auto defined = std::ranges::find(own, plot, &OwnPlot::name);
    const bool is_logged = std::ranges::count(logged_plots(run.scene), plot) > 0;
    Chart chart = defined != own.end() ? readings_chart(plot, defined->definition(),
                                                        defined->reduction == OwnPlot::Reduction::Count, run)
                  : is_logged          ? readings_chart(plot, plot, false, run)
                                       : history_chart(plot, run.history, run.known, run.from_step, run.to_step);
    chart.quantity = run.abilities.shows_every_step ? "step" : "frame";
    chart.fault = run.fault;
    chart.cursor = run.cursor;
    if (run.scene.get(keys::view::plot_axis) == "time" && !run.history.empty())
        turn_steps_into_time(chart, run.history);
    return chart;
}

std::vector<Chart> margin_charts(const PlottedRun& run, const Distributions& distributions) {
    std::vector<Chart> charts;
    if (!run.scene.get(keys::record::plots))
        return charts;
    if (!run.scene.has(keys::view::plots))
        charts.push_back(run_chart("max_speed", run));
    for (const std::string& plot : shown_plots(run.scene))
        charts.push_back(run_chart(plot, run, distributions));
    return charts;
}

} // namespace nanscope
