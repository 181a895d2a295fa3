#include "app/window/shell/fault_banner.h"

#include "app/export/qt_text.h"
#include "app/window/panels/session_feed.h"
#include "sim/records/step_label.h"

#include <QFileInfo>
#include <QPushButton>

namespace nanscope {

FaultBanner::FaultBanner(SessionFeed& feed) : Banner("fault") {
    QPushButton* remedy = add_button("banner remedy", tr("This was run, and held"));
    QPushButton* go_on = add_button(tr("Continue"));
    QPushButton* revert = add_button(tr("Revert"), tr("Back to step 0, with the scene's own parameters"));
    QPushButton* ignore = add_button(tr("Ignore it"), tr("Add this buffer to watch.ignore and play on"));
    connect(add_button(tr("Video…"), tr("Record the moments before the fault")), &QPushButton::clicked, this,
            &FaultBanner::video_requested);
    connect(add_button(tr("Reset"), tr("Back to step 0, with the parameters as they are now")), &QPushButton::clicked,
            this, [&feed] { feed.session().reset(); });
    theme::tint(remedy, theme::calm, "font-weight: bold");
    remedy->hide();

    connect(remedy, &QPushButton::clicked, this, [&feed] {
        if (const Cause* cause = feed.cause(); cause && cause->remedy) {
            feed.session().apply(*cause->remedy);
            emit feed.scene_edited();
        }
    });
    connect(go_on, &QPushButton::clicked, this, [this, &feed] {
        if (feed.shown().fault.value_or(Fault()).kind != FaultKind::Condition)
            return feed.session().continue_past_limit();
        emit chosen({keys::watch::stop_when, std::string()});
        feed.session().play();
    });
    connect(revert, &QPushButton::clicked, this, [&feed] { feed.session().revert(); });
    connect(ignore, &QPushButton::clicked, this, [this, &feed] {
        Texts ignored = ignored_by_watch(feed.shown().run->scene);
        ignored.push_back(feed.shown().fault.value_or(Fault()).part);
        emit chosen({keys::watch::ignore, ignored});
        feed.session().play();
    });

    connect(&feed, &SessionFeed::run_changed, this, [revert](const RunInfo& run) { revert->setVisible(run.edited); });
    connect(&feed, &SessionFeed::explanation_changed, this, [&feed, remedy] {
        const Cause* cause = feed.cause();
        remedy->setVisible(cause && cause->remedy);
        if (cause && cause->remedy)
            remedy->setText(qt(cause->remedy->label));
        // In a narrow banner the other buttons give way first.
        remedy->setMinimumWidth(remedy->sizeHint().width());
    });
    connect(&feed, &SessionFeed::fault_changed, this, [this, &feed, go_on, ignore](const std::optional<Fault>& fault) {
        if (!fault)
            return hide();
        const bool is_own = fault->kind == FaultKind::Condition;
        go_on->setVisible(is_own || fault->kind == FaultKind::SpeedLimit);
        go_on->setToolTip(is_own ? tr("Clear the condition and play on") : tr("Turn the speed limit off and play on"));
        ignore->setVisible(!is_own && !fault->part.empty());
        const Setup& setup = *feed.shown().run->setup;
        const QString file = setup.trajectory ? QFileInfo(qt(setup.trajectory->file)).fileName() : QString();
        announce(is_own ? theme::calm : theme::danger,
                 tr("Stopped at %1").arg(qt(StepLabel::of(setup, fault->step).text())) +
                     (file.isEmpty() ? file : tr(", in %1").arg(file)),
                 qt(what_happened(*fault)));
    });
}

} // namespace nanscope
