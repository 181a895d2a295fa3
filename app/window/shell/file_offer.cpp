#include "app/window/shell/file_offer.h"

#include "app/session/bare_particles.h"
#include "app/window/panels/session_feed.h"
#include "app/window/shell/columns_dialog.h"
#include "app/window/shell/file_commands.h"
#include "app/window/widgets/widgets.h"
#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"

#include <QFileInfo>
#include <QPushButton>

#include <optional>

namespace nanscope {

FileOffer::FileOffer(SessionFeed& feed, FileCommands& files)
    : Banner("file_offer"), series_(add_button(tr("Open the series"))), columns_(add_button(tr("Name the columns…"))) {
    connect(add_button(tr("No, thanks")), &QPushButton::clicked, this, &QWidget::hide);
    connect(series_, &QPushButton::clicked, this, [this, &files] { files.open_series(pattern_); });
    connect(columns_, &QPushButton::clicked, this, [&files] { files.choose_columns(); });
    connect(&feed, &SessionFeed::run_changed, this, [this](const RunInfo& run, const RunInfo* before) {
        if (!before || before->opening != run.opening)
            look_at(run);
    });
}

void FileOffer::look_at(const RunInfo& run) {
    hide();
    const std::string input = particle_input(run);
    if (input.empty())
        return;
    pattern_ = series_pattern_of(input);
    const std::size_t members = is_series(input) || pattern_ == input ? 0 : files_matching(pattern_).size();
    const std::optional<ColumnPreview> preview =
        run.scene.has(keys::group::columns.of(0)) ? std::nullopt : preview_of_input(input);
    const QString guess = preview && preview->are_guessed
                              ? tr("The columns are guessed to be %1").arg(qt(join(preview->names, ", ")))
                              : QString();
    series_->setVisible(members > 1);
    columns_->setVisible(!guess.isEmpty());
    if (members > 1)
        announce(theme::accent,
                 tr("This is one of %1 named %2")
                     .arg(qt(counted(static_cast<std::int64_t>(members), "file")), QFileInfo(qt(pattern_)).fileName()),
                 guess);
    else if (!guess.isEmpty())
        announce(theme::accent, guess);
}

} // namespace nanscope
