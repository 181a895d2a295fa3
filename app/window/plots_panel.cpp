#include "app/window/plots_panel.h"

#include "app/window/theme.h"

#include <QComboBox>
#include <QGridLayout>

namespace nanscope {

PlotsPanel::PlotsPanel(QWidget* parent) : QWidget(parent), span_(new QComboBox) {
    plots_ = {new Plot({{tr("Max speed"), &Sample::max_speed, theme::accent},
                        {tr("limit"), &Sample::speed_limit, theme::warning, true}},
                       Plot::Scale::Logarithmic),
              new Plot({{tr("NaN or Inf"), &Sample::non_finite, theme::danger}}, Plot::Scale::Count),
              new Plot({{tr("Kinetic"), &Sample::kinetic_energy, theme::warning},
                        {tr("potential"), &Sample::potential_energy, theme::accent},
                        {tr("total energy"), &Sample::total_energy, theme::calm}},
                       Plot::Scale::Linear)};
    span_->addItem(tr("All steps"), QVariant::fromValue(std::numeric_limits<qlonglong>::max()));
    for (const qlonglong steps : {2000, 200, 20})
        span_->addItem(tr("Last %1").arg(steps), steps);
    span_->setToolTip(tr("The steps that the plots show"));
    span_->setFixedHeight(fontMetrics().height() + 4);
    connect(span_, &QComboBox::currentIndexChanged, this, &PlotsPanel::redraw);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(8, 4, 8, 2);
    layout->setSpacing(8);
    for (int column = 0; const int stretch : {4, 3, 5}) {
        layout->addWidget(plots_[static_cast<std::size_t>(column)], 0, column);
        layout->setColumnStretch(column++, stretch);
    }
    layout->addWidget(span_, 0, 1, Qt::AlignTop | Qt::AlignRight);
}

void PlotsPanel::show_history(SampleHistory history, std::int64_t current_step,
                              std::optional<std::int64_t> fault_step) {
    history_ = std::move(history);
    for (Plot* plot : plots_)
        plot->set_cursor(current_step < history_.last_step() ? std::optional(current_step) : std::nullopt);
    fault_step_ = fault_step;
    redraw();
}

void PlotsPanel::redraw() {
    if (history_.empty())
        return;
    const std::int64_t from_step = std::max<std::int64_t>(0, history_.last_step() - span_->currentData().toLongLong());
    for (Plot* plot : plots_)
        plot->show_history(history_, from_step, fault_step_);
}

} // namespace nanscope
