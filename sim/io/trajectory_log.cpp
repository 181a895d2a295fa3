#include "sim/io/trajectory_log.h"

#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/io/group_source.h"
#include "sim/scene/plots.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace nanscope {

TrajectoryLog::TrajectoryLog(const Scene& scene, const ParticleFormat& format) {
    if (scene.find(keys::group::thermo.of(0)) == Value(Texts()))
        return;
    std::error_code ignored;
    const std::filesystem::path named = group_files(scene, 0)[0];
    const std::string folder = std::filesystem::is_directory(named, ignored) ? named : named.parent_path();
    for (const std::string& name : format.logs)
        if (path_.empty() && std::filesystem::is_regular_file(path_from(folder, name), ignored))
            path_ = path_from(folder, name);
    try {
        if (!path_.empty())
            log_.emplace(path_);
    } catch (const InputError& error) {
        // Nobody has asked for the log, so it must not keep the trajectory from being read.
        failure_ = describe(error) + "; this log is not plotted";
    }
}

Texts TrajectoryLog::offer_plots(Scene& scene) const {
    const std::string key = keys::group::thermo.of(0);
    const Texts known = log_ ? log_->columns() : Texts();
    Texts notes;
    for (const std::string& name : logged_plots(scene))
        if (std::ranges::count(known, name) == 0)
            notes.push_back(fmt::format("{} has {}, which no log beside the trajectory gives", key, in_quotes(name)));
    if (!failure_.empty())
        notes.push_back(failure_);
    if (log_ && known.empty())
        notes.push_back(path_ + ": it has no thermo output with a column Step, so nothing of it is plotted");
    if (!log_ || known.empty())
        return notes;
    scene.set_unless_given(key, known, {path_});
    Texts shown = logged_plots(scene);
    notes.push_back(fmt::format("{}: it is taken for this trajectory's log, and these columns can be plotted: {}",
                                path_, join(shown, ", ")));
    if (log_->restarts())
        notes.push_back(path_ + ": its steps go back somewhere, and of two rows for one step the later is taken");
    constexpr std::size_t most_shown = 3;
    shown.resize(std::min(shown.size(), most_shown));
    if (!scene.has(keys::view::plot))
        scene.set_unless_given(keys::view::plots, shown, {path_});
    return notes;
}

void TrajectoryLog::annotate(Setup& frame) {
    Setup::Trajectory& trajectory = frame.trajectory.value();
    if (!log_ || !trajectory.step)
        return;
    if (frame.scene.get(keys::follow))
        log_->read_on();
    const Texts wanted = logged_plots(frame.scene);
    trajectory.logged = log_->at(*trajectory.step);
    std::erase_if(trajectory.logged,
                  [&](const Reading& reading) { return std::ranges::count(wanted, reading.definition) == 0; });
}

} // namespace nanscope
