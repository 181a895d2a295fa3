#pragma once

#include "app/control/snapshot.h"

#include <QToolBar>

class QComboBox;

namespace nanscope {

/// The scene and device choosers, and the actions that drive a run. The window connects them.
class RunToolbar : public QToolBar {
    Q_OBJECT

public:
    explicit RunToolbar(QWidget* parent = nullptr);

    void show_run(const RunInfo& run);
    void show_state(bool playing, bool faulted);

    QAction* open;
    QAction* play;
    QAction* back;
    QAction* step;
    QAction* reset;
    QAction* screenshot;

signals:
    void scene_chosen(const QString& input);
    void device_chosen(int index);

private:
    QComboBox* scenes_;
    QComboBox* devices_;
    bool shows_pause_ = false;
};

} // namespace nanscope
