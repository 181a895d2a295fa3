#include "app/window/shell/export_dialog.h"

#include "app/session/save_scene.h"
#include "app/window/widgets/size_chooser.h"
#include "app/window/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QGridLayout>
#include <QImage>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPixmap>
#include <QPushButton>
#include <QSpinBox>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace nanscope {

ExportDialog::ExportDialog(QWidget* parent, const QString& title, Viewport& viewport, Snapshot shown,
                           SampleHistory history)
    : QDialog(parent), viewport_(viewport), shown_(std::move(shown)), history_(std::move(history)), run_(shown_.run),
      preview_(new QLabel), size_(new SizeChooser(viewport.size())), form_(new QFormLayout),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Cancel)) {
    setWindowTitle(title);
    preview_->setFixedSize(560, 340);
    form_->setHorizontalSpacing(12);
    preview_->setAlignment(Qt::AlignCenter);
    auto* layout = new QGridLayout(this);
    layout->setHorizontalSpacing(16);
    layout->addWidget(preview_, 0, 0);
    layout->addLayout(form_, 0, 1);
    layout->addWidget(buttons_, 1, 0, 1, 2);

    auto* background = new QComboBox;
    background->setObjectName("background");
    for (const std::string& choice : run_->scene.parameter(keys::view::background).choices)
        background->addItem(qt(choice));
    background->setCurrentText(qt(run_->scene.get(keys::view::background)));
    background->setToolTip(qt(run_->scene.parameter(keys::view::background).help));
    form_->addRow(tr("Size"), size_);
    form_->addRow(tr("Background"), background);
    for (const std::string key : {keys::view::legend, keys::view::step_label, keys::view::scale_bar, keys::view::axes})
        add_flag(key, qt(run_->scene.parameter(key).label));
    add_flag(keys::record::plots, tr("Plots beside the particles"));
    auto* label = new QLineEdit(qt(run_->scene.get(keys::view::label)));
    label->setObjectName("view.label entry");
    form_->addRow(tr("Heading"), label);
    connect(label, &QLineEdit::textEdited, this,
            [this](const QString& text) { choose(keys::view::label, text.toStdString()); });

    connect(background, &QComboBox::currentTextChanged, this,
            [this](const QString& text) { choose(keys::view::background, text.toStdString()); });
    connect(size_, &SizeChooser::changed, this, &ExportDialog::changed);
    connect(this, &ExportDialog::changed, this, &ExportDialog::show_preview, Qt::QueuedConnection);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void ExportDialog::add_flag(const std::string& key, const QString& label) {
    auto* box = new QCheckBox(label);
    box->setObjectName(qt(key));
    box->setToolTip(qt(run_->scene.parameter(key).help));
    box->setChecked(run_->scene.flag(key));
    connect(box, &QCheckBox::toggled, this, [this, key](bool on) { choose(key, on); });
    form_->addRow("", box);
}

void ExportDialog::add_number(const std::string& key, const QString& label, const QString& unit) {
    const Parameter& parameter = run_->scene.parameter(key);
    auto* box = new QSpinBox;
    box->setObjectName(qt(key));
    box->setToolTip(qt(parameter.help));
    box->setSuffix(' ' + unit);
    box->setRange(static_cast<int>(parameter.range.lowest), static_cast<int>(parameter.range.highest));
    box->setValue(static_cast<int>(run_->scene.number(key)));
    connect(box, &QSpinBox::valueChanged, this, [this, key](int number) { choose(key, std::int64_t{number}); });
    form_->addRow(label, box);
}

QPushButton* ExportDialog::add_button(const QString& label, bool is_default) {
    QPushButton* button = buttons_->addButton(label, QDialogButtonBox::AcceptRole);
    button->setObjectName(label);
    button->setDefault(is_default);
    return button;
}

void ExportDialog::choose(const std::string& key, const Value& value) {
    chosen_[key] = value;
    emit changed();
}

QSize ExportDialog::chosen_size() const {
    return size_->chosen();
}

std::vector<Setting> ExportDialog::settings() const {
    std::vector<Setting> all = viewport_.camera_settings();
    for (const auto& [key, value] : chosen_)
        all.push_back({key, value});
    return all;
}

Scene ExportDialog::scene() const {
    return scene_to_save(*run_, settings());
}

QImage ExportDialog::draw(QSize size) const {
    const Picture& shown = viewport_.picture();
    const Scene now = scene();
    Picture picture = shown;
    picture.style(run_->setup, now);
    picture.aim(now, run_->box);
    // These may differ from the scene's, under a ramp or after a comparison.
    picture.view.camera.roll = shown.view.camera.roll;
    picture.view.obstacle = shown.view.obstacle;
    picture.view.obstacles = shown.view.obstacles;
    picture.view.coloring = shown.view.coloring;
    picture.plots = margin_charts({now, history_, run_->known_forces, run_->abilities, 0, shown_.sample.step,
                                   shown_.fault ? shown_.fault_step : std::nullopt},
                                  shown_.distributions);
    return viewport_.capture(picture, size);
}

void ExportDialog::show_preview() {
    // At this size the text has the share of the picture that it has at any larger one.
    const QSize size = chosen_size()
                           .scaled(QSize(1000, 600).boundedTo(chosen_size()), Qt::KeepAspectRatioByExpanding)
                           .boundedTo(chosen_size());
    try {
        const QImage picture =
            draw(size).scaled(preview_->size() * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
        QPixmap shown(picture.size());
        shown.fill(Qt::white);
        QPainter painter(&shown);
        painter.fillRect(shown.rect(), QBrush(Qt::lightGray, Qt::DiagCrossPattern));
        painter.drawImage(0, 0, picture);
        painter.end();
        shown.setDevicePixelRatio(devicePixelRatio());
        preview_->setPixmap(shown);
    } catch (const std::exception& error) {
        preview_->setText(qt(describe(error)));
    }
}

} // namespace nanscope
