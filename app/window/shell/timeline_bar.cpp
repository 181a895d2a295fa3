#include "app/window/shell/timeline_bar.h"

#include "app/window/panels/session_feed.h"
#include "app/window/widgets/theme.h"
#include "app/window/widgets/widgets.h"
#include "sim/base/text.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QSlider>
#include <QStyle>

#include <algorithm>
#include <cmath>
#include <utility>

namespace nanscope {

/// A slider that goes straight to a click, with coloured marks on its track.
class MarkedSlider : public QSlider {
public:
    MarkedSlider() : QSlider(Qt::Horizontal) {}

    std::vector<std::pair<int, QColor>> marks;

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const double middle = height() / 2.0;
        const auto bar = [&](const QRectF& area, const QColor& color) {
            painter.setBrush(color);
            painter.drawRoundedRect(area, 2, 2);
        };
        bar({margin, middle - 2, width() - 2.0 * margin, 4}, theme::line);
        bar({margin, middle - 2, x_of(value()) - margin, 4}, theme::accent.darker(135));
        for (const auto& [tick, color] : marks)
            bar({x_of(tick) - 1.5, 1, 3, height() - 2.0}, color);
        painter.setBrush(hasFocus() ? theme::accent : theme::text);
        painter.drawEllipse(QPointF(x_of(value()), middle), 5.5, 5.5);
    }

    void mousePressEvent(QMouseEvent* event) override {
        setSliderDown(true);
        mouseMoveEvent(event);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        setValue(QStyle::sliderValueFromPosition(0, maximum(), event->position().toPoint().x() - margin,
                                                 width() - 2 * margin));
    }

    void mouseReleaseEvent(QMouseEvent*) override { setSliderDown(false); }

private:
    static constexpr int margin = 8;

    double x_of(int tick) const { return margin + (width() - 2.0 * margin) * tick / std::max(1, maximum()); }
};

TimelineBar::TimelineBar(SessionFeed& feed, QWidget* parent)
    : QWidget(parent), session_(feed.session()), slider_(new MarkedSlider), entry_(new QLineEdit), end_(make_hint()),
      cause_(new QPushButton(tr("Cause"))), fault_(new QPushButton(tr("Fault"))) {
    slider_->setObjectName("timeline");
    slider_->setAccessibleName(tr("Timeline"));
    slider_->setMinimumHeight(20);
    entry_->setObjectName("timeline entry");
    entry_->setAlignment(Qt::AlignRight);
    entry_->setFixedWidth(fontMetrics().horizontalAdvance("0,000,000") + 12);
    end_->setWordWrap(false);
    cause_->setObjectName("cause");
    theme::tint(cause_, theme::warning);
    fault_->setObjectName("to fault");
    theme::tint(fault_, theme::danger);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 3, 8, 3);
    layout->addWidget(slider_, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{entry_, end_, cause_, fault_})
        layout->addWidget(part);

    connect(slider_, &QSlider::valueChanged, this, [this](int tick) { session_.seek(step_at(tick)); });
    connect(entry_, &QLineEdit::returnPressed, this, [this] {
        entry_->setModified(false);
        if (const std::optional<std::int64_t> step = parse_integer(entry_->text().trimmed().remove(',').toStdString()))
            session_.seek(*step);
        // Space and the arrows are then for the run again.
        slider_->setFocus();
    });
    connect(fault_, &QPushButton::clicked, this, [this] { session_.seek(last_); });

    connect(cause_, &QPushButton::clicked, this, [&feed] {
        const Cause* cause = feed.cause();
        if (!cause)
            return;
        if (!cause->particles.empty())
            feed.session().select(cause->particles[0]);
        feed.session().seek(cause->step);
    });
    connect(&feed, &SessionFeed::polled, this, [this, &feed](bool is_busy) {
        show_state(feed.shown(), feed.cause() ? std::optional(feed.cause()->step) : std::nullopt, !is_busy);
    });
}

std::int64_t TimelineBar::step_at(int tick) const {
    return first_ + std::llround(static_cast<double>(last_ - first_) * tick / std::max(1, slider_->maximum()));
}

int TimelineBar::tick_of(std::int64_t step) const {
    return static_cast<int>(std::llround(static_cast<double>(step - first_) * slider_->maximum() /
                                         std::max(1.0, static_cast<double>(last_ - first_))));
}

void TimelineBar::show_state(const Snapshot& snapshot, std::optional<std::int64_t> cause_step, bool settled) {
    cause_->setVisible(cause_step.has_value());
    fault_->setVisible(snapshot.fault_step.has_value());
    entry_->setToolTip(snapshot.run->abilities.shows_every_step ? tr("Type a step to go there")
                                                                : tr("Type a frame to go there"));
    if (std::exchange(start_, snapshot.run->start) != snapshot.run->start)
        stops_.clear();
    if (snapshot.fault && snapshot.fault->kind == FaultKind::Condition)
        stops_.insert(snapshot.sample.step);
    stops_.erase(stops_.upper_bound(snapshot.last_step), stops_.end());
    const bool ends_at_a_stop = snapshot.fault_step && stops_.contains(*snapshot.fault_step);
    fault_->setText(ends_at_a_stop ? tr("Stop") : tr("Fault"));
    if (!entry_->isModified() || !entry_->hasFocus())
        if (const QString step = qt(with_commas(snapshot.sample.step)); step != entry_->text())
            entry_->setText(step);
    if (slider_->isSliderDown() || !settled)
        return;
    first_ = snapshot.first_step;
    last_ = snapshot.last_step;
    end_->setText(tr("of %1").arg(qt(with_commas(last_))));
    const QSignalBlocker quiet(slider_);
    slider_->setRange(0, static_cast<int>(std::min<std::int64_t>(last_ - first_, 1'000'000'000)));
    slider_->setPageStep(std::max(1, slider_->maximum() / 20));
    slider_->setValue(tick_of(snapshot.sample.step));
    slider_->setToolTip(tr("Drag to rewind. A change at a past step starts a new future.\nCheckpoints take %1 of %2.")
                            .arg(qt(byte_size(snapshot.history_bytes)), qt(byte_size(snapshot.history_budget))));
    std::vector<std::pair<int, QColor>> marks;
    for (const auto& [step, color] : {std::pair(cause_step, theme::warning), {snapshot.fault_step, theme::danger}})
        if (step)
            marks.emplace_back(tick_of(*step), color);
    for (const std::int64_t step : stops_)
        marks.emplace_back(tick_of(step), theme::calm);
    if (std::exchange(slider_->marks, marks) != marks)
        slider_->update();
}

} // namespace nanscope
