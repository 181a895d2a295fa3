#pragma once

#include "app/control/snapshot.h"

#include <QScrollArea>

#include <functional>

class QFormLayout;

namespace nanscope {

/// A control for every labelled parameter of the run, made from the declarations.
class ParameterPanel : public QScrollArea {
    Q_OBJECT

public:
    explicit ParameterPanel(QWidget* parent = nullptr);

    void show_run(const RunInfo& run);
    QSize sizeHint() const override { return {330, 400}; }

signals:
    void chosen(const nanscope::Setting& setting);

private:
    struct Control {
        std::string key;
        std::function<void(const Value&)> show;
    };

    void rebuild(const RunInfo& run);
    void add_free_scalar(QFormLayout& form, const Scene& scene, const FreeScalar& scalar);
    void add_control(QFormLayout& form, const Parameter& parameter, const std::string& key, const QString& label);

    std::vector<Control> controls_;
    Texts free_scalars_;
    int opening_ = -1;
};

} // namespace nanscope
