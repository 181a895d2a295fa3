#pragma once

#include "app/control/rate_meter.h"
#include "app/control/session.h"

#include <QMainWindow>

class QPushButton;

namespace nanscope {

class Banner;
class KernelDocks;
class DiagnosisDocks;
class TimelineBar;
class ParameterPanel;
class PlotsPanel;
class RunToolbar;
class ShareGroup;
class StatusBar;
class Viewport;

/// Lays out the panels, and carries commands to the session and its snapshots back.
class MainWindow : public QMainWindow {
public:
    MainWindow(ShareGroup& share_group, Session& session);

    /// What the window shows now, less the frame.
    const Snapshot& shown() const { return shown_; }
    Viewport& viewport() const { return *viewport_; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void build_centre();
    void build_menus();
    void connect_controls();

    void open(const QString& input);
    void save_as(const QString& title, const QString& suggestion, const QString& filter,
                 const std::function<void(const std::string&)>& write);
    void save_scene_as();

    void poll();
    void show_snapshot(Snapshot snapshot);
    void show_run(const RunInfo& run, const RunInfo* before);
    void show_fault(const std::optional<Fault>& fault);
    void show_error(const QString& message);
    /// Runs an action of the GUI thread, showing its failure as the session's are shown.
    void attempt(const std::function<void()>& action);

    ShareGroup& share_group_;
    Session& session_;
    Snapshot shown_;
    Clock::time_point last_idle_ = Clock::now();
    Clock::time_point last_plotted_;
    bool controls_stale_ = false;

    RunToolbar* toolbar_;
    Viewport* viewport_;
    Banner* fault_banner_;
    Banner* notice_;
    QPushButton* continue_button_ = nullptr;
    QPushButton* revert_button_ = nullptr;
    ParameterPanel* parameters_;
    PlotsPanel* plots_;
    TimelineBar* timeline_;
    DiagnosisDocks* diagnosis_ = nullptr;
    QAction* save_reproducer_ = nullptr;
    KernelDocks* kernel_docks_ = nullptr;
    StatusBar* status_;
};

} // namespace nanscope
