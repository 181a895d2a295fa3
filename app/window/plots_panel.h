#pragma once

#include "app/window/plot.h"

class QComboBox;

namespace nanscope {

/// The live plots, side by side.
class PlotsPanel : public QWidget {
    Q_OBJECT

public:
    explicit PlotsPanel(QWidget* parent = nullptr);

    void show_history(SampleHistory history, std::int64_t current_step, std::optional<std::int64_t> fault_step);
    const std::vector<Plot*>& plots() const { return plots_; }
    QSize sizeHint() const override { return {800, 175}; }

private:
    void redraw();

    std::vector<Plot*> plots_;
    QComboBox* span_;
    SampleHistory history_;
    std::optional<std::int64_t> fault_step_;
};

} // namespace nanscope
