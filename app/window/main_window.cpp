#include "app/window/main_window.h"

#include "app/control/save_scene.h"
#include "app/window/banner.h"
#include "app/window/device_check_dialog.h"
#include "app/window/diagnosis_docks.h"
#include "app/window/editor_panel.h"
#include "app/window/kernel_docks.h"
#include "app/window/parameter_panel.h"
#include "app/window/plots_panel.h"
#include "app/window/run_toolbar.h"
#include "app/window/share_group.h"
#include "app/window/status_bar.h"
#include "app/window/theme.h"
#include "app/window/timeline_bar.h"
#include "app/window/viewport.h"
#include "app/window/widgets.h"
#include "sim/core/text.h"
#include "sim/io/files.h"

#include <QAction>
#include <QApplication>
#include <QCloseEvent>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QTabWidget>
#include <QTimer>
#include <QVBoxLayout>

#include <filesystem>

namespace nanscope {

MainWindow::MainWindow(ShareGroup& share_group, Session& session)
    : share_group_(share_group), session_(session), toolbar_(new RunToolbar), viewport_(new Viewport),
      fault_banner_(new Banner("fault")), notice_(new Banner("notice")), parameters_(new ParameterPanel),
      plots_(new PlotsPanel), timeline_(new TimelineBar), status_(new StatusBar) {
    addToolBar(toolbar_);
    setStatusBar(status_);
    build_centre();

    add_dock(*this, tr("Parameters"), parameters_, Qt::LeftDockWidgetArea);
    add_dock(*this, tr("Plots"), plots_, Qt::BottomDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    diagnosis_ = new DiagnosisDocks(*this, session, *viewport_);
    kernel_docks_ = new KernelDocks(*this, session, [this] { save_scene_as(); });
    diagnosis_->link_to(*kernel_docks_);
    setTabPosition(Qt::RightDockWidgetArea, QTabWidget::North);
    setAcceptDrops(true);
    build_menus();
    connect_controls();
    resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.94));
    viewport_->setFocus();

    auto* timer = new QTimer(this);
    timer->setTimerType(Qt::PreciseTimer);
    connect(timer, &QTimer::timeout, this, &MainWindow::poll);
    timer->start(16);
    poll();
}

void MainWindow::build_centre() {
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(notice_);
    layout->addWidget(fault_banner_);
    layout->addWidget(viewport_, 1);
    layout->addWidget(timeline_);
    setCentralWidget(centre);

    connect(notice_->add_button(tr("Dismiss")), &QPushButton::clicked, notice_, &QWidget::hide);
    continue_button_ = fault_banner_->add_button(tr("Continue"), tr("Turn the speed limit off and play on"));
    revert_button_ = fault_banner_->add_button(tr("Revert"), tr("Back to step 0, with the scene's own parameters"));
    connect(continue_button_, &QPushButton::clicked, this, [this] { session_.continue_past_limit(); });
    connect(revert_button_, &QPushButton::clicked, this, [this] { session_.revert(); });
    connect(fault_banner_->add_button(tr("Reset"), toolbar_->reset->toolTip()), &QPushButton::clicked, toolbar_->reset,
            &QAction::trigger);
}

void MainWindow::build_menus() {
    QMenu* file = menuBar()->addMenu(tr("&File"));
    file->addActions({toolbar_->open, toolbar_->screenshot});
    file->addAction(tr("Save the scene &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, &MainWindow::save_scene_as)
        ->setObjectName("save scene");
    const auto add_run_saver = [&](const QString& title, const char* name, void (Session::*save)(const std::string&)) {
        QAction* action = file->addAction(title + "…", this, [=, this] {
            save_as(QString(title).remove('&'), QString("%1.nsrun").arg(name), tr("Saved runs (*.nsrun)"),
                    [&](const std::string& path) { (session_.*save)(path); });
        });
        action->setObjectName(QString("save %1").arg(name));
        return action;
    };
    add_run_saver(tr("Save the &run"), "run", &Session::save_run);
    save_reproducer_ = add_run_saver(tr("Save a re&producer"), "reproducer", &Session::save_reproducer);
    file->addSeparator();
    file->addAction(tr("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

    QMenu* run = menuBar()->addMenu(tr("&Run"));
    run->addActions({toolbar_->play, toolbar_->back, toolbar_->step, toolbar_->reset});
    run->addAction(tr("Re&vert to the scene's parameters"), Qt::CTRL | Qt::SHIFT | Qt::Key_R, this,
                   [this] { session_.revert(); });

    run->addSeparator();
    run->addAction(tr("&Explain"), Qt::CTRL | Qt::Key_E, this, [this] { session_.explain(); });
    run->addAction(tr("&Compare…"), diagnosis_, &DiagnosisDocks::open_comparison);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addAction(tr("Reset the &camera"), Qt::Key_Home, viewport_, &Viewport::reset_camera);
    view->addSeparator();
    for (const QDockWidget* dock : findChildren<QDockWidget*>())
        view->addAction(dock->toggleViewAction());

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("Using the &mouse"), this, [this] {
        notice_->announce(
            theme::accent, tr("Using the mouse"),
            tr("Drag to orbit. Drag with the right button or Shift to pan. Scroll to zoom. Click a particle "
               "to inspect it, or an offender to fly to it."));
    });
    help->addAction(tr("&Check this device…"), this, [this] { show_device_checks(this, shown_.run->device); })
        ->setObjectName("check device");
    help->addAction(tr("&About Nanscope"), this, [this] {
        QMessageBox::about(this, tr("About Nanscope"),
                           tr("Nanscope %1\n\nParticle simulations that stop at the first bad step.\n"
                              "Free software under the GNU General Public License, version 3.")
                               .arg(QApplication::applicationVersion()));
    });
}

void MainWindow::connect_controls() {
    connect(toolbar_->play, &QAction::triggered, this, [this] { shown_.playing ? session_.pause() : session_.play(); });
    connect(toolbar_->step, &QAction::triggered, this, [this] { session_.step(); });
    connect(toolbar_->back, &QAction::triggered, this, [this] { session_.step_back(); });
    connect(timeline_, &TimelineBar::step_chosen, this, [this](std::int64_t step) { session_.seek(step); });
    connect(timeline_, &TimelineBar::cause_chosen, diagnosis_, &DiagnosisDocks::go_to_cause);
    connect(toolbar_->reset, &QAction::triggered, this, [this] { session_.reset(); });
    connect(toolbar_->open, &QAction::triggered, this, [this] {
        const QString path = QFileDialog::getOpenFileName(
            this, tr("Open"), {},
            tr("Scenes, kernels, runs and particles (*.toml *.cl *.nsrun *.xyz *.extxyz);;All files (*)"));
        if (!path.isEmpty())
            open(path);
    });
    connect(toolbar_->screenshot, &QAction::triggered, this, [this] {
        // The picture is of the moment that the user asked for, though the run goes on behind the dialog.
        attempt([&] {
            const QImage image = viewport_->screenshot();
            save_as(tr("Save a screenshot"), QString("nanscope-step-%1.png").arg(shown_.sample.step),
                    tr("PNG pictures (*.png)"),
                    [&](const std::string& path) { write_file(path, png_bytes(image).toStdString()); });
        });
    });
    connect(toolbar_, &RunToolbar::scene_chosen, this, &MainWindow::open);
    connect(toolbar_, &RunToolbar::device_chosen, this, [this](int index) {
        if (index != shown_.run->device.context->device().index)
            attempt([&] { session_.use_device(share_group_.open(all_devices().at(static_cast<std::size_t>(index)))); });
    });
    connect(parameters_, &ParameterPanel::chosen, this, [this](const Setting& setting) {
        notice_->hide();
        session_.set(setting);
    });

    connect(viewport_, &Viewport::failed, this, &MainWindow::show_error, Qt::QueuedConnection);
}

void MainWindow::open(const QString& input) {
    if (kernel_docks_->editor().may_discard())
        session_.open(input.toStdString());
    controls_stale_ = true;
}

void MainWindow::save_as(const QString& title, const QString& suggestion, const QString& filter,
                         const std::function<void(const std::string&)>& write) {
    if (const std::string path = ask_where_to_save(this, title, suggestion, filter); !path.empty())
        attempt([&] {
            write(path);
            status_->showMessage(tr("Saved %1").arg(qt(path)), 4000);
        });
}

void MainWindow::save_scene_as() {
    save_as(tr("Save the scene"), qt(std::filesystem::path(shown_.run->scene.name).replace_extension(".toml").string()),
            tr("Scenes (*.toml)"), [this](const std::string& path) { save_scene(*shown_.run, path); });
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(kernel_docks_->editor().may_discard());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(event->mimeData()->urls().value(0).toLocalFile());
}

void MainWindow::attempt(const std::function<void()>& action) {
    try {
        action();
    } catch (const std::exception& error) {
        show_error(QString::fromStdString(describe(error)));
    }
}

void MainWindow::poll() {
    const bool busy = session_.is_busy();
    if (std::optional<Snapshot> snapshot = session_.take_snapshot())
        show_snapshot(std::move(*snapshot));
    for (const Failure& failure : session_.take_errors()) {
        if (failure.of_kernel_edit)
            kernel_docks_->editor().show_failure(failure);
        if (!failure.of_kernel_edit || kernel_docks_->editor().visibleRegion().isEmpty())
            show_error(qt(failure.message));
    }
    kernel_docks_->poll();
    if (!shown_.run)
        return;
    if (!busy) {
        last_idle_ = Clock::now();
        // Controls that followed the run while commands were on their way would jump back under the user's hand.
        if (std::exchange(controls_stale_, false)) {
            toolbar_->show_run(*shown_.run);
            parameters_->show_run(*shown_.run);
            kernel_docks_->show_run(*shown_.run);
        }
    }
    diagnosis_->poll();
    timeline_->show_state(shown_, diagnosis_->cause_step(), !busy);
    status_->show_state(shown_, viewport_->frames_drawn(), seconds_since(last_idle_) > 0.3);
}

void MainWindow::show_snapshot(Snapshot snapshot) {
    viewport_->show_snapshot(snapshot);
    kernel_docks_->show_snapshot(snapshot);
    diagnosis_->show_snapshot(snapshot);
    save_reproducer_->setEnabled(snapshot.fault_step.has_value());
    snapshot.frame.reset();
    const Snapshot before = std::exchange(shown_, std::move(snapshot));
    if (shown_.run != before.run)
        show_run(*shown_.run, before.run.get());
    const auto identity = [](const Snapshot& s) {
        return s.fault ? std::optional(std::tuple(s.run->start, s.fault->step, s.fault->kind)) : std::nullopt;
    };
    if (identity(shown_) != identity(before))
        show_fault(shown_.fault);
    revert_button_->setVisible(shown_.run->edited);
    toolbar_->show_state(shown_.playing, shown_.fault.has_value());
    if (!shown_.playing || seconds_since(last_plotted_) > 0.1) {
        plots_->show_history(session_.history(),
                             shown_.playing && shown_.sample.step == shown_.last_step ? INT64_MAX : shown_.sample.step,
                             shown_.fault_step);
        last_plotted_ = Clock::now();
    }
}

void MainWindow::show_run(const RunInfo& run, const RunInfo* before) {
    controls_stale_ = true;
    if (before && before->start == run.start && before->build == run.build && before->warnings == run.warnings)
        return;
    const std::string title = run.scene.text("title");
    setWindowTitle(QString::fromStdString((title.empty() ? run.scene.name : title) + ", " +
                                          counted(static_cast<std::int64_t>(run.count), "particle") + " – Nanscope"));
    notice_->hide();
    if (!run.warnings.empty() && (!before || before->opening != run.opening || before->warnings != run.warnings))
        notice_->announce(theme::accent, tr("Note"), QString::fromStdString(join(run.warnings, "\n")));
}

void MainWindow::show_fault(const std::optional<Fault>& fault) {
    const Fault shown = fault.value_or(Fault());
    diagnosis_->show_fault(shown);
    continue_button_->setVisible(shown.kind == FaultKind::SpeedLimit);
    kernel_docks_->show_run(*shown_.run);
    if (shown.kernel)
        kernel_docks_->point_at(shown.kernel->where, qt(what_a_guard_found(shown)));
    else if (!shown_.fault_step)
        kernel_docks_->editor().clear_flags();
    if (fault)
        fault_banner_->announce(theme::danger,
                                tr("Stopped at step %1").arg(QString::fromStdString(with_commas(fault->step))),
                                QString::fromStdString(what_happened(*fault)));
    else
        fault_banner_->hide();
}

void MainWindow::show_error(const QString& message) {
    notice_->announce(theme::warning, tr("That did not work; the run is as it was"), message);
    controls_stale_ = true;
}

} // namespace nanscope
