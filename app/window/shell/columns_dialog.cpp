#include "app/window/shell/columns_dialog.h"

#include "app/window/widgets/widgets.h"
#include "sim/base/text.h"
#include "sim/formats/column_role.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"
#include "sim/io/input.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTableWidget>
#include <QVBoxLayout>

#include <algorithm>
#include <set>
#include <vector>

namespace nanscope {

namespace {

class ColumnsDialog : public QDialog {
public:
    ColumnsDialog(QWidget* parent, const std::string& path, const ColumnPreview& preview)
        : QDialog(parent), buttons_(new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel)) {
        setWindowTitle(tr("The columns of %1").arg(QFileInfo(qt(path)).fileName()));
        verdict_->setObjectName("columns verdict");
        verdict_->setTextInteractionFlags(Qt::TextSelectableByMouse);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(
            make_hint(tr("Choose what each column of %1 holds, or type a name of your own. A column with such a "
                         "name is watched for NaN, and can be coloured by and plotted.")
                          .arg(QFileInfo(qt(path)).fileName())));
        layout->addWidget(make_rows(preview), 1);
        layout->addWidget(verdict_);
        layout->addWidget(buttons_);
        connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
        resize(std::clamp(column_width * static_cast<int>(choices_.size()) + 40, 520, 1100), 440);
        check();
    }

    Texts names() const {
        Texts all;
        for (const QComboBox* choice : choices_) {
            const QString name = choice->currentText().remove(',').trimmed();
            all.push_back(name.isEmpty() || name == left_out() ? std::string(skipped_column) : name.toStdString());
        }
        return all;
    }

private:
    static constexpr int column_width = 118;
    static QString left_out() { return tr("(leave out)"); }

    QComboBox* make_choice(std::size_t column, const std::string& name) {
        auto* choice = new QComboBox;
        choice->setObjectName(QString("column %1").arg(column + 1));
        choice->setEditable(true);
        choice->setInsertPolicy(QComboBox::NoInsert);
        choice->setCompleter(nullptr);
        choice->setMaxVisibleItems(20);
        choice->addItems({left_out(), "x", "y", "z", "vx", "vy", "vz", "fx", "fy", "fz", "id", "species", "mass",
                          "radius", "diameter", "charge", "frame", "step", "time"});
        // A unit would keep the name from being known.
        choice->setCurrentText(name == skipped_column ? left_out() : qt(name).section('(', 0, 0).trimmed());
        connect(choice, &QComboBox::currentTextChanged, this, &ColumnsDialog::check);
        return choices_.emplace_back(choice);
    }

    QTableWidget* make_rows(const ColumnPreview& preview) {
        const std::size_t width = preview.rows.empty() ? preview.names.size() : preview.rows[0].size();
        auto* table = new QTableWidget(static_cast<int>(preview.rows.size()) + 1, static_cast<int>(width));
        table->setEditTriggers(QAbstractItemView::NoEditTriggers);
        table->setSelectionMode(QAbstractItemView::NoSelection);
        table->verticalHeader()->hide();
        table->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
        table->setRowHeight(0, fontMetrics().height() + 16);
        table->horizontalHeader()->setMinimumSectionSize(column_width);
        table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
        for (std::size_t column = 0; column < width; ++column) {
            const std::string name =
                preview.names.empty() ? ColumnRole::unnamed(column).name : preview.names.at(column);
            table->setCellWidget(0, static_cast<int>(column), make_choice(column, name));
            for (int row = 1; const Texts& cells : preview.rows) {
                auto* item = new QTableWidgetItem(qt(cells[column]));
                item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
                table->setItem(row++, static_cast<int>(column), item);
            }
        }
        return table;
    }

    QString complaint() const {
        std::set<std::string> seen;
        for (const std::string& name : names())
            if (name != skipped_column && !seen.insert(name).second)
                return tr("Two columns are called %1.").arg(qt(name));
        try {
            roles_of_given_columns(names(), "");
        } catch (const InputError&) {
            return tr("Say which columns are x and y.");
        }
        return {};
    }

    void check() {
        const QString wrong = complaint();
        verdict_->setText(wrong.isEmpty() ? tr("In a command, this is --columns %1").arg(qt(join(names(), ",")))
                                          : wrong);
        buttons_->button(QDialogButtonBox::Open)->setEnabled(wrong.isEmpty());
    }

    std::vector<QComboBox*> choices_;
    QLabel* verdict_ = make_hint();
    QDialogButtonBox* buttons_;
};

} // namespace

std::optional<std::string> ask_for_columns(QWidget* parent, const std::string& path, const ColumnPreview& preview) {
    ColumnsDialog dialog(parent, path, preview);
    return dialog.exec() == QDialog::Accepted ? std::optional(join(dialog.names(), ",")) : std::nullopt;
}

std::optional<ColumnPreview> preview_of_input(const std::string& input) {
    try {
        if (builtin_scene_file(input + ".toml") || names_scene_or_run(input) || names_kernels(input))
            return std::nullopt;
        const std::string path = is_series(input) ? FileSeries({input}).members()[0] : input;
        // What is read from a pipe is gone.
        return QFileInfo(qt(path)).isFile() ? preview_columns(path) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

std::optional<std::string> ask_for_unknown_columns(QWidget* parent, const std::string& input) {
    const std::optional<ColumnPreview> preview = preview_of_input(input);
    if (!preview || !preview->names.empty())
        return "";
    const std::optional<std::string> columns = ask_for_columns(parent, input, *preview);
    return columns ? std::optional(keys::group::columns.of(0).name + '=' + *columns) : std::nullopt;
}

} // namespace nanscope
