#include "app/window/panels/parameter_panel.h"
#include "app/window/panels/plots_panel.h"
#include "app/window/shell/change_history.h"
#include "app/window/shell/device_check_dialog.h"
#include "app/window/shell/diagnosis_docks.h"
#include "app/window/shell/exports.h"
#include "app/window/shell/file_commands.h"
#include "app/window/shell/main_window.h"
#include "app/window/shell/preferences.h"
#include "app/window/shell/run_toolbar.h"
#include "app/window/shell/shortcut_sheet.h"
#include "app/window/viewport/viewport.h"
#include "app/window/widgets/source_editor.h"
#include "app/window/widgets/theme.h"

#include <QAction>
#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <string>

namespace nanscope {

namespace {

/// The name is for tests to find it by.
QAction* add_item(QMenu* menu, const char* name, const QString& label, const QKeySequence& keys,
                  const std::function<void()>& act) {
    QAction* action = menu->addAction(label, keys, menu, act);
    action->setObjectName(name);
    return action;
}

} // namespace

void MainWindow::build_file_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    add_item(menu, "new", tr("&New scene"), QKeySequence::New, [this] {
        if (files_->start_new_scene())
            open_scene_panels();
    });
    menu->addActions({toolbar_->gallery, toolbar_->open});
    add_item(menu, "open folder", tr("Open a &folder of frames…"), {}, [this] { files_->choose_folder(); });
    add_item(menu, "columns", tr("Name the file's &columns…"), {}, [this] { files_->choose_columns(); });
    add_item(menu, "run program", tr("Run a pro&gram…"), {}, [this] { files_->choose_program(); });
    QMenu* recent = menu->addMenu(tr("Open recen&t"));
    recent->setObjectName("recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { files_->fill_with_recent(*recent); });
    menu->addSeparator();
    add_item(menu, "save", tr("&Save the kernel or scene"), QKeySequence::Save, [this] { files_->save(); });
    add_item(menu, "save scene", tr("Save the scene &as…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
             [this] { files_->save_scene_as(); });
    add_item(menu, "save run", tr("Save the &run…"), {}, [this] { files_->save_run(false); });
    fault_actions_ << add_item(menu, "save reproducer", tr("Save a repro&ducer…"), {},
                               [this] { files_->save_run(true); });
    menu->addSeparator();
    menu->addActions({toolbar_->figure, toolbar_->record});
    fault_actions_ << add_item(menu, "record fault", tr("Record the &moments before the fault…"), {},
                               [this] { exports_->record_fault(); });
    add_item(menu, "export plots", tr("Export the &plots…"), {}, [this] { exports_->save_charts(plots_->charts()); });
    menu->addSeparator();
    add_item(menu, "quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::build_edit_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    QAction *undo = changes_->createUndoAction(this, tr("&Undo")),
            *redo = changes_->createRedoAction(this, tr("&Redo"));
    undo->setObjectName("undo");
    undo->setShortcut(QKeySequence::Undo);
    redo->setObjectName("redo");
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu->addActions({undo, redo});
    menu->addSeparator();
    add_item(menu, "copy", tr("&Copy the picture"), QKeySequence::Copy, [this] { exports_->copy_picture(); });
    add_item(menu, "edit scene", tr("Edit the &scene"), Qt::CTRL | Qt::Key_B, [this] { open_scene_panels(); });
    add_item(menu, "find", tr("&Find a particle, or text in an editor…"), QKeySequence::Find, [this] {
        for (QWidget* focused = QApplication::focusWidget(); focused; focused = focused->parentWidget())
            if (auto* editor = dynamic_cast<SourceEditor*>(focused))
                return editor->open_find_bar();
        diagnosis_->ask_for_id();
    });
    add_item(menu, "list", tr("List &all particles"), Qt::CTRL | Qt::Key_T, [this] { diagnosis_->open_table(); });
    menu->addSeparator();
    menu->addActions(toolbar_->tools->actions());
}

void MainWindow::build_run_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    menu->addActions({toolbar_->play, toolbar_->back, toolbar_->step, toolbar_->reset});
    add_item(menu, "revert", tr("Re&vert to the scene's parameters"), Qt::CTRL | Qt::SHIFT | Qt::Key_R,
             [this] { session_.revert(); });
    const auto scale_pace = [this](double factor) {
        const std::optional<double> pace = as_number(shown_.run->scene.find(keys::view::pace).value());
        // Slowing down starts from what the device achieves, which may be far less.
        const double from = factor < 1 && shown_.steps_per_second > 0
                                ? std::min(pace.value_or(HUGE_VAL), 1.1 * shown_.steps_per_second)
                                : pace.value_or(1e5);
        session_.set(
            {keys::view::pace, from * factor >= 1e5 ? Value(std::string("max")) : Value(std::ceil(from * factor))});
    };
    add_item(menu, "slower", tr("S&lower"), Qt::Key_BracketLeft, [=] { scale_pace(0.5); });
    add_item(menu, "faster", tr("&Faster"), Qt::Key_BracketRight, [=] { scale_pace(2); });
    menu->addSeparator();
    add_item(menu, "explain", tr("&Explain"), Qt::CTRL | Qt::Key_E, [this] { session_.explain(); });
    add_item(menu, "debug", tr("&Debug a particle…"), Qt::CTRL | Qt::Key_D, [this] { diagnosis_->open_debugger(); });
    add_item(menu, "open comparison", tr("&Compare…"), {}, [this] { diagnosis_->open_comparison(); });
}

void MainWindow::build_view_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    const Camera& camera = viewport_->picture().view.camera;
    add_item(menu, "fit", tr("&Fit to view"), Qt::Key_F,
             [this, &camera] { viewport_->look_from(camera.yaw, camera.pitch); });
    add_item(menu, "along x", tr("Look along &x"), Qt::Key_X, [this] { viewport_->look_from(90, 0); });
    add_item(menu, "along y", tr("Look along &y"), Qt::Key_Y, [this] { viewport_->look_from(0, 90); });
    add_item(menu, "along z", tr("Look along &z"), Qt::Key_Z, [this] { viewport_->look_from(0, 0); });
    add_item(menu, "projection", tr("&Orthographic or perspective"), Qt::Key_O, [this, &camera] {
        choose({keys::view::projection, std::string(camera.orthographic ? "perspective" : "orthographic")});
    });
    add_item(menu, "home", tr("Reset the &camera"), Qt::Key_Home, [this] { viewport_->reset_camera(); });
    menu->addAction(viewport_->follow);

    menu->addSeparator();

    for (int number = 0; ParameterPanel * panel : {parameters_, view_}) {
        QWidget* dock = panel->parentWidget();
        add_item(menu, "", tr("Go to %1").arg(dock->windowTitle()),
                 Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + number++), [dock, panel] {
                     dock->show();
                     dock->raise();
                     panel->focus_first_control();
                 });
    }
    add_item(menu, "", tr("Go to the box"), Qt::CTRL | Qt::Key_3, [this] { viewport_->setFocus(); });
    QMenu* panels = menu->addMenu(tr("&Panels"));
    for (const QDockWidget* dock : docks_)
        panels->addAction(dock->toggleViewAction());
    panels->addSeparator();
    add_item(panels, "usual docks", tr("The &usual arrangement"), {}, [this] { restoreState(usual_docks_); });
    QAction* light = add_item(menu, "light", tr("Light &theme"), {}, [] {
        theme::apply(!theme::is_light);
        preferences().setValue("window/light", theme::is_light);
    });
    light->setCheckable(true);
    light->setChecked(theme::is_light);
    add_item(menu, "present", tr("Present, or stop p&resenting"), Qt::Key_F5, [this] { toggle_presentation(); });
    add_item(menu, "full screen", tr("Full &screen"), Qt::Key_F11,
             [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
}

void MainWindow::build_help_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    add_item(menu, "shortcuts", tr("&Mouse and keys"), Qt::Key_F1, [this] { show_shortcuts(*menuBar()); });
    add_item(menu, "check device", tr("&Check this device…"), {},
             [this] { show_device_checks(this, shown_.run->device); });
    add_item(menu, "about", tr("&About Nanscope"), {}, [this] {
        QMessageBox::about(this, tr("About Nanscope"),
                           tr("Nanscope %1\n\nParticle simulations that stop at the first bad step.\nFree software "
                              "under the GNU General Public License, version 3.")
                               .arg(QApplication::applicationVersion()));
    });
}

} // namespace nanscope
