#pragma once

#include "app/export/chart.h"

class QCPAxisRect;

namespace nanscope {

struct ChartStyle {
    bool on_light = false;
    int text_pixels = 11;
    double line_width = 1; ///< Qt draws wider lines many times slower
};

void style_axes(QCPAxisRect& area, const ChartStyle& style);

/// Adds a chart's curves and marks to an area that has none, and scales the axes to `span` along x. A NaN or Inf is
/// marked by a cross at the top. `height` is what the area will have with its axes, in pixels.
void draw_chart(QCPAxisRect& area, const Chart& chart, Chart::Span span, const ChartStyle& style, int height);

} // namespace nanscope
