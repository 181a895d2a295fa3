#include "sim/engine/engine.h"

#include "sim/engine/admission.h"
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
    if (const auto zero = std::ranges::find(particles.masses, 0.0); zero != particles.masses.end())
        throw InputError(fmt::format("particle {} has a mass of 0, but the integrator needs a mass above 0",
                                     particles.ids[static_cast<std::size_t>(zero - particles.masses.begin())]),
                         setup.scene.origin(setup.scene.group_count() == 1 ? "particles.0.mass" : "particles"));
}

} // namespace

struct Engine::OnDevice {
    OnDevice(std::shared_ptr<Context> context, const Setup& setup)
        : queue(std::move(context)), state(queue, setup), watch(state),
          stepper(std::make_unique<VerletStepper>(state, watch, setup.scene)) {}

    Queue queue;
    State state;
    Watch watch;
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
    measure_current_step();
}

Engine::~Engine() = default;

const Device& Engine::device() const {
    return context_->device();
}

double Engine::time_at(std::int64_t step) const {
    return step == epoch_.step ? epoch_.time : epoch_.time + static_cast<double>(step - epoch_.step) * epoch_.dt;
}

void Engine::measure_current_step() {
    if (const double dt = scene().number("dt"); dt != epoch_.dt)
        epoch_ = {.step = step(), .time = time_at(step()), .dt = dt};
    speed_limit_ = speed_limit(scene(), box());
    degrees_of_freedom_ = degrees_of_freedom(scene(), box(), count());
    fault_.reset();
    std::vector<Sample> samples;
    take_in(on_device_->stepper->adopt(scene()), step(), samples);
    if (const std::string key = non_finite_parameter(scene()); !key.empty()) {
        if (!fault_ || fault_->kind != FaultKind::NonFinite)
            fault_ = Fault{.kind = FaultKind::NonFinite, .step = step()};
        fault_->parameter = key;
    }
}

void Engine::take_in(const BatchReport& report, std::int64_t first_step, std::vector<Sample>& samples) {
    std::int64_t number = first_step;
    for (const StepStatistics& measured : report.steps) {
        samples.push_back({.step = number,
                           .time = time_at(number),
                           .speed_limit = speed_limit_,
                           .rms_speed = std::sqrt(2 * measured.kinetic_energy / total_mass_),
                           .max_speed = measured.max_speed,
                           .kinetic_energy = measured.kinetic_energy,
                           .potential_energy = measured.potential_energy,
                           .total_energy = measured.kinetic_energy + measured.potential_energy,
                           .temperature = 2 * measured.kinetic_energy / degrees_of_freedom_,
                           .pressure = (2 * measured.kinetic_energy + measured.virial) / (3 * box().volume()),
                           .virial = measured.virial});
        ++number;
    }
    samples.back().non_finite = report.fault_counts[static_cast<std::size_t>(FaultKind::NonFinite)];
    sample_ = samples.back();
    if (!report.has_fault())
        return;

    const auto* counted = std::ranges::find_if(report.fault_counts, [](std::uint32_t count) { return count > 0; });
    const auto kind = static_cast<FaultKind>(counted - report.fault_counts.begin());
    fault_ = Fault{.kind = kind,
                   .step = step(),
                   .count = *counted,
                   .offenders = on_device_->watch.offenders(kind, setup_.particles.ids),
                   .speed_limit = speed_limit_};
}

std::vector<Sample> Engine::advance(std::int64_t steps) {
    std::vector<Sample> samples;
    while (std::ssize(samples) < steps && !fault_) {
        const auto most = std::min<std::int64_t>(steps - std::ssize(samples), on_device_->watch.capacity());
        take_in(on_device_->stepper->run(step() + 1, static_cast<cl_uint>(most)), step() + 1, samples);
    }
    return samples;
}

void Engine::change(const Setting& setting) {
    const Effect effect = scene().parameter(setting.key).effect;
    if (effect == Effect::Restart)
        throw InputError(fmt::format("{} cannot change during a run", setting.key));
    Scene changed = scene();
    changed.set(setting.key, setting.value);
    if (const std::string key = non_finite_parameter(changed); !key.empty() && !fault_)
        throw InputError(fmt::format("{} must be finite", key));
    if (effect == Effect::Live)
        check_admissible(device(), changed, box(), count(), {});
    setup_.scene = std::move(changed);
    if (effect == Effect::ViewOnly)
        return;

    changes_.push_back({step(), setting});
    // The state at a fault stays as it was found, unless the user lifts the limit that it broke.
    if (fault_ && !(fault_->kind == FaultKind::SpeedLimit && speed_limit(scene(), box()) != speed_limit_ &&
                    !(sample_.max_speed > speed_limit(scene(), box()))))
        return;
    on_device_->state.update_world(scene());
    measure_current_step();
}

Particles Engine::particles() const {
    Particles particles = setup_.particles;
    on_device_->state.download(particles);
    return particles;
}

void Engine::write_frame(const Buffer& frame) {
    on_device_->watch.queue_frame(frame, fault_ ? std::optional(fault_->kind) : std::nullopt);
    on_device_->queue.finish();
}

std::uint64_t Engine::host_traffic() const {
    return on_device_->queue.host_traffic();
}

} // namespace nanscope
