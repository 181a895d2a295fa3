#include "app/window/panels/plots_panel.h"

#include "app/window/panels/own_plot_dialog.h"
#include "app/window/panels/session_feed.h"
#include "app/window/widgets/widgets.h"
#include "sim/scene/plots.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace nanscope {

namespace {

constexpr std::size_t always_shown = 2;

void add_pinned(Chart& chart, const Chart& pinned) {
    if (pinned.quantity != chart.quantity)
        return;
    for (Series series : pinned.series) {
        series.key += "_pinned";
        series.name += " (pinned)";
        series.is_pinned = true;
        if (!series.dashed)
            chart.series.push_back(std::move(series));
    }
}

} // namespace

PlotsPanel::PlotsPanel(SessionFeed& feed, QWidget* parent)
    : QWidget(parent), feed_(feed), names_{"max_speed", "non_finite"}, row_(new QSplitter),
      watched_(new QBoxLayout(QBoxLayout::LeftToRight, new QWidget(row_))), span_(new QComboBox), axis_(new QComboBox),
      as_strip_(new QAction(tr("Speed and NaN as a strip"), this)), controls_(make_controls()) {
    watched_->setContentsMargins(0, 0, 0, 0);
    for (int stretch = 4; const std::string& name : names_) {
        plots_.push_back(make_plot(name));
        watched_->addWidget(plots_.back(), stretch--);
    }
    row_->setObjectName("plots");
    row_->setChildrenCollapsible(false);
    row_->setHandleWidth(8);
    row_->setStyleSheet("QSplitter::handle { background: transparent }");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 2, 8, 2);
    layout->addWidget(row_, 1);
    layout->addWidget(controls_);

    connect(&feed, &SessionFeed::run_changed, this, [this](const RunInfo& run) {
        const bool has_steps = run.abilities.shows_every_step;
        span_->setItemText(0, has_steps ? tr("All steps") : tr("All frames"));
        axis_->setItemText(0, has_steps ? tr("By step") : tr("By frame"));
        follow_scene(run.scene);
        redraw();
    });
    connect(&feed, &SessionFeed::snapshot_arrived, this, [this, &feed] {
        if (feed.shown().playing && seconds_since(drawn_at_) <= 0.1)
            return;
        history_ = feed.session().history();
        redraw();
        drawn_at_ = Clock::now();
    });
}

QWidget* PlotsPanel::make_controls() {
    auto* add = new QPushButton(tr("Add a plot"));
    add->setObjectName("add plot");
    add->setMenu(new QMenu(add));
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fill_with_choices(*add->menu()); });

    span_->addItem(tr("All steps"), QVariant::fromValue(std::numeric_limits<qlonglong>::max()));
    for (const qlonglong steps : {2000, 200, 20})
        span_->addItem(tr("Last %1").arg(steps), steps);
    span_->setToolTip(tr("How much of the run the plots show. The wheel zooms, and a double click shows all again."));
    connect(span_, &QComboBox::currentIndexChanged, this, [this] {
        for (Plot* plot : plots_)
            plot->set_zoom({});
        redraw();
    });
    axis_->setObjectName("view.plot_axis");
    axis_->addItem(tr("By step"), "step");
    axis_->addItem(tr("By time"), "time");
    connect(axis_, &QComboBox::activated, this, [this] {
        feed_.session().set({keys::view::plot_axis, axis_->currentData().toString().toStdString()});
    });

    auto* pinned = new QCheckBox(tr("Pin curves"));
    pinned->setObjectName("pin");
    pinned->setToolTip(tr("Keeps the curves as they are now, in pale, to compare the next run with"));
    connect(pinned, &QCheckBox::toggled, this, &PlotsPanel::pin);
    auto* strip = new QCheckBox(tr("Strip"));
    strip->setObjectName("strip");
    strip->setToolTip(tr("Shrinks the highest speed and the NaN counter to a strip"));
    as_strip_->setCheckable(true);
    connect(strip, &QCheckBox::toggled, as_strip_, &QAction::setChecked);
    connect(as_strip_, &QAction::toggled, strip, &QCheckBox::setChecked);
    connect(as_strip_, &QAction::toggled, this, &PlotsPanel::arrange);

    auto* controls = new QWidget;
    auto* column = new QVBoxLayout(controls);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(3);
    for (QWidget* control : QWidgetList{add, span_, axis_, pinned, strip})
        column->addWidget(control);
    column->addStretch();
    return controls;
}

void PlotsPanel::fill_with_choices(QMenu& menu) {
    menu.clear();
    const RunInfo& run = *feed_.shown().run;
    const auto offer = [&](const std::string& name, const QString& title) {
        QAction* choice = menu.addAction(title, this, [this, name] {
            Texts shown = shown_plots(feed_.shown().run->scene);
            shown.push_back(name);
            feed_.session().set({keys::view::plots, shown});
        });
        choice->setEnabled(std::ranges::count(names_, name) == 0);
        choice->setVisible(name != "formula" || run.scene.has_table(name));
    };
    for (const std::string& name : builtin_plots())
        offer(name, name == "rdf" ? "g(r)" : qt(name).left(1).toUpper() + qt(name).mid(1));
    for (const std::string& name : logged_plots(run.scene))
        offer(name, tr("%1, from the log").arg(qt(name)));
    menu.addSeparator();
    menu.addAction(tr("Your own…"), this,
                   [this] {
                       // The run may be another by the time that the dialog ends.
                       const std::shared_ptr<const RunInfo> asked = feed_.shown().run;
                       if (const std::optional<Setting> plot = ask_for_own_plot(this, *asked)) {
                           feed_.session().set(*plot);
                           emit feed_.scene_edited();
                       }
                   })
        ->setEnabled(run.count > 0);
}

Plot* PlotsPanel::make_plot(const std::string& name) {
    auto* plot = new Plot;
    plot->setObjectName("plot " + qt(name));
    connect(plot, &Plot::zoomed, this, [this, plot](std::optional<Chart::Span> span) {
        for (Plot* other : plots_)
            if (other != plot && other->chart().quantity == plot->chart().quantity)
                other->set_zoom(span);
    });
    connect(plot, &Plot::clicked, this, [this, plot](double x) { go_to(plot->chart(), x); });
    plot->setContextMenuPolicy(Qt::ActionsContextMenu);
    connect(plot->addAction(tr("Export this plot…")), &QAction::triggered, this,
            [this, plot] { emit export_requested({plot->chart()}); });
    connect(plot->addAction(tr("Export all plots…")), &QAction::triggered, this,
            [this] { emit export_requested(charts()); });
    if (plots_.size() < always_shown) {
        plot->addAction(as_strip_);
        return plot;
    }
    auto* close = new QToolButton;
    close->setObjectName("remove plot " + qt(name));
    close->setText("×");
    close->setAutoRaise(true);
    close->setToolTip(tr("Remove this plot"));
    plot->add_control(close);
    connect(close, &QToolButton::clicked, this, [this, name] { remove(name); });
    connect(plot->addAction(tr("Remove this plot")), &QAction::triggered, close, &QToolButton::click);
    return plot;
}

void PlotsPanel::remove(const std::string& name) {
    const Scene& scene = feed_.shown().run->scene;
    for (const OwnPlot& own : own_plots_of(scene))
        if (own.name == name)
            return feed_.session().set({own.key, std::string()});
    Texts shown = shown_plots(scene);
    std::erase(shown, name);
    feed_.session().set({keys::view::plots, shown});
}

void PlotsPanel::pin(bool wanted) {
    pinned_.clear();
    for (std::size_t k = 0; wanted && k < plots_.size(); ++k)
        pinned_[names_[k]] = plots_[k]->chart();
    redraw();
}

void PlotsPanel::follow_scene(const Scene& scene) {
    axis_->setCurrentIndex(axis_->findData(qt(scene.get(keys::view::plot_axis))));
    const Texts wanted = shown_plots(scene);
    if (std::ranges::equal(wanted, std::span(names_).subspan(always_shown)))
        return;
    for (; plots_.size() > always_shown; plots_.pop_back()) {
        // Its menu may be open.
        plots_.back()->setParent(nullptr);
        plots_.back()->deleteLater();
        names_.pop_back();
    }
    for (const std::string& name : wanted) {
        names_.push_back(name);
        plots_.push_back(make_plot(name));
        row_->addWidget(plots_.back());
    }
    arrange();
}

void PlotsPanel::set_presenting(bool presenting) {
    is_presenting_ = presenting;
    controls_->setVisible(!presenting);
    arrange();
}

void PlotsPanel::arrange() {
    const bool is_strip = (as_strip_->isChecked() || is_presenting_) && plots_.size() > always_shown;
    watched_->setDirection(is_strip ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    watched_->parentWidget()->setMaximumWidth(is_strip ? 190 : QWIDGETSIZE_MAX);
    for (std::size_t k = 0; k < plots_.size(); ++k)
        plots_[k]->set_form(is_strip && k < always_shown ? Plot::Form::Strip
                            : is_presenting_             ? Plot::Form::Large
                                                         : Plot::Form::Usual);
    // These are shares, of which the splitter keeps the ratio.
    QList<int> widths(row_->count(), 3000);
    widths[0] = 4000;
    row_->setSizes(widths);
}

void PlotsPanel::go_to(const Chart& chart, double x) {
    if (chart.is_over_steps())
        return feed_.session().seek(std::llround(x));
    if (!chart.is_over_the_run() || history_.empty())
        return;
    std::int64_t before = 0, after = history_.last_step();
    while (after - before > 1) {
        const std::int64_t middle = std::midpoint(before, after);
        (history_.time_at(static_cast<double>(middle)) < x ? before : after) = middle;
    }
    feed_.session().seek(after);
}

std::vector<Chart> PlotsPanel::charts() const {
    std::vector<Chart> all(plots_.size());
    std::ranges::transform(plots_, all.begin(), &Plot::chart);
    return all;
}

void PlotsPanel::redraw() {
    if (history_.empty())
        return;
    const Snapshot& shown = feed_.shown();
    const std::int64_t last = history_.last_step(), step = shown.sample.step;
    const PlottedRun run{shown.run->scene,
                         history_,
                         shown.run->known_forces,
                         shown.run->abilities,
                         std::max<std::int64_t>(0, last - span_->currentData().toLongLong()),
                         last,
                         shown.fault_step,
                         step < shown.last_step ? std::optional(step) : std::nullopt};
    const Texts known = shown_plots(run.scene);
    for (std::size_t k = 0; k < plots_.size(); ++k) {
        // A snapshot comes before the news that its run has other plots.
        if (k >= always_shown && std::ranges::count(known, names_[k]) == 0)
            continue;
        Chart chart = run_chart(names_[k], run, shown.distributions);
        if (const auto pinned = pinned_.find(names_[k]); pinned != pinned_.end()) {
            add_pinned(chart, pinned->second);
            if (run.from_step == 0 && pinned->second.quantity == chart.quantity)
                chart.span.to = std::max(chart.span.to, pinned->second.span.to);
        }
        plots_[k]->show_chart(std::move(chart));
    }
}

} // namespace nanscope
