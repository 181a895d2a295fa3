#include "app/window/parameter_panel.h"

#include "app/window/parameter_slider.h"
#include "app/window/theme.h"
#include "sim/core/text.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>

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
    if (run.opening != opening_)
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
        if (parameter.label.empty() || (key == "box.restitution" && !run.box.has(Boundary::Wall)))
            continue;
        if (const QString now = heading_for(run.scene, key); now != heading) {
            form->addRow(heading_label(now, heading.isEmpty()));
            heading = now;
        }
        const QString label = QString::fromStdString(parameter.label);
        if (parameter.kind != Kind::Vector)
            add_control(*form, run.scene, key, label);
        else
            for (int axis = 0; axis < 3; ++axis)
                add_control(*form, run.scene, key + '.' + std::to_string(axis), label + ' ' + "xyz"[axis]);
    }
    // An entry that loses the focus as its page goes must not set anything in the new scene.
    if (widget())
        for (ParameterSlider* slider : widget()->findChildren<ParameterSlider*>())
            slider->blockSignals(true);
    setWidget(page);
}

void ParameterPanel::add_control(QFormLayout& form, const Scene& scene, const std::string& key, const QString& label) {
    const Parameter& parameter = scene.parameter(key);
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
