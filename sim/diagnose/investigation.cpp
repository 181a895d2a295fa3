#include "sim/diagnose/investigation.h"

#include "sim/diagnose/bad_operation.h"
#include "sim/diagnose/experiments.h"
#include "sim/diagnose/physics/step_lab.h"
#include "sim/diagnose/text/bound_uses.h"
#include "sim/diagnose/traced_replay.h"
#include "sim/diagnose/workload.h"
#include "sim/models/models.h"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace nanscope {

Case Case::of(Timeline& timeline, std::int64_t intended_steps) {
    // A breakpoint is no bug, so the run up to it is explained like a healthy one.
    const std::optional<Fault>& fault = timeline.engine().fault();
    return {timeline.engine().context(),
            timeline.recording(),
            timeline.step(),
            fault && fault->kind == FaultKind::Condition ? std::nullopt : fault,
            intended_steps,
            timeline.engine().coverage(),
            timeline.engine().scene().get(keys::watch::laws),
            timeline.engine().scene().get(keys::watch::dismissed)};
}

Investigation::Investigation(const Case& to_explain, const Progress& reporter)
    : given(to_explain), progress(reporter),
      scene(configuration_after(*given.recording.setup, given.recording.changes,
                                changes_until(given.recording.changes, given.step))
                .first),
      speeds_(given.recording.history.points(&Sample::max_speed)) {
    std::erase_if(speeds_,
                  [&](const PlotPoint& point) { return point.step > given.step || !std::isfinite(point.value); });
}

Investigation::~Investigation() = default;

Timeline& Investigation::run() {
    if (!run_)
        run_ = std::make_unique<Timeline>(given.context, given.recording);
    return *run_;
}

TracedReplay* Investigation::replay() {
    if (!replay_) {
        report("Building the kernels with probes");
        try {
            replay_ = std::make_unique<TracedReplay>(*this);
        } catch (const std::runtime_error& error) {
            replay_.emplace();
            explanation.notes.push_back("The kernels could not be traced: " + describe(error));
        }
    }
    return replay_->get();
}

Experiments& Investigation::experiments() {
    if (!experiments_)
        experiments_ = std::make_unique<Experiments>(*this);
    return *experiments_;
}

StepLab* Investigation::lab() {
    if (!lab_) {
        try {
            lab_ = std::make_unique<StepLab>(*this);
        } catch (const std::runtime_error& error) {
            lab_.emplace();
            explanation.notes.push_back("The step could not be taken from other states: " + describe(error));
        }
    }
    return lab_->get();
}

const Workload& Investigation::workload() {
    if (!workload_)
        workload_ = std::make_unique<Workload>(Workload::of(*this));
    return *workload_;
}

const std::vector<OddLine>& Investigation::odd_lines() {
    if (!odd_lines_)
        odd_lines_ = std::make_unique<std::vector<OddLine>>(
            has_kernels()
                ? odd_lines_in(as_read(final_source()).files, setup().box.dimensions(), uses_of_kernels(*this))
                : std::vector<OddLine>());
    return *odd_lines_;
}

const BadOperation* Investigation::bad_operation() {
    if (!bad_operation_)
        bad_operation_ = find_bad_operation(*this);
    return bad_operation_->get();
}

void Investigation::report(const std::string& stage) const {
    progress.check();
    progress.report(stage, fraction_done);
}

Setup Investigation::final_setup() const {
    Setup setup = *given.recording.setup;
    setup.scene = scene;
    setup.scene.erase(keys::watch::stop_when);
    setup.scene.erase("plots");
    if (has_kernels())
        setup.kernel = final_source();
    return setup;
}

const KernelSource& Investigation::final_source() const {
    const KernelSource* edited =
        configuration_after(setup(), given.recording.changes, changes_until(given.recording.changes, given.step))
            .second;
    return edited ? *edited : setup().kernel.value();
}

std::vector<std::int64_t> Investigation::ids_of(const std::vector<std::size_t>& indices) const {
    const std::vector<std::int64_t>& all = given.recording.setup->particles.ids;
    std::vector<std::int64_t> ids;
    for (const std::size_t index : indices)
        if (index < all.size() && ids.size() < Fault::most_offenders)
            ids.push_back(all[index]);
    return ids;
}

std::size_t Investigation::index_of(std::int64_t id) const {
    return index_of_id(given.recording.setup->particles.ids, id).value();
}

void Investigation::go_to(std::int64_t step) {
    // Where replays have diverged, every seek goes back to a checkpoint, and a scan would take quadratic time. The
    // given step is sought all the same, as only its checkpoint has it as it was.
    const bool scans_on =
        run().has_diverged() && step == run().step() + 1 && step != given.step && !run().engine().fault();
    if (!scans_on)
        run().seek(step, progress.is_cancelled);
    progress.check();
    // Kernels that do not repeat themselves get as near as they can.
    run().advance(step - run().step());
}

Particles Investigation::particles_at(std::int64_t step) {
    go_to(step);
    return run().engine().particles();
}

double Investigation::last_speed() const {
    const bool is_spoilt = given.fault && given.fault->kind == FaultKind::NonFinite;
    double speed = 0;
    for (const auto& [step, value] : speeds_)
        speed = step < given.step || !is_spoilt ? value : speed;
    return speed;
}

double Investigation::first_speed() const {
    double speed = 0;
    for (const auto& [step, value] : speeds_)
        speed = step == 0 || (step == 1 && given.step > 1 && speed == 0) ? value : speed;
    return speed;
}

double Investigation::resolved_speed() {
    Scene automatic = scene;
    automatic.erase(keys::watch::max_speed);
    return speed_limit(automatic, run().engine().matter());
}

bool Investigation::had_grown() const {
    return last_speed() > telling_speed_ratio * first_speed();
}

bool Investigation::ran_away() {
    return had_grown() && last_speed() > resolved_speed();
}

std::int64_t Investigation::start_of_growth(double calm_speed) {
    std::int64_t start = run().first_step() + 1;
    for (std::size_t i = 0; i < speeds_.size(); ++i)
        if (speeds_[i].value <= calm_speed)
            start = i + 1 < speeds_.size() ? speeds_[i + 1].step : given.step;
    return std::min(start, given.step);
}

std::size_t fastest_of(const Particles& particles) {
    const auto speed = [](const Vec3& v) { return std::isnan(v.x + v.y + v.z) ? HUGE_VAL : glm::length(v); };
    return static_cast<std::size_t>(std::ranges::max_element(particles.velocities, {}, speed) -
                                    particles.velocities.begin());
}

} // namespace nanscope
