#include "app/window/widgets/chart_drawing.h"

#include "app/export/qt_text.h"

#include <QFontMetrics>
#include <QSharedPointer>
#include <QVector>
#include <qcustomplot.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

QSharedPointer<QCPAxisTicker> ticker_for(Chart::Scale scale, int ticks) {
    QSharedPointer<QCPAxisTicker> ticker = scale == Chart::Scale::Logarithmic
                                               ? QSharedPointer<QCPAxisTickerLog>::create()
                                               : QSharedPointer<QCPAxisTicker>::create();
    if (scale == Chart::Scale::Count) {
        const auto whole = QSharedPointer<QCPAxisTickerFixed>::create();
        whole->setTickStep(1);
        whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        ticker = whole;
    }
    ticker->setTickCount(ticks);
    return ticker;
}

void scale_axes(QCPAxis& x, QCPAxis& y, const Chart& chart, Chart::Span span, int ticks) {
    x.setTicker(ticker_for(chart.is_over_steps() ? Chart::Scale::Count : Chart::Scale::Linear, ticks));
    x.setNumberFormat(chart.is_over_steps() ? "f" : "g");
    x.setNumberPrecision(chart.is_over_steps() ? 0 : 5);
    const double width = std::max(chart.is_over_steps() ? 10 : 1e-200, span.to - span.from);
    x.setRange(span.from - 0.015 * width, span.from + 1.03 * width);

    const Chart::Span values = chart.value_span(span);
    y.setScaleType(chart.scale == Chart::Scale::Logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    y.setTicker(ticker_for(chart.scale, 4));
    y.setNumberFormat("gb");
    y.setNumberPrecision(5);
    y.setRange(values.from, values.to);
}

/// QCustomPlot lets a title run off the widget. So one that is too long gets two lines, and each of those is cut short.
QString fitted_title(const QString& title, const QFont& font, int room) {
    const QFontMetrics metrics(font);
    if (metrics.horizontalAdvance(title) <= room)
        return title;
    const auto cut = [&](const QString& line) { return metrics.elidedText(line, Qt::ElideRight, room); };
    const qsizetype gap = title.lastIndexOf(' ', cut(title).size() - 1);
    return gap > 0 ? title.left(gap) + '\n' + cut(title.mid(gap + 1)) : cut(title);
}

} // namespace

void style_axes(QCPAxisRect& area, const ChartStyle& style) {
    const QColor ink = tone_color(Tone::Faint, style.on_light);
    const auto faded = [&](int alpha) { return QPen(QColor(ink.red(), ink.green(), ink.blue(), alpha)); };
    for (QCPAxis* axis : area.axes(QCPAxis::atBottom | QCPAxis::atLeft)) {
        QFont font = axis->tickLabelFont();
        font.setPixelSize(style.text_pixels);
        axis->setTickLabelFont(font);
        axis->setLabelFont(font);
        axis->setTickLabelColor(ink);
        axis->setLabelColor(ink);
        axis->setLabelPadding(1);
        axis->setBasePen(faded(110));
        axis->setTickPen(faded(110));
        axis->setSubTicks(false);
        axis->grid()->setPen(faded(36));
        axis->grid()->setZeroLinePen(Qt::NoPen);
        axis->ticker()->setTickCount(4);
    }
}

void draw_chart(QCPAxisRect& area, const Chart& chart, Chart::Span span, const ChartStyle& style, int height) {
    QCPAxis *x = area.axis(QCPAxis::atBottom), *y = area.axis(QCPAxis::atLeft);
    QCustomPlot& plot = *area.parentPlot();
    scale_axes(*x, *y, chart, span, plot.width() > 500 ? 6 : plot.width() > 260 ? 3 : 2);
    x->setLabel(qt(chart.quantity));
    // The title is centred on its axis, which ends above the two lines of text along x.
    y->setLabel(fitted_title(qt(chart.title), y->labelFont(), height - 3 * style.text_pixels));
    const QCPRange values = y->range();
    const QColor danger = tone_color(Tone::Danger, style.on_light);

    QVector<double> bad_steps;
    for (const Series& series : chart.series) {
        QVector<QCPGraphData> drawn;
        for (const QPointF& point : series.points) {
            drawn.append({point.x(), chart.drawable(point.y())});
            if (!std::isfinite(point.y()) && !series.dashed && !series.is_pinned)
                bad_steps.append(point.x());
        }
        QCPGraph* graph = plot.addGraph(x, y);
        graph->setName(qt(series.name));
        QColor ink = tone_color(series.tone, style.on_light);
        ink.setAlpha(series.is_pinned ? 110 : 255);
        graph->setPen(QPen(ink, style.line_width, series.dashed ? Qt::DashLine : Qt::SolidLine));
        graph->data()->set(drawn, true);
        if (drawn.size() < 12 && !series.dashed)
            graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 4));
    }
    const double top = chart.scale == Chart::Scale::Logarithmic
                           ? std::pow(values.upper, 0.95) * std::pow(values.lower, 0.05)
                           : values.upper - 0.05 * values.size();
    QCPGraph* crosses = plot.addGraph(x, y);
    crosses->setLineStyle(QCPGraph::lsNone);
    crosses->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCross, QPen(danger, 2), Qt::NoBrush, 9));
    crosses->setData(bad_steps, QVector<double>(bad_steps.size(), top));

    for (const auto& [step, pen] :
         {std::pair(chart.fault, QPen(QColor(danger.red(), danger.green(), danger.blue(), 110), 3)),
          {chart.cursor, QPen(style.on_light ? Qt::black : Qt::white)}})
        if (step) {
            QCPGraph* line = plot.addGraph(x, y);
            line->setPen(pen);
            line->setLayer("grid");
            line->setAdaptiveSampling(false);
            line->setData({*step, *step}, {values.lower, values.upper}, true);
        }
}

} // namespace nanscope
