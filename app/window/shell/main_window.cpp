#include "app/window/shell/main_window.h"

#include "app/window/building/scene_draft.h"
#include "app/window/building/scene_form.h"
#include "app/window/building/scene_text_panel.h"
#include "app/window/panels/editor_panel.h"
#include "app/window/panels/parameter_panel.h"
#include "app/window/panels/plots_panel.h"
#include "app/window/shell/change_history.h"
#include "app/window/shell/diagnosis_docks.h"
#include "app/window/shell/exports.h"
#include "app/window/shell/fault_banner.h"
#include "app/window/shell/file_commands.h"
#include "app/window/shell/file_offer.h"
#include "app/window/shell/guards_question.h"
#include "app/window/shell/kernel_docks.h"
#include "app/window/shell/preferences.h"
#include "app/window/shell/presentation.h"
#include "app/window/shell/run_toolbar.h"
#include "app/window/shell/status_bar.h"
#include "app/window/shell/timeline_bar.h"
#include "app/window/viewport/share_group.h"
#include "app/window/viewport/viewport.h"
#include "app/window/widgets/banner.h"
#include "app/window/widgets/theme.h"
#include "app/window/widgets/widgets.h"
#include "sim/base/text.h"

#include <QAction>
#include <QActionGroup>
#include <QCloseEvent>
#include <QComboBox>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QTabWidget>
#include <QTimer>
#include <QVBoxLayout>

namespace nanscope {

MainWindow::MainWindow(ShareGroup& share_group, Session& session)
    : share_group_(share_group), session_(session), feed_(new SessionFeed(session, this)), shown_(feed_->shown()),
      toolbar_(new RunToolbar), viewport_(new Viewport), fault_banner_(new FaultBanner(*feed_)),
      hint_(new Banner("hint")), notice_(new Banner("notice")), parameters_(new ParameterPanel(*feed_, physics_rows)),
      view_(new ParameterPanel(*feed_, view_rows)), changes_(new ChangeHistory(session, this)),
      draft_(new SceneDraft(*feed_, *changes_, this)), exports_(new Exports(parts(), *notice_)),
      plots_(new PlotsPanel(*feed_)), timeline_(new TimelineBar(*feed_)), status_(new StatusBar) {
    addToolBar(toolbar_);
    setStatusBar(status_);
    build_centre();
    // Before the docks, so that the viewport has each snapshot by the time that they move its camera.
    connect_feed();
    build_docks();
    files_ = new FileCommands(parts(), *changes_, kernel_docks_->editor(), *draft_);
    static_cast<QVBoxLayout*>(centralWidget()->layout())->insertWidget(1, new FileOffer(*feed_, *files_));
    setAcceptDrops(true);
    build_file_menu();
    build_edit_menu();
    build_run_menu();
    build_view_menu();
    build_help_menu();
    connect_controls();

    setMinimumSize(600, 360);
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.94));
    usual_docks_ = saveState();
    restoreGeometry(preferences().value("window/geometry").toByteArray());
    restoreState(preferences().value("window/docks").toByteArray());
    // It belonged to a fault of the last run.
    diagnosis_->hide_explanation();
    viewport_->setFocus();

    auto* timer = new QTimer(this);
    timer->setTimerType(Qt::PreciseTimer);
    connect(timer, &QTimer::timeout, feed_, &SessionFeed::poll);
    timer->start(16);
    feed_->poll();
}

WindowParts MainWindow::parts() {
    return {*this,
            session_,
            *viewport_,
            shown_,
            [this](const std::function<void()>& action) { return attempt(action); },
            [this](const QString& text) { status_->showMessage(text, 4000); }};
}

void MainWindow::build_docks() {
    QDockWidget* parameters = add_dock(*this, tr("Parameters"), parameters_, Qt::LeftDockWidgetArea);
    QDockWidget* view = add_dock(*this, tr("View"), view_, Qt::LeftDockWidgetArea);
    tabifyDockWidget(parameters, view);
    QDockWidget* form = add_dock(*this, tr("Scene"), new SceneForm(*draft_), Qt::LeftDockWidgetArea);
    tabifyDockWidget(view, form);
    parameters->raise();
    docks_ = {parameters, view, form, add_dock(*this, tr("Plots"), plots_, Qt::BottomDockWidgetArea)};
    setCorner(Qt::BottomLeftCorner, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    diagnosis_ = new DiagnosisDocks(*this, *feed_, *viewport_);
    kernel_docks_ = new KernelDocks(*this, *feed_, [this] { files_->save_scene_as(); });
    diagnosis_->link_to(*kernel_docks_);
    QDockWidget* text = add_dock(*this, tr("Scene text"), new SceneTextPanel(*draft_), Qt::RightDockWidgetArea);
    tabifyDockWidget(kernel_docks_->docks().back(), text);
    text->hide();
    docks_.push_back(text);
    scene_docks_ = {form, text};
    for (const std::vector<QDockWidget*>& group : {diagnosis_->docks(), kernel_docks_->docks()})
        docks_.insert(docks_.end(), group.begin(), group.end());
    setTabPosition(Qt::LeftDockWidgetArea | Qt::RightDockWidgetArea, QTabWidget::North);
}

void MainWindow::build_centre() {
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(notice_);
    layout->addWidget(hint_);
    layout->addWidget(fault_banner_);
    layout->addWidget(exports_);
    layout->addWidget(viewport_, 1);
    layout->addWidget(timeline_);
    centre->setMinimumSize(280, 180);
    setCentralWidget(centre);

    connect(notice_->add_button(tr("Dismiss")), &QPushButton::clicked, notice_, &QWidget::hide);
    connect(hint_->add_button(tr("Got it")), &QPushButton::clicked, hint_, &QWidget::hide);
    connect(fault_banner_, &FaultBanner::chosen, this, &MainWindow::choose);
    connect(fault_banner_, &FaultBanner::video_requested, exports_, &Exports::record_fault);
}

void MainWindow::connect_controls() {
    connect(toolbar_->play, &QAction::triggered, this, [this] { shown_.playing ? session_.pause() : session_.play(); });
    connect(toolbar_->step, &QAction::triggered, this, [this] { session_.step(); });
    connect(toolbar_->back, &QAction::triggered, this, [this] { session_.step_back(); });
    connect(toolbar_->reset, &QAction::triggered, this, [this] { session_.reset(); });
    connect(toolbar_->gallery, &QAction::triggered, files_, &FileCommands::choose_scene);
    connect(toolbar_->open, &QAction::triggered, files_, &FileCommands::choose_file);
    connect(toolbar_->figure, &QAction::triggered, exports_, &Exports::make_figure);
    connect(toolbar_->record, &QAction::triggered, exports_, &Exports::record);
    connect(toolbar_, &RunToolbar::pace_chosen, this, [this](const Value& pace) {
        session_.set({keys::view::pace, pace});
    });
    connect(toolbar_->tools, &QActionGroup::triggered, this, [this](QAction* tool) {
        viewport_->use_tool(static_cast<Viewport::Tool>(toolbar_->tools->actions().indexOf(tool)));
    });
    connect(viewport_, &Viewport::hand_moved, this, [this](const Setting& setting) { session_.move_hand(setting); });
    connect(viewport_, &Viewport::obstacle_moved, this, [this](const Setting& setting) {
        session_.set(setting);
        changes_->resetClean();
    });
    connect(plots_, &PlotsPanel::export_requested, exports_, &Exports::save_charts);
    connect(status_->devices, &QComboBox::activated, this, [this](int index) {
        if (index != shown_.run->device.context->device().index)
            attempt([&] { session_.use_device(share_group_.open(all_devices().at(static_cast<std::size_t>(index)))); });
    });
    for (const ParameterPanel* panel : {parameters_, view_})
        connect(panel, &ParameterPanel::chosen, this, &MainWindow::choose);
    connect(viewport_, &Viewport::failed, this, &MainWindow::show_error, Qt::QueuedConnection);
}

void MainWindow::choose(const Setting& setting) {
    notice_->hide();
    changes_->choose(setting, shown_.run->scene);
}

void MainWindow::open_scene_panels() {
    for (QDockWidget* dock : scene_docks_) {
        dock->show();
        dock->raise();
    }
}

void MainWindow::toggle_presentation() {
    if (presentation_)
        return std::exchange(presentation_, nullptr)->end();
    hint_->hide();
    presentation_ = new Presentation(*this, *feed_, *plots_);
    connect(&presentation_->sliders(), &ParameterPanel::chosen, this, &MainWindow::choose);
    viewport_->setFocus();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(files_->may_leave_scene() && exports_->may_stop());
    if (!event->isAccepted())
        return;
    if (presentation_)
        toggle_presentation();
    preferences().setValue("window/geometry", saveGeometry());
    preferences().setValue("window/docks", saveState());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        if (url.isLocalFile())
            paths << url.toLocalFile();
    files_->open_all(paths);
}

bool MainWindow::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::exception& error) {
        show_error(qt(describe(error)));
        return false;
    }
}

void MainWindow::connect_feed() {
    connect(feed_, &SessionFeed::snapshot_arrived, this, &MainWindow::show_snapshot);
    connect(feed_, &SessionFeed::run_changed, this, &MainWindow::show_run);
    connect(feed_, &SessionFeed::fault_changed, this, [this](const std::optional<Fault>& fault) {
        if (fault)
            hint_->hide();
    });
    connect(draft_, &SceneDraft::noticed, this,
            [this](const QString& text) { notice_->announce(theme::accent, tr("Note"), text); });
    connect(feed_, &SessionFeed::failed, this, &MainWindow::show_failure);
    connect(feed_, &SessionFeed::noticed, this,
            [this](const std::string& text) { notice_->announce(theme::accent, tr("Note"), qt(text)); });
    connect(feed_, &SessionFeed::stalled, this, [this] { toolbar_->show_state(false, false); });
    connect(feed_, &SessionFeed::run_settled, toolbar_, &RunToolbar::show_run);
    connect(feed_, &SessionFeed::polled, this, &MainWindow::end_poll);
    connect(feed_, &SessionFeed::scene_edited, changes_, &QUndoStack::resetClean);
}

void MainWindow::show_failure(const Failure& failure) {
    if (const std::string& input = failure.unguarded_input; !input.empty()) {
        // Not from within this timer's call, which would stand still for as long as the question is open.
        QTimer::singleShot(0, this, [this, input] {
            if (const std::optional<std::string> choice = ask_about_guards(this, input))
                session_.open(input, {*choice});
        });
        return;
    }
    was_refused_ = true;
    // The editor shows its own failures, if it can be seen.
    if (!failure.of_kernel_edit || kernel_docks_->editor().visibleRegion().isEmpty())
        show_error(qt(failure.message));
}

void MainWindow::end_poll(bool is_busy) {
    if (!is_busy) {
        last_idle_ = Clock::now();
        if (std::exchange(was_refused_, false))
            changes_->drop_if_refused(shown_.run->scene);
    }
    exports_->poll();
    drop_titles_of_tabs(*this);
    status_->show_state(shown_, viewport_->frames_drawn(), seconds_since(last_idle_) > 0.3);
}

void MainWindow::show_snapshot(const Snapshot& snapshot) {
    viewport_->show_snapshot(snapshot);
    for (QAction* action : fault_actions_)
        action->setEnabled(snapshot.fault_step.has_value());

    toolbar_->show_state(snapshot.playing, snapshot.fault.has_value());
}

void MainWindow::show_run(const RunInfo& run, const RunInfo* before) {
    if (!before || before->opening != run.opening) {
        changes_->clear();
        hint_->hide();
        if (const std::string hint = run.scene.get(keys::hint); !hint.empty())
            hint_->announce(theme::accent, tr("Try this"), qt(hint));
        for (const QDockWidget* dock : scene_docks_)
            dock->widget()->setEnabled(!run.program);
        if (!run.scene.built_in && !run.setup->feed)
            FileCommands::remember(run.scene.name);
    }
    if (before && before->start == run.start && before->build == run.build && before->warnings == run.warnings)
        return;
    const std::string title = run.scene.get(keys::title);
    setWindowTitle(QString::fromStdString((title.empty() ? run.scene.name : title) + ", " +
                                          counted(static_cast<std::int64_t>(run.count), "particle") + " – Nanscope"));
    notice_->hide();
    if (!run.warnings.empty() && (!before || before->opening != run.opening || before->warnings != run.warnings))
        notice_->announce(theme::accent, tr("Note"), QString::fromStdString(join(run.warnings, "\n")));
}

void MainWindow::show_error(const QString& message) {
    notice_->announce(theme::warning, tr("That did not work; the run is as it was"), message);
    feed_->refresh_controls();
}

} // namespace nanscope
