#include "app/window/run_toolbar.h"

#include "app/window/theme.h"
#include "sim/io/input.h"
#include "sim/models/models.h"

#include <QComboBox>
#include <QFileInfo>
#include <QLabel>

namespace nanscope {

RunToolbar::RunToolbar(QWidget* parent) : QToolBar(tr("Run"), parent), scenes_(new QComboBox), devices_(new QComboBox) {
    setMovable(false);
    toggleViewAction()->setVisible(false);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({18, 18});
    setStyleSheet("QToolBar { spacing: 4px; padding: 3px 6px; border: none }");
    const auto add = [this](const char* name, theme::Glyph glyph, const QString& label, const QKeySequence& keys,
                            const QString& tip) {
        QAction* action = addAction(theme::icon(glyph), label);
        action->setObjectName(name);
        action->setShortcut(keys);
        action->setToolTip(QString("%1 (%2)").arg(tip, keys.toString(QKeySequence::NativeText)));
        return action;
    };

    scenes_->setObjectName("scenes");
    scenes_->setAccessibleName(tr("Scene"));
    scenes_->setMinimumContentsLength(18);
    for (const std::string& name : builtin_scene_names()) {
        const Scene scene = load_scene(scene_schema(), name);
        scenes_->addItem(QString::fromStdString(scene.text("title")), QString::fromStdString(name));
        scenes_->setItemData(scenes_->count() - 1, QString::fromStdString(scene.text("description")), Qt::ToolTipRole);
    }
    addWidget(scenes_);
    open = add("open", theme::Glyph::Open, tr("&Open…"), QKeySequence::Open, tr("Open a file"));
    addSeparator();
    play = add("play", theme::Glyph::Play, tr("Play"), Qt::Key_Space, tr("Play or pause"));
    widgetForAction(play)->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 44);
    back = add("step back", theme::Glyph::Back, tr("&Back"), Qt::Key_Comma, tr("Go back one step"));
    step = add("single step", theme::Glyph::Step, tr("&Step"), Qt::Key_Period, tr("Take one step"));
    reset = add("reset", theme::Glyph::Reset, tr("&Reset"), Qt::CTRL | Qt::Key_R,
                tr("Back to step 0, keeping the sliders"));
    addSeparator();
    screenshot = add("screenshot", theme::Glyph::Camera, tr("&Screenshot…"), Qt::Key_F12, tr("Save the view as PNG"));

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    addWidget(gap);
    addWidget(new QLabel(tr("Device ")));
    devices_->setObjectName("devices");
    devices_->setAccessibleName(tr("Device"));
    devices_->setToolTip(tr("Choosing another device restarts the run"));
    devices_->setMaximumWidth(300);
    for (const Device& device : all_devices())
        devices_->addItem(QString::fromStdString(device.name));
    addWidget(devices_);

    connect(scenes_, &QComboBox::activated, this,
            [this](int row) { emit scene_chosen(scenes_->itemData(row).toString()); });
    connect(devices_, &QComboBox::activated, this, &RunToolbar::device_chosen);
}

void RunToolbar::show_run(const RunInfo& run) {
    const QString input = QString::fromStdString(run.scene.name);
    if (scenes_->findData(input) < 0)
        scenes_->addItem(QFileInfo(input).fileName(), input);
    scenes_->setCurrentIndex(scenes_->findData(input));
    devices_->setCurrentIndex(run.device.context->device().index);
}

void RunToolbar::show_state(bool playing, bool faulted) {
    if (std::exchange(shows_pause_, playing) != playing) {
        play->setText(playing ? tr("Pause") : tr("Play"));
        play->setIcon(theme::icon(playing ? theme::Glyph::Pause : theme::Glyph::Play));
    }
    play->setEnabled(!faulted);
    step->setEnabled(!faulted);
}

} // namespace nanscope
