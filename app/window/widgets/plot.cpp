#include "app/window/widgets/plot.h"

#include "app/export/qt_text.h"
#include "app/window/widgets/chart_drawing.h"
#include "app/window/widgets/theme.h"

#include <QHBoxLayout>
#include <QMouseEvent>
#include <QSinglePointEvent>
#include <QWheelEvent>
#include <qcustomplot.h>

#include <utility>

namespace nanscope {

QCustomPlot* make_themed_plot() {
    auto* plot = new QCustomPlot;
    plot->setMinimumSize(90, 95);
    plot->setLocale(QLocale(QLocale::English));
    plot->setAutoAddPlottableToLegend(false);
    plot->setFocusPolicy(Qt::NoFocus);
    // Or it would keep a right click from the widget that has the menu.
    plot->setAttribute(Qt::WA_NoMousePropagation, false);
    // Plots that change together are painted together.
    plot->setPlottingHint(QCP::phImmediateRefresh, false);
    plot->axisRect()->setMinimumMargins({8, 10, 16, 8});
    theme::follow(plot, [plot] {
        plot->setBackground(theme::base);
        style_axes(*plot->axisRect(), {theme::is_light});
        plot->replot(QCustomPlot::rpQueuedReplot);
    });
    return plot;
}

Plot::Plot(QWidget* parent)
    : QWidget(parent), legend_(new QLabel), header_(new QHBoxLayout), plot_(make_themed_plot()) {
    legend_->setTextFormat(Qt::RichText);
    legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    legend_->setFixedHeight(fontMetrics().height() + 5);
    header_->addWidget(legend_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(3);
    layout->addLayout(header_);
    layout->addWidget(plot_, 1);
    connect_mouse();
    theme::follow(this, [this] { redraw(); });
}

void Plot::add_control(QWidget* control) {
    control->setFixedHeight(legend_->height());
    header_->addWidget(control);
}

void Plot::set_form(Form form) {
    form_ = form;
    plot_->setMinimumHeight(form == Form::Strip ? 24 : 60);
    QFont type;
    if (form == Form::Large)
        type.setPixelSize(20);
    legend_->setFont(type);
    legend_->setFixedHeight(legend_->fontMetrics().height() + 5);
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis})
        axis->setVisible(form != Form::Strip);
    plot_->axisRect()->setMinimumMargins(form == Form::Strip ? QMargins(4, 4, 4, 4) : QMargins(4, 10, 16, 2));
    redraw();
}

void Plot::connect_mouse() {
    const auto x_of = [this](const QSinglePointEvent* event) {
        return plot_->xAxis->pixelToCoord(event->position().x());
    };
    connect(plot_, &QCustomPlot::mouseWheel, this, [=, this](const QWheelEvent* event) {
        const double factor = std::pow(0.75, event->angleDelta().y() / 120.0), x = x_of(event);
        const Chart::Span span = zoom_.value_or(chart_.span);
        zoom_to(x + (span.from - x) * factor, x + (span.to - x) * factor);
    });
    connect(plot_, &QCustomPlot::mousePress, this, [this](const QMouseEvent* event) {
        mouse_x_ = event->position().x();
        is_panning_ = false;
    });
    connect(plot_, &QCustomPlot::mouseMove, this, [=, this](const QMouseEvent* event) {
        if (!zoom_ || event->buttons() != Qt::LeftButton ||
            (!is_panning_ && std::abs(event->position().x() - mouse_x_) < 4))
            return;
        is_panning_ = true;
        const double shift = std::clamp(
            plot_->xAxis->pixelToCoord(std::exchange(mouse_x_, event->position().x())) - x_of(event),
            chart_.span.from - zoom_->from, std::max(chart_.span.to - zoom_->to, chart_.span.from - zoom_->from));
        zoom_to(zoom_->from + shift, zoom_->to + shift);
    });
    connect(plot_, &QCustomPlot::mouseRelease, this, [=, this](const QMouseEvent* event) {
        if (!is_panning_ && event->button() == Qt::LeftButton)
            emit clicked(x_of(event));
    });
    connect(plot_, &QCustomPlot::mouseDoubleClick, this, [this] {
        is_panning_ = true; // so that its release is no click
        zoom_to(chart_.span.from, chart_.span.to);
    });
}

void Plot::zoom_to(double from, double to) {
    const Chart::Span all = chart_.span, span{std::max(from, all.from), std::min(to, all.to)};
    const bool is_all = span.from == all.from && span.to == all.to;
    if (!is_all && span.to - span.from < (chart_.is_over_steps() ? 8 : 1e-3 * all.to))
        return;
    set_zoom(is_all ? std::nullopt : std::optional(span));
    emit zoomed(zoom_);
}

void Plot::set_zoom(std::optional<Chart::Span> span) {
    zoom_ = span;
    redraw();
}

void Plot::show_chart(Chart chart) {
    if (chart.quantity != chart_.quantity || (zoom_ && zoom_->from >= chart.span.to))
        zoom_.reset();
    chart_ = std::move(chart);
    redraw();
}

Chart Plot::chart() const {
    Chart seen = chart_;
    seen.span = zoom_.value_or(chart_.span);
    return seen;
}

/// With no digits, the names alone.
QString Plot::legend_text(int digits) const {
    QStringList legend;
    for (const Series& series : chart_.series) {
        if (series.is_pinned)
            continue;
        const auto after =
            std::ranges::upper_bound(series.points, chart_.cursor.value_or(chart_.span.to), {}, &QPointF::x);
        const double latest = after == series.points.begin() ? 0 : std::prev(after)->y();
        const QString figure = !chart_.is_over_the_run() || digits == 0 || after == series.points.begin() ? ""
                               : series.dashed && std::isinf(latest)
                                   ? tr("off")
                                   : QString::number(latest, 'g', chart_.scale == Chart::Scale::Count ? 10 : digits);
        legend << QString("<span style='color: %1'>%2</span>&nbsp;%3")
                      .arg(tone_color(series.tone, theme::is_light).name(),
                           qt(series.name == "all" ? chart_.title : series.name).toHtmlEscaped(), figure);
    }
    return legend.join("&nbsp; ");
}

void Plot::redraw() {
    if (!isVisible())
        return;
    for (const int digits : {4, 2, 0}) {
        legend_->setText(legend_text(digits));
        if (legend_->sizeHint().width() <= legend_->width())
            break;
    }
    plot_->clearGraphs();
    const ChartStyle style{theme::is_light, form_ == Form::Large ? 17 : 11, form_ == Form::Large ? 2.0 : 1.0};
    style_axes(*plot_->axisRect(), style);
    draw_chart(*plot_->axisRect(), chart_, zoom_.value_or(chart_.span), style, plot_->height());
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

} // namespace nanscope
