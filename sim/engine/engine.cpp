#include "sim/engine/engine.h"

#include "sim/engine/admission.h"
#include "sim/engine/user_link.h"
#include "sim/engine/user_stepper.h"
#include "sim/engine/verlet_stepper.h"
#include "sim/models/models.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nanscope {
namespace {

void check_masses(const Setup& setup) {
    const Particles& particles = setup.particles;
    if (const auto zero = std::ranges::find(particles.masses, 0.0);
        zero != particles.masses.end() && uses_builtin_integrator(setup.scene))
        throw InputError(fmt::format("particle {} has a mass of 0, but the integrator needs a mass above 0",
                                     particles.ids[static_cast<std::size_t>(zero - particles.masses.begin())]),
                         setup.scene.origin(setup.scene.group_count() == 1 ? "particles.0.mass" : "particles"));
}

/// A kernel's declared types rule: doubles are watched as doubles.
Precision state_precision(const Scene& scene, const UserKernels* kernels) {
    return kernels && kernels->plan().holds_double_state() ? Precision::Double : scene.precision();
}

} // namespace

struct Engine::OnDevice {
    OnDevice(std::shared_ptr<Context> context, Setup& setup)
        : queue(std::move(context)),
          unlinked(setup.kernel ? std::make_unique<UserKernels>(queue, setup, UserKernels::facts_of(setup)) : nullptr),
          state(queue, setup, state_precision(setup.scene, unlinked.get())), watch(state) {
        if (unlinked)
            link = std::make_unique<UserLink>(state, watch, std::move(unlinked), uses_builtin_integrator(setup.scene));
        if (uses_builtin_integrator(setup.scene))
            stepper = std::make_unique<VerletStepper>(state, watch, link, setup);
        else
            stepper = std::make_unique<UserStepper>(watch, link);
    }

    Queue queue;
    std::unique_ptr<UserKernels> unlinked; ///< only until the state exists, whose precision they decide
    State state;
    Watch watch;
    std::unique_ptr<UserLink> link;
    std::unique_ptr<Stepper> stepper;
};

Engine::Engine(std::shared_ptr<Context> context, Setup setup) : context_(std::move(context)), setup_(std::move(setup)) {
    check_masses(setup_);
    on_device_ = std::make_unique<OnDevice>(context_, setup_);
    Particles& particles = setup_.particles;
    total_mass_ = std::accumulate(particles.masses.begin(), particles.masses.end(), 0.0);
    particles = {.ids = std::move(particles.ids),
                 .species = std::move(particles.species),
                 .species_names = std::move(particles.species_names)};

    const std::optional<KernelStop> stop = on_device_->link ? on_device_->link->start() : std::nullopt;
    measure_current_step();
    if (stop && non_finite_parameter(scene()).empty())
        stop_for(*stop, 0);
}

Engine::~Engine() = default;

const Device& Engine::device() const {
    return context_->device();
}

Precision Engine::precision() const {
    return on_device_->state.precision();
}

const KernelInfo* Engine::kernel_info() const {
    return on_device_->link ? &on_device_->link->kernels().plan().info : nullptr;
}

Texts Engine::warnings() const {
    Texts all = setup_.warnings;
    if (const KernelInfo* info = kernel_info())
        all.insert(all.end(), info->warnings.begin(), info->warnings.end());
    return all;
}

void Engine::take_up_scene() {
    if (const double dt = scene().number("dt"); dt != clock_.dt)
        clock_ = {.step = step(), .time = clock_.time_at(step()), .dt = dt};
    speed_limit_ = speed_limit(scene(), box());
    degrees_of_freedom_ = std::max(1.0, degrees_of_freedom(scene(), box(), count()));
    fault_.reset();
    on_device_->state.update_world(scene());
}

void Engine::measure_current_step() {
    take_up_scene();
    take_in_current_step(on_device_->stepper->adopt(scene()));
}

void Engine::take_in_current_step(const BatchReport& report) {
    std::vector<Sample> samples;
    take_in(report, step(), samples);
    on_device_->watch.show_observers(0, step());
    if (const std::string key = non_finite_parameter(scene()); !key.empty()) {
        if (!fault_ || fault_->kind != FaultKind::NonFinite)
            fault_ = Fault{.kind = FaultKind::NonFinite, .step = step()};
        fault_->parameter = key;
    }
}

void Engine::take_in(const BatchReport& report, std::int64_t first_step, std::vector<Sample>& samples) {
    std::int64_t number = first_step;
    for (const StepStatistics& measured : report.steps) {
        sample_ = {.step = number,
                   .time = clock_.time_at(number),
                   .speed_limit = speed_limit_,
                   .rms_speed =
                       total_mass_ > 0 ? std::sqrt(2 * measured.kinetic_energy / total_mass_) : measured.max_speed,
                   .max_speed = measured.max_speed,
                   .kinetic_energy = measured.kinetic_energy,
                   .potential_energy = measured.potential_energy,
                   .total_energy = measured.kinetic_energy + measured.potential_energy,
                   .temperature = 2 * measured.kinetic_energy / degrees_of_freedom_,
                   .pressure = (2 * measured.kinetic_energy + measured.virial) / (3 * box().volume()),
                   .virial = measured.virial};
        samples.push_back(sample_);
        ++number;
    }
    if (report.kernel_stop)
        return stop_for(*report.kernel_stop, number);
    if (!report.has_fault())
        return;

    samples.back().non_finite = sample_.non_finite =
        report.fault_counts[static_cast<std::size_t>(FaultKind::NonFinite)];
    const auto* counted = std::ranges::find_if(report.fault_counts, [](std::uint32_t count) { return count > 0; });
    const auto kind = static_cast<FaultKind>(counted - report.fault_counts.begin());
    fault_ = Fault{.kind = kind,
                   .step = step(),
                   .count = *counted,
                   .offenders = on_device_->watch.mark_offenders(kind, setup_.particles.ids),
                   .speed_limit = speed_limit_};
    if (on_device_->link && kind == FaultKind::NonFinite)
        on_device_->link->find_bad_elements(*fault_);
}

void Engine::stop_for(const KernelStop& stop, std::int64_t step) {
    fault_ = stop.fault;
    fault_->step = step;
    fault_->offenders = on_device_->watch.mark_offenders(stop.indices, setup_.particles.ids);
}

std::vector<Sample> Engine::advance(std::int64_t steps) {
    std::vector<Sample> samples;
    while (std::ssize(samples) < steps && !fault_) {
        const auto most = std::min<std::int64_t>(steps - std::ssize(samples), on_device_->watch.capacity());
        take_in(on_device_->stepper->run(clock_, step() + 1, static_cast<cl_uint>(most)), step() + 1, samples);
    }
    return samples;
}

bool Engine::can_change(const std::string& key) const {
    if (!key.starts_with(argument_prefix))
        return scene().parameter(key).effect != Effect::Restart;
    return kernel_info() && std::ranges::any_of(kernel_info()->free_scalars, [&](const FreeScalar& scalar) {
               return key == scalar.key || key.starts_with(scalar.key + '.');
           });
}

void Engine::change(const Setting& setting) {
    if (!can_change(setting.key))
        throw InputError(fmt::format("{} cannot change during a run", setting.key));
    Scene changed = scene();
    changed.set(setting.key, setting.value);
    if (scene().parameter(setting.key).effect == Effect::ViewOnly) {
        setup_.scene = std::move(changed);
        return;
    }
    if (const std::string key = non_finite_parameter(changed); !key.empty() && !fault_)
        throw InputError(fmt::format("{} must be finite", key));
    check_admissible(device(), changed, box(), count(), {});
    if (on_device_->link)
        on_device_->link->kernels().adopt(changed);
    setup_.scene = std::move(changed);

    // A bad state stays as it was found, unless the user lifts the limit that it broke.
    const double limit = speed_limit(scene(), box());
    const bool limit_lifted =
        fault_ && fault_->kind == FaultKind::SpeedLimit && limit != speed_limit_ && !(sample_.max_speed > limit);
    if (!fault_ || limit_lifted || fault_->step > step())
        measure_current_step();
}

bool Engine::build_kernel(const Scene& scene, const KernelSource& source) {
    OnDevice& device = *on_device_;
    Setup edited = setup_;
    edited.scene = scene;
    edited.kernel = source;
    auto kernels = std::make_unique<UserKernels>(device.queue, edited, device.link->kernels().facts());
    if (state_precision(scene, kernels.get()) != precision())
        return false;
    auto link =
        std::make_unique<UserLink>(device.state, device.watch, std::move(kernels), uses_builtin_integrator(scene));
    link->take_over(*device.link);
    device.link = std::move(link);
    setup_ = std::move(edited);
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
    const State& state = on_device_->state;
    Checkpoint copy{.sample = sample_,
                    .clock = clock_,
                    .arrays = {state.by_index("position", state.position), state.by_index("velocity", state.velocity),
                               state.by_index("force", state.force)},
                    .fault = fault_};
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
        on_device_->link->kernels().adopt(scene);
    setup_.scene = scene;
}

StoredState Engine::store() const {
    return download(on_device_->queue, checkpoint());
}

void Engine::load(const StoredState& state) {
    put_back(upload(on_device_->queue, state, checkpoint()), true);
}

void Engine::put_back(const Checkpoint& checkpoint, bool edited) {
    OnDevice& device = *on_device_;
    State& state = device.state;
    sample_ = checkpoint.sample;
    clock_ = checkpoint.clock;
    take_up_scene();
    device.stepper->restore(checkpoint, scene());
    const DeviceArray* position = checkpoint.find("position");
    const DeviceArray* previous = checkpoint.find("previous");
    state.from_index_order(position->buffer, state.position);
    state.from_index_order((previous ? previous : position)->buffer, state.previous);
    state.from_index_order(checkpoint.find("velocity")->buffer, state.velocity);
    state.from_index_order(checkpoint.find("force")->buffer, state.force);
    if (device.link)
        device.link->restore(checkpoint, edited);

    // The watch finds the fault again, if there was one. It lacks the virials, so the sample is the stored one.
    device.watch.queue_step(0);
    take_in_current_step(device.watch.collect(1));
    sample_ = checkpoint.sample;
    if (checkpoint.fault && checkpoint.fault->kernel) {
        KernelStop stop{*checkpoint.fault};
        for (const Offender& offender : stop.fault.offenders)
            stop.indices.push_back(
                static_cast<std::size_t>(std::ranges::lower_bound(ids(), offender.id) - ids().begin()));
        stop_for(stop, stop.fault.step);
    }
}

void Engine::add_observer(StepObserver& observer) {
    on_device_->watch.observers.push_back(&observer);
    observer.queue(on_device_->state, on_device_->watch.latch, 0, step());
}

void Engine::remove_observer(StepObserver& observer) {
    std::erase(on_device_->watch.observers, &observer);
}

const State& Engine::state() const {
    return on_device_->state;
}

Tracer* Engine::tracer() const {
    return on_device_->link ? on_device_->link->kernels().tracer() : on_device_->stepper->tracer();
}

Particles Engine::particles() const {
    Particles particles = setup_.particles;
    on_device_->state.download(particles);
    return particles;
}

std::optional<Array> Engine::read_buffer(const std::string& name, std::size_t most_bytes) const {
    return on_device_->link ? on_device_->link->kernels().read(name, most_bytes) : std::nullopt;
}

void Engine::write_frame(const Buffer& frame) {
    on_device_->watch.queue_frame(frame, fault_ && !fault_->offenders.empty());
    on_device_->queue.finish();
}

std::uint64_t Engine::host_traffic() const {
    return on_device_->queue.host_traffic();
}

} // namespace nanscope
