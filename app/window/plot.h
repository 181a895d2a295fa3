#pragma once

#include "sim/core/sample_history.h"

#include <QColor>
#include <QWidget>

#include <optional>

class QCPGraph;
class QCPItemStraightLine;
class QCustomPlot;
class QLabel;

namespace nanscope {

/// An empty plot in the window's style.
QCustomPlot* make_styled_plot();

/// Some fields of a run's samples against the step. A NaN or Inf is marked by a cross at the top.
class Plot : public QWidget {
public:
    enum class Scale { Linear, Logarithmic, Count };

    struct Curve {
        QString name;
        double Sample::*field;
        QColor color;
        bool dashed = false; ///< a limit: where it is infinite there is nothing to mark
    };

    Plot(std::vector<Curve> curves, Scale scale, QWidget* parent = nullptr);

    void show_history(const SampleHistory& history, std::int64_t from_step, std::optional<std::int64_t> fault_step);

    /// Draws these points for the curves, in their order, in place of a history's.
    void show_points(const std::vector<std::vector<PlotPoint>>& all, std::int64_t from_step, std::int64_t to_step,
                     std::optional<std::int64_t> fault_step = {});
    /// Marks the step that the run stands at, where that is not its last; the legend then gives the values there.
    void set_cursor(std::optional<std::int64_t> step) { cursor_ = step; }
    /// The step that is marked as the fault.
    std::optional<std::int64_t> marked_step() const;

private:
    void fit_values(double lowest, double highest);

    std::vector<Curve> curves_;
    Scale scale_;
    QLabel* legend_;
    QCustomPlot* plot_;
    QCPGraph* non_finite_;
    QCPItemStraightLine* fault_line_;
    QCPItemStraightLine* cursor_line_;
    std::optional<std::int64_t> cursor_;
};

} // namespace nanscope
