#include "app/export/chart.h"

#include "app/export/qt_text.h"
#include "render/coloring.h"
#include "sim/base/text.h"

#include <QRgb>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

struct HistoryCurve {
    std::string_view plot, name;
    double Sample::*field;
    Tone tone;
};

constexpr std::array<HistoryCurve, 12> history_curves{{
    {"max_speed", "Max speed", &Sample::max_speed, Tone::Accent},
    {"max_speed", "limit", &Sample::speed_limit, Tone::Warning},
    {"non_finite", "NaN or Inf", &Sample::non_finite, Tone::Danger},
    {"energy", "Kinetic", &Sample::kinetic_energy, Tone::Warning},
    {"energy", "potential", &Sample::potential_energy, Tone::Accent},
    {"energy", "total", &Sample::total_energy, Tone::Calm},
    {"temperature", "Temperature", &Sample::temperature, Tone::Warning},
    {"pressure", "Pressure", &Sample::pressure, Tone::Calm},
    {"momentum", "x", &Sample::momentum_x, Tone::Warning},
    {"momentum", "y", &Sample::momentum_y, Tone::Calm},
    {"momentum", "z", &Sample::momentum_z, Tone::Accent},
    {"displacement", "Mean square", &Sample::mean_square_displacement, Tone::Violet},
}};

/// A species' name may be part of it.
std::string csv_heading(const std::string& key) {
    return key.find_first_of(",\"\r\n") == std::string::npos ? key
                                                             : '"' + qt(key).replace('"', "\"\"").toStdString() + '"';
}

/// Without the values that are far beyond any in the first quarter of the span.
Chart::Span calm_extremes(Chart chart, Chart::Span within) {
    constexpr double blow_up_ratio = 10;
    const Chart::Span early = chart.extremes({within.from, std::lerp(within.from, within.to, 0.25)});
    if (const double limit = blow_up_ratio * std::max(std::abs(early.from), std::abs(early.to)); limit > 0)
        for (Series& series : chart.series)
            std::erase_if(series.points, [&](const QPointF& point) { return std::abs(point.y()) > limit; });
    return chart.extremes(within);
}

} // namespace

Numbers round_ticks(Chart::Span span, int count, Chart::Scale scale) {
    const bool is_logarithmic = scale == Chart::Scale::Logarithmic;
    if (is_logarithmic)
        span = {std::log10(span.from), std::log10(span.to)};
    if (!std::isnormal(span.to - span.from) || span.to < span.from)
        return {};
    const double round = round_below(2 * (span.to - span.from) / count),
                 step = scale == Chart::Scale::Linear ? round : std::max(1.0, round);
    Numbers ticks;
    for (int number = 0; number <= 3 * count; ++number)
        if (const double tick = (std::ceil(span.from / step - 1e-9) + number) * step; tick <= span.to + 1e-9 * step)
            ticks.push_back(is_logarithmic ? std::pow(10, tick) : tick + 0.0);
    return ticks;
}

QColor tone_color(Tone tone, bool on_light) {
    constexpr std::array<QRgb, 6> bright{0x4aa8f0, 0xf5be50, 0x70d6aa, 0xff5c66, 0xc896f0, 0x929cae};
    constexpr std::array<QRgb, 6> deep{0x1168b8, 0xa86400, 0x0b7a55, 0xcc2430, 0x8145b8, 0x5c6678};
    return {(on_light ? deep : bright)[static_cast<std::size_t>(tone)]};
}

double Chart::drawable(double value) const {
    // QCustomPlot ignores ranges beyond 1e250.
    return std::isfinite(value) && (scale != Scale::Logarithmic || value > 0) ? std::clamp(value, -1e200, 1e200) : NAN;
}

Chart::Span Chart::extremes(Span within) const {
    double lowest = HUGE_VAL, highest = -HUGE_VAL;
    for (const Series& one : series)
        for (const QPointF& point : one.points)
            if (point.x() >= within.from && point.x() <= within.to) {
                lowest = std::fmin(lowest, drawable(point.y()));
                highest = std::fmax(highest, drawable(point.y()));
            }
    return {lowest, highest};
}

Chart::Span Chart::value_span(Span within) const {
    auto [lowest, highest] =
        fault && *fault <= within.to && scale == Scale::Linear ? calm_extremes(*this, within) : extremes(within);
    if (lowest > highest)
        lowest = highest = scale == Scale::Logarithmic ? 1 : 0;
    highest = std::max(highest, least_top);
    if (scale == Scale::Logarithmic) {
        const double pad = std::max(1.5, std::pow(highest, 0.06) / std::pow(lowest, 0.06));
        return {std::pow(10, std::floor(std::log10(lowest))) / 1.3, std::max(highest * pad, 12 * lowest)};
    }
    if (scale == Scale::Count || (lowest == 0 && highest == 0)) {
        lowest = 0;
        highest = std::max(highest, 1.0);
    }
    const double pad = std::max(0.08 * (highest - lowest), 1e-3 * std::abs(highest));
    return {lowest - pad, highest + pad};
}

std::vector<QPointF> points_of(const std::vector<PlotPoint>& points) {
    std::vector<QPointF> converted;
    converted.reserve(points.size());
    for (const auto& [step, value] : points)
        converted.emplace_back(static_cast<double>(step), value);
    return converted;
}

std::optional<DistributionKind> distribution_in(std::string_view plot) {
    return plot == "speeds" ? std::optional(DistributionKind::Speeds)
           : plot == "rdf"  ? std::optional(DistributionKind::Pairs)
                            : std::nullopt;
}

Chart distribution_chart(const Distribution& distribution) {
    Chart chart{.title = distribution.quantity == "r" ? "g(r)" : "Share per unit of speed",
                .span = {0, distribution.bin_width * static_cast<double>(distribution.bins())},
                .quantity = distribution.quantity};
    constexpr std::array tones{Tone::Accent, Tone::Warning, Tone::Calm, Tone::Violet, Tone::Faint};
    for (const auto& [key, values] : distribution.curves) {
        const std::string name = key == "g"         ? "all"
                                 : key == "maxwell" ? "Maxwell"
                                                    : key.substr(key.starts_with("g_") ? 2 : 0);
        Series& series = chart.series.emplace_back(
            Series{key, name, tones[chart.series.size() % tones.size()], {}, key == "maxwell"});
        for (std::size_t bin = 0; bin < values.size(); ++bin)
            series.points.emplace_back(distribution.centre(bin), values[bin]);
    }
    return chart;
}

Chart history_chart(std::string_view plot, const SampleHistory& history, KnownForces known, std::int64_t from_step,
                    std::int64_t to_step) {
    static const std::map<std::string_view, std::string> titles{{"max_speed", "Highest speed"},
                                                                {"non_finite", "NaN or Inf"},
                                                                {"energy", "Energy"},
                                                                {"temperature", "Temperature"},
                                                                {"pressure", "Pressure"},
                                                                {"momentum", "Momentum"},
                                                                {"displacement", "Mean-square displacement"}};
    Chart chart{.title = titles.at(plot),
                .scale = plot == "max_speed"    ? Chart::Scale::Logarithmic
                         : plot == "non_finite" ? Chart::Scale::Count
                                                : Chart::Scale::Linear,
                .span = {static_cast<double>(from_step), static_cast<double>(to_step)}};
    // Of forces that are not known, a potential of 0 and the "total" that goes with it would only mislead.
    const bool is_partial = known != KnownForces::All;
    if ((is_partial && plot == "pressure") ||
        (plot == "energy" && !caveat_on(&Sample::potential_energy, known).empty()))
        chart.title = plot == "energy"             ? "Kinetic energy"
                      : known == KnownForces::None ? "Kinetic pressure"
                                                   : "Pressure, less the kernels'";
    for (const HistoryCurve& curve : history_curves)
        if (curve.plot == plot && (plot != "energy" || caveat_on(curve.field, known).empty())) {
            const auto* observable = std::ranges::find(observables, curve.field, &Observable::field);
            const bool is_limit = observable == observables.end();
            std::vector<PlotPoint> points = history.points(curve.field, from_step);
            std::erase_if(points, [&](const PlotPoint& point) { return point.step > to_step; });
            chart.series.push_back({std::string(is_limit ? "speed_limit" : observable->name), std::string(curve.name),
                                    curve.tone, points_of(points), is_limit});
        }
    if (is_partial && plot == "pressure")
        chart.series.at(0).name = chart.title;
    return chart;
}

std::string charts_csv(const std::vector<Chart>& charts) {
    // Scripts find the column under one name, as in a log, whether it counts steps or frames.
    Texts headings{charts.at(0).is_over_steps() ? "step" : charts[0].quantity};
    std::map<double, Texts> rows;
    for (const Chart& chart : charts)
        for (const Series& series : chart.quantity == charts[0].quantity ? chart.series : std::vector<Series>()) {
            headings.push_back(csv_heading(series.key + (series.is_pinned ? " (pinned)" : "")));
            for (const QPointF& point : series.points) {
                rows[point.x()].resize(headings.size());
                rows[point.x()].back() = std::isnan(point.y()) ? "nan" : fmt::format("{}", point.y());
            }
        }
    std::string text = join(headings, ",") + '\n';
    for (auto& [x, cells] : rows) {
        cells.resize(headings.size());
        cells[0] = short_number(x, 15);
        text += join(cells, ",") + '\n';
    }
    return text;
}

} // namespace nanscope
