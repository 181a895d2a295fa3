#include "app/window/parameter_panel.h"

#include "app/window/parameter_slider.h"
#include "app/window/theme.h"
#include "sim/core/setup.h"
#include "sim/core/text.h"
#include "sim/user/names.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

#include <algorithm>
#include <utility>

namespace nanscope {
namespace {

QString heading_for(const Scene& scene, const std::string& key) {
    const std::vector<std::string_view> parts = split(key, ".");
    for (const Section& section : scene.schema().sections())
        if (section.key == (parts.size() > 1 ? parts[0] : "")) {
            const bool numbered = section.key == "particles" && scene.group_count() > 1;
            return QString::fromStdString(section.title + (numbered ? ", group " + std::string(parts[1]) : ""));
        }
    return {};
}

bool has_effect(const RunInfo& run, const std::string& key) {
    if (key == "box.restitution")
        return run.box.has(Boundary::Wall) && uses_builtin_integrator(run.scene);
    if (key == "gravity" && !uses_builtin_integrator(run.scene))
        return std::ranges::count(run.kernel.value().bindings, meaning_of(Supply::Gravity), &BindingRow::gets) > 0;
    return true;
}

/// Nothing is known of a free scalar but its first value.
SliderRange range_around(double value, bool whole_numbers) {
    const double size = std::isnormal(value) ? std::abs(value) : 1;
    if (whole_numbers)
        return {value < 0 ? -4 * size : 0, std::max(10.0, 4 * size)};
    return value > 0 ? SliderRange{size / 30, size * 30, true} : SliderRange{-3 * size, 3 * size};
}

QLabel* heading_label(const QString& text, bool first) {
    auto* label = new QLabel(text.toUpper());
    label->setIndent(0);
    label->setStyleSheet(QString("color: %1; font-size: 11px; font-weight: bold; padding-top: %2px")
                             .arg(theme::faint_text.name())
                             .arg(first ? 0 : 8));
    return label;
}

QString tooltip_for(const std::string& key, const Parameter& parameter) {
    std::string text = parameter.help + "\nKey: " + key;
    if (!parameter.unit.empty())
        text += "    Unit: " + parameter.unit;
    if (parameter.kind == Kind::Number && !parameter.choices.empty())
        text += "\nYou can also type: " + join(parameter.choices, ", ");
    if (parameter.effect == Effect::Restart)
        text += "\nChanging this restarts the run.";
    return "<p style='white-space: pre-wrap'>" + QString::fromStdString(text).toHtmlEscaped() + "</p>";
}

} // namespace

ParameterPanel::ParameterPanel(QWidget* parent) : QScrollArea(parent) {
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(280);
}

void ParameterPanel::show_run(const RunInfo& run) {
    Texts scalars;
    for (const FreeScalar& scalar : run.kernel ? run.kernel->free_scalars : std::vector<FreeScalar>())
        scalars.push_back(scalar.key);
    if (std::exchange(free_scalars_, scalars) != scalars || run.opening != opening_)
        rebuild(run);
    for (const Control& control : controls_)
        if (const std::optional<Value> value = run.scene.find(control.key))
            control.show(*value);
}

void ParameterPanel::rebuild(const RunInfo& run) {
    opening_ = run.opening;
    controls_.clear();
    auto* page = new QWidget;
    auto* form = new QFormLayout(page);
    form->setVerticalSpacing(4);
    QString heading;
    for (const auto& [key, value] : run.scene.resolved()) {
        const Parameter& parameter = run.scene.parameter(key);
        if (key == "kernel.file" && !free_scalars_.empty()) {
            form->addRow(heading_label(heading = tr("Kernel"), false));
            for (const FreeScalar& scalar : run.kernel.value().free_scalars)
                add_free_scalar(*form, run.scene, scalar);
        }
        if (parameter.label.empty() || !has_effect(run, key))
            continue;
        if (const QString now = heading_for(run.scene, key); now != heading) {
            form->addRow(heading_label(now, heading.isEmpty()));
            heading = now;
        }
        const QString label = QString::fromStdString(parameter.label);
        if (parameter.kind != Kind::Vector)
            add_control(*form, parameter, key, label);
        else
            for (int axis = 0; axis < 3; ++axis)
                add_control(*form, parameter, key + '.' + std::to_string(axis), label + ' ' + "xyz"[axis]);
    }
    // An entry that loses the focus as its page goes must not set anything in the new scene.
    if (widget())
        for (ParameterSlider* slider : widget()->findChildren<ParameterSlider*>())
            slider->blockSignals(true);
    setWidget(page);
}

void ParameterPanel::add_free_scalar(QFormLayout& form, const Scene& scene, const FreeScalar& scalar) {
    const Value value = scene.find(scalar.key).value();
    const Numbers numbers = numbers_in(value);
    for (std::size_t lane = 0; lane < numbers.size(); ++lane) {
        const std::string key = as_number(value) ? scalar.key : scalar.key + '.' + std::to_string(lane);
        const Parameter parameter{.kind = scalar.whole_numbers ? Kind::Integer : Kind::Number,
                                  .effect = Effect::Live,
                                  .slider = range_around(numbers[lane], scalar.whole_numbers),
                                  .help = "An argument of your kernels."};
        add_control(form, parameter, key, QString::fromStdString(key.substr(argument_prefix.size())));
    }
}

void ParameterPanel::add_control(QFormLayout& form, const Parameter& parameter, const std::string& key,
                                 const QString& label) {
    QWidget* control = nullptr;
    if (parameter.slider) {
        auto* slider = new ParameterSlider(key, parameter, *parameter.slider, parameter.kind == Kind::Integer);
        connect(slider, &ParameterSlider::chosen, this, [this, key](const Value& value) { emit chosen({key, value}); });
        controls_.push_back({key, [slider](const Value& value) { slider->show_value(value); }});
        control = slider;
    } else {
        auto* list = new QComboBox;
        for (const std::string& choice : parameter.choices)
            list->addItem(QString::fromStdString(choice));
        connect(list, &QComboBox::textActivated, this, [this, key](const QString& text) {
            emit chosen({key, text.toStdString()});
        });
        controls_.push_back({key, [list](const Value& value) {
                                 list->setCurrentText(QString::fromStdString(std::get<std::string>(value)));
                             }});
        control = list;
    }
    auto* name = new QLabel(label);
    name->setTextFormat(Qt::PlainText);
    control->setObjectName(QString::fromStdString(key));
    control->setAccessibleName(label);
    control->setToolTip(tooltip_for(key, parameter));
    name->setToolTip(control->toolTip());
    form.addRow(name, control);
}

} // namespace nanscope
