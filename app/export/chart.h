#pragma once

#include "sim/records/distributions.h"
#include "sim/records/sample_history.h"

#include <QColor>
#include <QPointF>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

enum class Tone { Accent, Warning, Calm, Danger, Violet, Faint };
QColor tone_color(Tone tone, bool on_light);

struct Series {
    std::string key;  ///< its column in a CSV file
    std::string name; ///< in a legend
    Tone tone = Tone::Accent;
    std::vector<QPointF> points;
    bool dashed = false;    ///< a limit or a law: where it is infinite there is nothing to mark
    bool is_pinned = false; ///< it is an earlier run's
};

/// A plot's content, for the window, an exported file or a figure's margin.
struct Chart {
    enum class Scale { Linear, Logarithmic, Count };
    struct Span {
        double from = 0;
        double to = 0;
    };

    std::string title;
    Scale scale = Scale::Linear;
    std::vector<Series> series;
    Span span;
    std::string quantity = "step"; ///< along x
    double least_top = -HUGE_VAL;  ///< the y axis reaches at least this high
    std::optional<double> fault;
    std::optional<double> cursor; ///< where the run stands, if not at the end

    /// A trajectory's steps are called frames.
    bool is_over_steps() const { return quantity == "step" || quantity == "frame"; }
    bool is_over_the_run() const { return is_over_steps() || quantity == "time"; }
    /// NaN for a value that the scale cannot show.
    double drawable(double value) const;
    /// The lowest and highest value within part of the x axis; without any, an empty span from +Inf to -Inf.
    Span extremes(Span within) const;
    /// The y axis for those, with room around them. On a linear scale, a blow-up is left to run off it.
    Span value_span(Span within) const;
};

std::vector<QPointF> points_of(const std::vector<PlotPoint>& points);

/// About so many round values within a span.
Numbers round_ticks(Chart::Span span, int count, Chart::Scale scale = Chart::Scale::Linear);

/// Which distribution a choice of view.plot shows, if any.
std::optional<DistributionKind> distribution_in(std::string_view plot);
Chart distribution_chart(const Distribution& distribution);
/// `plot` is "max_speed", "non_finite" or another choice of view.plot.
Chart history_chart(std::string_view plot, const SampleHistory& history, KnownForces known, std::int64_t from_step,
                    std::int64_t to_step);

/// The charts that share the first one's x axis, as columns. A cell is empty where a series has no point.
std::string charts_csv(const std::vector<Chart>& charts);

} // namespace nanscope
