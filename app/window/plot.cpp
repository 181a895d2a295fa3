#include "app/window/plot.h"

#include "app/window/theme.h"

#include <QLabel>
#include <QLocale>
#include <QVector>
#include <qcustomplot.h>

#include <algorithm>

namespace nanscope {
namespace {

/// QCustomPlot ignores ranges beyond 1e250.
constexpr double largest_plotted = 1e200;

void style_axis(QCPAxis& axis) {
    QFont font = axis.tickLabelFont();
    font.setPixelSize(11);
    axis.setTickLabelFont(font);
    axis.setTickLabelColor(theme::faint_text);
    axis.setBasePen(QPen(theme::line));
    axis.setTickPen(QPen(theme::line));
    axis.setSubTicks(false);
    axis.grid()->setPen(QPen(theme::window.lighter(125)));
    axis.grid()->setZeroLinePen(Qt::NoPen);
    axis.ticker()->setTickCount(4);
}

QSharedPointer<QCPAxisTicker> whole_number_ticker() {
    auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
    ticker->setTickStep(1);
    ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    return ticker;
}

} // namespace

QCustomPlot* make_styled_plot() {
    auto* plot = new QCustomPlot;
    plot->setMinimumSize(130, 90);
    plot->setBackground(theme::base);
    plot->setLocale(QLocale(QLocale::English));
    plot->axisRect()->setMinimumMargins({8, 10, 16, 8});
    style_axis(*plot->xAxis);
    style_axis(*plot->yAxis);
    return plot;
}

Plot::Plot(std::vector<Curve> curves, Scale scale, QWidget* parent)
    : QWidget(parent), curves_(std::move(curves)), scale_(scale), legend_(new QLabel), plot_(make_styled_plot()) {
    legend_->setTextFormat(Qt::RichText);
    legend_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(3);
    layout->addWidget(legend_);
    layout->addWidget(plot_, 1);

    plot_->xAxis->setTicker(whole_number_ticker());
    plot_->xAxis->setNumberFormat("f");
    plot_->xAxis->setNumberPrecision(0);
    if (scale == Scale::Logarithmic) {
        plot_->yAxis->setScaleType(QCPAxis::stLogarithmic);
        plot_->yAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    } else if (scale == Scale::Count) {
        plot_->yAxis->setTicker(whole_number_ticker());
    }
    plot_->yAxis->setNumberFormat("gb");
    plot_->yAxis->setNumberPrecision(5);
    plot_->yAxis->ticker()->setTickCount(4);
    plot_->xAxis->ticker()->setTickCount(3);

    // Qt draws lines wider than one pixel many times slower.
    for (const Curve& curve : curves_)
        plot_->addGraph()->setPen(QPen(curve.color, 1, curve.dashed ? Qt::DashLine : Qt::SolidLine));
    non_finite_ = plot_->addGraph();
    non_finite_->setLineStyle(QCPGraph::lsNone);
    non_finite_->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssCross, QPen(theme::danger, 2), Qt::NoBrush, 9));
    fault_line_ = new QCPItemStraightLine(plot_);
    fault_line_->setPen(QPen(QColor(theme::danger.red(), theme::danger.green(), theme::danger.blue(), 110), 3));
    fault_line_->setLayer("grid");
    fault_line_->setVisible(false);
    cursor_line_ = new QCPItemStraightLine(plot_);
    cursor_line_->setPen(QPen(theme::text));
    cursor_line_->setVisible(false);
}

void Plot::fit_values(double lowest, double highest) {
    if (lowest > highest)
        lowest = highest = scale_ == Scale::Logarithmic ? 1 : 0;
    if (scale_ == Scale::Logarithmic) {
        const double pad = std::max(1.5, std::pow(highest, 0.06) / std::pow(lowest, 0.06));
        plot_->yAxis->setRange(std::pow(10, std::floor(std::log10(lowest))) / 1.3,
                               std::max(highest * pad, 12 * lowest));
        return;
    }
    if (scale_ == Scale::Count) {
        lowest = 0;
        highest = std::max(highest, 1.0);
    }
    const double pad = std::max(0.08 * (highest - lowest), highest == 0 ? 1e-200 : 1e-3 * std::abs(highest));
    plot_->yAxis->setRange(lowest - pad, highest == 0 && lowest == 0 ? 1 : highest + pad);
}

void Plot::show_history(const SampleHistory& history, std::int64_t from_step, std::optional<std::int64_t> fault_step) {
    std::vector<std::vector<PlotPoint>> all;
    all.reserve(curves_.size());
    for (const Curve& curve : curves_)
        all.push_back(history.points(curve.field, from_step));
    show_points(all, from_step, history.last_step(), fault_step);
}

void Plot::show_points(const std::vector<std::vector<PlotPoint>>& all, std::int64_t from_step, std::int64_t to_step,
                       std::optional<std::int64_t> fault_step) {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    QVector<double> bad_steps;
    QStringList legend;
    for (int number = 0; const Curve& curve : curves_) {
        const std::vector<PlotPoint>& points = all[static_cast<std::size_t>(number)];
        QVector<QCPGraphData> drawn;
        for (const auto& [step, value] : points) {
            const bool drawable = std::isfinite(value) && (scale_ != Scale::Logarithmic || value > 0);
            const double shown = drawable ? std::clamp(value, -largest_plotted, largest_plotted) : qQNaN();
            drawn.append({static_cast<double>(step), shown});
            lowest = std::fmin(lowest, shown);
            highest = std::fmax(highest, shown);
            if (!std::isfinite(value) && !curve.dashed)
                bad_steps.append(static_cast<double>(step));
        }
        QCPGraph* graph = plot_->graph(number++);
        graph->data()->set(drawn, true);
        graph->setScatterStyle(drawn.size() < 12 && !curve.dashed ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                                                  : QCPScatterStyle());

        const auto after = std::ranges::upper_bound(points, cursor_.value_or(to_step), {}, &PlotPoint::step);
        const double latest = after == points.begin() ? 0 : std::prev(after)->value;
        const QString figure = curve.dashed && std::isinf(latest)
                                   ? tr("off")
                                   : QString::number(latest, 'g', scale_ == Scale::Count ? 10 : 4);
        legend << QString("<span style='color: %1'>%2</span>&nbsp;%3").arg(curve.color.name(), curve.name, figure);
    }
    legend_->setText(legend.join("&nbsp;&nbsp; "));
    fit_values(lowest, highest);

    const QCPRange values = plot_->yAxis->range();
    const double top = scale_ == Scale::Logarithmic ? std::pow(values.upper, 0.95) * std::pow(values.lower, 0.05)
                                                    : values.upper - 0.05 * values.size();
    non_finite_->setData(bad_steps, QVector<double>(bad_steps.size(), top));
    const double span = std::max(10.0, static_cast<double>(to_step - from_step));
    plot_->xAxis->setRange(static_cast<double>(from_step) - 0.015 * span, static_cast<double>(from_step) + 1.03 * span);
    for (const auto& [line, step] : {std::pair(fault_line_, fault_step), {cursor_line_, cursor_}}) {
        line->setVisible(step.has_value());
        line->point1->setCoords(static_cast<double>(step.value_or(0)), values.lower);
        line->point2->setCoords(static_cast<double>(step.value_or(0)), values.upper);
    }
    plot_->replot(QCustomPlot::rpQueuedReplot);
}

std::optional<std::int64_t> Plot::marked_step() const {
    return fault_line_->visible() ? std::optional<std::int64_t>(std::llround(fault_line_->point1->key()))
                                  : std::nullopt;
}

} // namespace nanscope
