#pragma once

#include "app/control/inspection.h"

#include <QWidget>

class QLineEdit;
class QTableView;

namespace nanscope {

class Plot;

/// One particle: its fields and their bits, its neighbours, and its recent past.
class InspectorPanel : public QWidget {
    Q_OBJECT

public:
    explicit InspectorPanel(QWidget* parent = nullptr);

    void show_inspection(const Inspection* inspection);

signals:
    void chosen(std::optional<std::int64_t> id);

private:
    QLineEdit* id_;
    QTableView* fields_;
    QTableView* neighbours_;
    Plot* speed_;
    Plot* energy_;
};

} // namespace nanscope
