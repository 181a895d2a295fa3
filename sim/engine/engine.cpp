#include "sim/engine/engine.h"

#include "sim/base/batch_sizer.h"
#include "sim/base/clock.h"
#include "sim/engine/admission.h"
#include "sim/engine/array_watch.h"
#include "sim/engine/dragging.h"
#include "sim/engine/expressions/quantities.h"
#include "sim/engine/fields.h"
#include "sim/engine/observers/distribution_meter.h"
#include "sim/engine/observers/frame_maker.h"
#include "sim/engine/scene_checks.h"
#include "sim/engine/steppers/model_stepper.h"
#include "sim/engine/steppers/recorded_stepper.h"
#include "sim/engine/steppers/user_link.h"
#include "sim/engine/steppers/user_stepper.h"
#include "sim/engine/watch.h"
#include "sim/engine/watch_notes.h"
#include "sim/models/models.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

namespace nanscope {
namespace {

constexpr double longest_launch_seconds = 0.5;

/// A kernel's declared types rule: doubles are watched as doubles.
Precision state_precision(const Scene& scene, const UserKernels* kernels) {
    return kernels && kernels->plan().holds_double_state() ? Precision::Double : scene.precision();
}

} // namespace

/// What an Engine keeps on the device.
struct Engine::OnDevice {
    OnDevice(std::shared_ptr<Context> context, Setup& setup, const Matter& matter, const StepClock& clock)
        : queue(std::move(context)),
          unlinked(setup.kernel && !setup.program
                       ? std::make_unique<UserKernels>(queue, setup, UserKernels::facts_of(setup))
                       : nullptr),
          state(queue, setup, state_precision(setup.scene, unlinked.get())), watch(state), dragging(state),
          frames(state, watch), quantities({state, setup, matter, [this] { return kernels(); }}, watch, clock,
                                           abilities_of(setup).can_be_varied) {
        if (unlinked)
            link = std::make_unique<UserLink>(state, watch, std::move(unlinked), setup.scene);
        if (setup.program) {
            auto own = std::make_unique<RecordedStepper>(state, watch, setup);
            recorded = own.get();
            stepper = std::move(own);
        } else if (uses_builtin_integrator(setup.scene) && abilities_of(setup).replays) {
            stepper = ModelStepper::make(state, watch, link, setup, matter);
        } else {
            stepper = std::make_unique<UserStepper>(watch, link);
        }
    }

    /// Null without a user's kernels.
    const KernelHost* kernels() const { return link ? link.get() : recorded; }

    Queue queue;
    std::unique_ptr<UserKernels> unlinked; ///< only until the state exists, whose precision they decide
    State state;
    Watch watch;
    std::unique_ptr<UserLink> link;
    std::unique_ptr<Stepper> stepper;
    const KernelHost* recorded = nullptr;
    ColumnWatch columns;
    Dragging dragging;
    FrameMaker frames;
    Quantities quantities;
    BatchSizer short_batches{longest_launch_seconds};
};

Engine::Engine(std::shared_ptr<Context> context, Setup setup)
    : context_(std::move(context)), setup_(std::move(setup)), matter_(Matter::of(setup_)),
      units_(Units::of(setup_.scene)) {
    check_masses(setup_);
    check_scene(scene(), matter_, ids());
    on_device_ = std::make_unique<OnDevice>(context_, setup_, matter_, clock_);
    ramps_.adopt(scene());
    for (const auto& [setting, where] : ramps_.ramps().extremes())
        if (!can_change(setting.key))
            throw InputError(fmt::format("a ramp cannot move {}, which is no part of this run", setting.key), where);
    Particles& particles = setup_.particles;
    total_mass_ = std::accumulate(particles.masses.begin(), particles.masses.end(), 0.0);
    particles = {.ids = std::move(particles.ids),
                 .species = std::move(particles.species),
                 .species_names = std::move(particles.species_names),
                 .charges = std::move(particles.charges)};
    sample_.step = setup_.program ? setup_.program->first_step : 0;
    take_up_scene();
    const std::optional<KernelStop> stop = on_device_->link ? on_device_->link->start() : std::nullopt;
    State& state = on_device_->state;
    on_device_->queue.copy(state.position, state.origin, state.origin.bytes());
    measure_current_step();
    if (stop && non_finite_parameter(scene()).empty())
        stop_for(*stop, 0);
    on_device_->frames.adopt(scene(), setup_.particles, step());
}

Engine::~Engine() = default;

const Device& Engine::device() const {
    return context_->device();
}

Precision Engine::precision() const {
    return on_device_->state.precision();
}

const KernelInfo* Engine::kernel_info() const {
    return on_device_->kernels() ? &on_device_->kernels()->info() : nullptr;
}

std::vector<Printout> Engine::take_printouts() {
    return on_device_->kernels() ? on_device_->kernels()->take_printouts() : std::vector<Printout>();
}

KnownForces Engine::known_forces() const {
    return nanscope::known_forces(setup_, kernel_info());
}

Texts Engine::variable_names() const {
    return on_device_->quantities.names();
}

Texts Engine::warnings() const {
    Texts all = setup_.warnings;
    std::ranges::copy(model_warnings(ramped_scene(), matter_), std::back_inserter(all));
    const KernelHost* kernels = on_device_->kernels();
    std::ranges::copy(kernels ? kernels->warnings() : Texts(), std::back_inserter(all));
    std::ranges::copy(on_device_->stepper->warnings(), std::back_inserter(all));
    std::ranges::copy(on_device_->columns.warnings(), std::back_inserter(all));
    std::ranges::copy(unknown_ignore_warnings(setup_, kernels), std::back_inserter(all));
    return all;
}

WatchCoverage Engine::coverage() const {
    return watch_coverage_of(setup_, on_device_->state, on_device_->kernels());
}

void Engine::follow_ramps() {
    ramps_.follow(scene(), clock_, step(), kernel_info());
    if (ramps_.moved_scene() && on_device_->link)
        on_device_->link->kernels().adopt(ramped_scene());
}

void Engine::take_up_scene() {
    // Ramps follow the clock and may set its time step, and a checkpoint has only the clock that results.
    follow_ramps();
    if (const double dt = ramped_scene().get(keys::dt); dt != clock_.dt) {
        clock_.set_time_step(step(), dt);
        follow_ramps();
    }
    const Scene& now = ramped_scene();
    speed_limit_ = speed_limit(now, matter_);
    degrees_of_freedom_ = std::max(1.0, degrees_of_freedom(now, box(), count(), matter_.pinned));
    motion_ = BoxMotion(now, box());
    fault_.reset();
    on_device_->state.update_world(now, motion_.gravity(), speed_limit_);
    on_device_->dragging.adopt(now, matter_, ids(), clock_.dt, speed_limit_);
    on_device_->quantities.adopt(now);
}

void Engine::measure_current_step() {
    take_up_scene();
    take_in_current_step(on_device_->stepper->adopt(ramped_scene(), clock_, sample_));
}

/// Tests the state as it is, forces included. The watch lacks the virials, so the sample stays.
void Engine::watch_again() {
    Sample before = sample_;
    if (on_device_->link)
        on_device_->link->queue_measurement();
    on_device_->watch.queue_step(0);
    take_in_current_step(on_device_->watch.collect(1));
    before.non_finite = sample_.non_finite;
    before.readings = sample_.readings;
    sample_ = before;
    sample_.speed_limit = speed_limit_;
}

void Engine::take_in_current_step(const BatchReport& report) {
    std::vector<Sample> samples;
    take_in(report, step(), samples);
    on_device_->watch.show_observers(0, step());
    // A simulation leaves its file's columns behind at the first step.
    if ((!abilities().replays || step() == 0) && (!fault_ || fault_->kind != FaultKind::NonFinite))
        if (const std::optional<KernelStop> nans = on_device_->columns.test(setup_.columns, ignored_by_watch(scene())))
            stop_for(*nans, step());
    if (const std::string key = non_finite_parameter(scene()); !key.empty()) {
        if (!fault_ || fault_->kind != FaultKind::NonFinite)
            fault_ = Fault{.kind = FaultKind::NonFinite, .step = step()};
        fault_->parameter = key;
    }
}

void Engine::take_in(const BatchReport& report, std::int64_t first_step, std::vector<Sample>& samples) {
    const bool is_a_batch = first_step > step();
    std::int64_t number = first_step;
    for (const StepStatistics& measured : report.steps) {
        const double squeezed = number > step() ? motion_.squeezed_after(sample_.squeezed) : sample_.squeezed;
        sample_ = {
            .step = number,
            .time = clock_.time_at(number),
            .speed_limit = speed_limit_,
            .rms_speed = total_mass_ > 0 ? std::sqrt(2 * measured.kinetic_energy / total_mass_) : measured.max_speed,
            .max_speed = measured.max_speed,
            .kinetic_energy = measured.kinetic_energy,
            .potential_energy = measured.potential_energy,
            .total_energy = measured.kinetic_energy + measured.potential_energy + measured.rotational_energy,
            .temperature = 2 * measured.kinetic_energy / (degrees_of_freedom_ * units_.boltzmann),
            .pressure = units_.pressure * (2 * measured.kinetic_energy + measured.virial) /
                        (box().dimensions() * box().volume() * (1 - squeezed)),
            .virial = measured.virial,
            .rotational_energy = measured.rotational_energy,
            .momentum_x = measured.momentum.x / units_.mass,
            .momentum_y = measured.momentum.y / units_.mass,
            .momentum_z = measured.momentum.z / units_.mass,
            .mean_square_displacement = measured.squared_displacement / std::max(1.0, static_cast<double>(count())),
            .squeezed = squeezed};
        samples.push_back(sample_);
        ++number;
    }
    if (on_device_->link)
        on_device_->link->collect_infinities();
    const std::optional<KernelStop> condition = read_quantities(
        std::span(samples).last(report.steps.size()), is_a_batch && !on_device_->quantities.goes_step_by_step());
    if (report.kernel_stop) {
        stop_for(*report.kernel_stop, report.kernel_stop->is_undone ? number : step());
        if (!report.kernel_stop->is_undone)
            samples.back() = sample_;
        return;
    }
    if (report.has_fault()) {
        take_in_fault(report);
        samples.back() = sample_;
    } else if (condition) {
        stop_for(*condition, step());
    }
}

/// The last of the samples is the present one. Unless the steps were observed, it is the only one.
std::optional<KernelStop> Engine::read_quantities(std::span<Sample> samples, bool were_observed) {
    Quantities& quantities = on_device_->quantities;
    if (!quantities.measures() || samples.empty())
        return std::nullopt;
    if (!were_observed) {
        on_device_->stepper->catch_up();
        quantities.measure(step());
    }
    std::optional<KernelStop> condition = quantities.collect(samples);
    sample_.readings = samples.back().readings;
    return condition;
}

void Engine::take_in_fault(const BatchReport& report) {
    Watch& watch = on_device_->watch;
    const auto* counted = std::ranges::find_if(report.fault_counts, [](std::uint32_t count) { return count > 0; });
    const auto kind = static_cast<FaultKind>(counted - report.fault_counts.begin());
    fault_ = Fault{.kind = kind,
                   .step = step(),
                   .count = *counted,
                   .offenders = watch.mark_offenders(kind, ids()),
                   .speed_limit = speed_limit_};
    if (kind != FaultKind::NonFinite)
        return;
    // The device's count does not tell particles from a user's other buffers. The particles come first.
    if (on_device_->link && (fault_->count = watch.marked_count()) == 0)
        stop_for(on_device_->link->find_nans().value(), step());
    sample_.non_finite = static_cast<double>(fault_->count);
}

void Engine::stop_for(const KernelStop& stop, std::int64_t step) {
    fault_ = stop.fault;
    fault_->step = step;
    fault_->speed_limit = speed_limit_;
    fault_->offenders = on_device_->watch.mark_offenders(stop.indices, ids());
    if (fault_->kind == FaultKind::NonFinite)
        sample_.non_finite = static_cast<double>(fault_->count);
}

std::vector<Sample> Engine::advance(std::int64_t steps) {
    const Ramps& ramps = ramps_.ramps();
    Dragging& dragging = on_device_->dragging;
    std::vector<Sample> samples;
    while (std::ssize(samples) < steps && !fault_) {
        // Some steppers make one launch of a whole batch, which a watchdog must not find too long.
        const std::int64_t longest = device().has_watchdog ? on_device_->short_batches.steps() : INT64_MAX;
        const Clock::time_point start = Clock::now();
        const auto most = std::min<std::int64_t>(
            {dragging.acts() || on_device_->quantities.goes_step_by_step() ? 1 : steps - std::ssize(samples),
             Watch::longest_batch, longest, ramps.steps_until_stair(clock_, step())});
        const std::vector<Setting> before = ramps.settings_at(clock_, step());
        on_device_->quantities.begin_batch(step() + 1);
        const BatchReport report = on_device_->stepper->run(clock_, sample_, static_cast<cl_uint>(most));
        take_in(report, step() + 1, samples);
        // A run that can run dry may keep its caller waiting for each further step.
        if (abilities().can_run_dry && std::ssize(report.steps) < most)
            break;
        if (most == longest || seconds_since(start) > longest_launch_seconds)
            on_device_->short_batches.learn(most, seconds_since(start));
        if (!fault_ && dragging.acts()) {
            dragging.queue();
            if (on_device_->link)
                on_device_->link->queue_edited_state();
        }
        if (!fault_ && ramps.settings_at(clock_, step()) != before) {
            measure_current_step();
            samples.back() = sample_;
        }
    }
    return samples;
}

void Engine::show_frame(const Setup& frame, std::int64_t number, const std::vector<std::size_t>& lost) {
    if (number != step() + 1)
        on_device_->frames.forget_trails();
    on_device_->state.show(frame);
    setup_.box = frame.box;
    setup_.columns = frame.columns;
    on_device_->quantities.inputs().forget_columns();
    total_mass_ = std::accumulate(frame.particles.masses.begin(), frame.particles.masses.end(), 0.0);
    const Setup::Trajectory& trajectory = frame.trajectory.value();
    clock_ = {number, trajectory.time.value_or(static_cast<double>(trajectory.step.value_or(number))), clock_.dt};
    sample_.step = number;
    measure_current_step();
    if (!fault_ && !lost.empty())
        stop_for({{.kind = FaultKind::Escaped, .count = std::ssize(lost), .are_lost = true}, lost}, number);
}

void Engine::show_recorded_step(std::int64_t step) {
    on_device_->frames.forget_trails();
    sample_.step = step;
    measure_current_step();
}

std::optional<Array> Engine::read_field(const std::string& name, std::size_t most_bytes) const {
    if (!name.empty())
        on_device_->stepper->catch_up();
    return field_sources().read(name, most_bytes);
}

std::optional<Array> Engine::read_buffer(const std::string& name, std::size_t most_bytes) const {
    on_device_->stepper->catch_up();
    return field_sources().read_buffer(name, most_bytes);
}

bool Engine::can_change(const std::string& key) const {
    if (!abilities().can_be_steered && !(setup_.feed && key.starts_with(argument_prefix)))
        return key.starts_with("watch.") || scene().parameter(key).effect == Effect::ViewOnly;
    if (const Effect effect = scene().parameter(key).effect; !key.starts_with(argument_prefix)) {
        // A model is compiled in, or not, at the start.
        const Section& section = scene().schema().section_of(key);
        if (scene().parameter(key).is_compiled && !scene().find(key))
            return false;
        return effect != Effect::Restart && (!section.optional || scene().has_table(section.key));
    }
    return kernel_info() && std::ranges::any_of(kernel_info()->free_scalars, [&](const FreeScalar& scalar) {
               return key == scalar.key || key.starts_with(scalar.key + '.');
           });
}

void Engine::change(const Setting& setting) {
    if (!can_change(setting.key))
        throw InputError(fmt::format("{} cannot change during a run", setting.key));
    Scene changed = scene();
    make_change(changed, setting);
    check_scene(changed, matter_, ids());
    Quantities& quantities = on_device_->quantities;
    if (scene().parameter(setting.key).check)
        Quantities::check(changed, quantities.inputs().variables());
    if (scene().parameter(setting.key).effect == Effect::ViewOnly) {
        setup_.scene = std::move(changed);
        follow_ramps();
        quantities.adopt(ramped_scene());
        if (setting.key.starts_with("plots.")) {
            sample_.readings.clear();
            read_quantities({&sample_, 1}, false);
        }
        return on_device_->frames.adopt(scene(), setup_.particles, step());
    }
    if (const std::string key = non_finite_parameter(changed); !key.empty() && !fault_)
        throw InputError(fmt::format("{} must be finite", key));
    check_admissible(device(), changed, box(), count(), {});
    if (on_device_->link)
        on_device_->link->adopt(changed);
    setup_.scene = std::move(changed);
    ramps_.adopt(scene());

    // A bad state stays as it was found, unless the user lifts the limit that it broke.
    const double limit = speed_limit(scene(), matter_);
    const bool limit_lifted =
        fault_ && fault_->kind == FaultKind::SpeedLimit && limit != speed_limit_ && !(sample_.max_speed > limit);
    const bool may_be_ignored = fault_ && !fault_->buffer.empty() && setting.key == keys::watch::ignore;
    const bool is_other_condition =
        fault_ && fault_->kind == FaultKind::Condition && setting.key == keys::watch::stop_when;
    if (fault_ && !limit_lifted && !may_be_ignored && !is_other_condition && fault_->step <= step())
        return;
    // Forces that depend on motion would come out a little differently, and a limit must not change the run.
    if (setting.key.starts_with("watch.") && uses_builtin_integrator(scene())) {
        take_up_scene();
        watch_again();
    } else {
        measure_current_step();
    }
}

bool Engine::build_kernel(const Scene& scene, const KernelSource& source) {
    OnDevice& device = *on_device_;
    Setup edited = setup_;
    edited.scene = scene;
    edited.kernel = source;
    auto kernels = std::make_unique<UserKernels>(device.queue, edited, device.link->kernels().facts());
    if (state_precision(scene, kernels.get()) != precision())
        return false;
    auto link = std::make_unique<UserLink>(device.state, device.watch, std::move(kernels), scene);
    Quantities::check(edited.scene, variables_of(device.state, link.get(), edited));
    link->take_over(*device.link);
    device.link = std::move(link);
    setup_ = std::move(edited);
    device.quantities.forget_builds();
    device.quantities.adopt(this->scene());
    return true;
}

bool Engine::swap_kernel(const KernelSource& source) {
    if (!build_kernel(scene(), source))
        return false;
    if (!fault_ || fault_->step > step())
        measure_current_step();
    return true;
}

Checkpoint Engine::checkpoint() const {
    const State& state = this->state();
    Checkpoint copy{.sample = sample_, .clock = clock_, .fault = fault_};
    for (const auto& [name, buffer] : state.stored_fields())
        copy.arrays.push_back(state.by_index(name, *buffer));
    if (fault_)
        copy.arrays.push_back(state.by_index("previous", state.previous));
    on_device_->stepper->save(copy);
    if (on_device_->link)
        on_device_->link->save(copy);
    // Other queues may read it.
    on_device_->queue.finish();
    return copy;
}

void Engine::configure(const Scene& scene, const KernelSource* kernel) {
    if (kernel && kernel->text != setup_.kernel.value().text)
        build_kernel(scene, *kernel);
    if (on_device_->link)
        on_device_->link->adopt(scene);
    setup_.scene = scene;
    ramps_.adopt(scene);
}

StoredState Engine::store() const {
    return download(on_device_->queue, checkpoint());
}

void Engine::load(const StoredState& state) {
    put_back(upload(on_device_->queue, state, checkpoint()), true);
}

void Engine::put_back(const Checkpoint& checkpoint, bool edited) {
    OnDevice& device = *on_device_;
    device.watch.release(); // a batch that failed may have left the latch down
    sample_ = checkpoint.sample;
    clock_ = checkpoint.clock;
    take_up_scene();
    device.stepper->restore(checkpoint, ramped_scene());
    device.state.restore(checkpoint);
    if (device.link)
        device.link->restore(checkpoint, edited);

    device.frames.forget_trails();
    // That finds the fault again, if there was one.
    watch_again();
    if (checkpoint.fault && (checkpoint.fault->kernel || checkpoint.fault->launch)) {
        KernelStop stop{*checkpoint.fault};
        for (const Offender& offender : stop.fault.offenders)
            stop.indices.push_back(index_of_id(ids(), offender.id).value());
        stop_for(stop, stop.fault.step);
    }
}

void Engine::add_observer(StepObserver& observer) {
    on_device_->watch.observers.push_back(&observer);
    observer.queue(state(), on_device_->watch.latch, 0, step());
}

void Engine::remove_observer(StepObserver& observer) {
    std::erase(on_device_->watch.observers, &observer);
}

const State& Engine::state() const {
    on_device_->stepper->catch_up();
    return on_device_->state;
}

Tracer* Engine::tracer() const {
    return on_device_->kernels() ? on_device_->kernels()->tracer() : on_device_->stepper->own_tracer();
}

std::function<Particles()> Engine::particles_for_later() const {
    return [fixed = setup_.particles, fill = state().set_aside()]() mutable {
        fill(fixed);
        return std::move(fixed);
    };
}

FieldSources Engine::field_sources() const {
    return {on_device_->state, on_device_->kernels(), setup_.columns, [this] { return particles(); }};
}

FrameFacts Engine::write_frame(const Buffer& frame) {
    on_device_->stepper->catch_up();
    const auto [colors, shown] = on_device_->quantities.look(sample_);
    return on_device_->frames.write(
        frame, scene(), sample_,
        {colors, shown, fault_ && !fault_->offenders.empty() ? &on_device_->watch.marks() : nullptr});
}

Distribution Engine::speeds(double top) const {
    return measure_speeds(state(), scene(), matter_, sample_, top);
}

Distribution Engine::pair_distribution(double most_tests) const {
    return measure_pairs(state(), setup_, matter_, sample_, most_tests);
}

std::uint64_t Engine::host_traffic() const {
    return on_device_->queue.host_traffic();
}

} // namespace nanscope
