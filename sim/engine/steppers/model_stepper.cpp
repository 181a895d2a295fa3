#include "sim/engine/steppers/model_stepper.h"

#include "sim/base/random.h"
#include "sim/base/text.h"
#include "sim/engine/steppers/flight_stepper.h"
#include "sim/engine/steppers/fused_stepper.h"
#include "sim/engine/steppers/verlet_stepper.h"
#include "sim/models/models.h"
#include "sim/user/frontend/build_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

std::unique_ptr<Stepper> ModelStepper::make(State& state, Watch& watch, const std::unique_ptr<UserLink>& link,
                                            const Setup& setup, const Matter& matter) {
    const Scene& scene = setup.scene;
    // The fast steppers test what they write themselves, which only a strict build without probes can do.
    const bool is_plain = !link && !setup.tracing && scene.get(keys::build_options).empty();
    const Stepping stepping = is_plain ? stepping_for(models_of(scene)) : Stepping::General;
    if (stepping == Stepping::Flight)
        return std::make_unique<FlightStepper>(state, watch, setup, matter);
    if (stepping == Stepping::Fused && neighbour_reach(scene, matter) > 0)
        return std::make_unique<FusedStepper>(state, watch, setup, matter);
    return std::make_unique<VerletStepper>(state, watch, link, setup, matter);
}

ModelStepper::ModelStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter)
    : state_(state), watch_(watch), inputs_(state, setup, matter), seed_(thermostat_seed(setup.scene.get(keys::seed))),
      slot_of_(state.none), matter_(matter), build_options_(setup.scene.get(keys::build_options)),
      origin_of_options_(setup.scene.origin(keys::build_options)),
      contracts_(setup.scene.get(keys::fma) && !forbids_contraction(build_options_)) {
    const Scene& scene = setup.scene;
    if (any_force(scene, &Force::keeps_contacts))
        contacts_.emplace(state);
    if (has_minimiser(scene))
        minimizer_.emplace(state, watch, inputs_.macros());
    if (contacts_ || any_force(scene, &Force::finds_by_index))
        state.find_slots(slot_of_ = state.per_particle("slots", sizeof(cl_uint)));
}

std::string ModelStepper::source(const std::string& name, const Macros& macros,
                                 std::vector<SourceFile> generated) const {
    generated.push_back(inputs_.generated().file);
    return state_.source(name, macros.with(inputs_.macros()), generated);
}

Program ModelStepper::build(const std::string& text) const {
    const std::string& options = build_options_;
    const std::string contraction = contracts_ ? "" : "#pragma OPENCL FP_CONTRACT OFF\n";
    try {
        return {state_.queue().context(), contraction + text, opencl_options(options),
                options.empty() ? Program::Author::Nanscope : Program::Author::User};
    } catch (const BuildError& error) {
        if (options.empty())
            throw;
        throw InputError(fmt::format("the compiler refuses build_options {}: {}", in_quotes(options), error.what()),
                         origin_of_options_);
    }
}

bool ModelStepper::take_up(const Scene& scene) {
    if (inputs_.update(scene))
        build_kernels(scene);
    motion_ = BoxMotion(scene, state_.box());
    end_of_minimising_ = end_of_minimising(scene);
    const bool has_giants = listed_giants(scene, matter_) > 0;
    const double reach = has_giants ? 2 * matter_.usual_radius : neighbour_reach(scene, matter_);
    if (reach == 0 || (neighbours_ && neighbours_->is_whole() && neighbours_->cutoff() == reach))
        return false;
    neighbours_.reset();
    neighbours_ = std::make_unique<NeighbourList>(
        state_, watch_, reach,
        NeighbourList::Wishes{.by_contact = lists_by_contact(scene),
                              .giants = std::span(matter_.giants).first(listed_giants(scene, matter_)),
                              .flows = any_force(scene, &Force::flows),
                              .tile_fields = tile_fields(scene)});
    return true;
}

void ModelStepper::rebuild_list() {
    neighbours_->rebuild();
    if (slot_of_.bytes() > 0)
        state_.find_slots(slot_of_);
    if (contacts_)
        contacts_->follow(*neighbours_, slot_of_);
    list_age_ = 0;
}

void ModelStepper::save(Checkpoint& checkpoint) const {
    if (neighbours_)
        checkpoint.arrays.push_back(neighbours_->anchors());
    if (contacts_)
        checkpoint.arrays.push_back(contacts_->copy());
    if (minimizer_)
        checkpoint.arrays.push_back(copy_of(state_.queue(), minimizer_->descent()));
}

void ModelStepper::restore(const Checkpoint& checkpoint, const Scene& scene) {
    take_up(scene);
    if (contacts_)
        contacts_->restore(*checkpoint.find("contacts"));
    if (minimizer_)
        state_.queue().copy(checkpoint.find("descent")->buffer, minimizer_->descent().buffer,
                            minimizer_->descent().buffer.bytes());
    if (neighbours_) {
        // Slots and lists depend on the anchors and the indices alone, so these give back the very same ones.
        const DeviceArray* anchor = checkpoint.find("anchor");
        state_.unsort();
        state_.from_index_order((anchor ? anchor : checkpoint.find("position"))->buffer, state_.position);
        rebuild_list();
    }
}

BatchReport ModelStepper::adopt(const Scene& scene, const StepClock& clock, const Sample& now) {
    if (take_up(scene))
        rebuild_list();
    return measure({.shake = motion_.shake_at(clock.time_at(now.step)),
                    .lid = motion_.lid_at(now.squeezed),
                    .number = now.step,
                    .time = clock.time_at(now.step)});
}

cl_uint ModelStepper::steps_worth_queueing(std::size_t wanted, cl_uint groups) const {
    const cl_uint most = std::min(static_cast<cl_uint>(wanted), watch_.capacity(groups));
    if (!neighbours_)
        return most;
    return std::min(most, list_age_ <= last_list_life_ ? last_list_life_ - list_age_ + 2 : 2 + list_age_ / 4);
}

void ModelStepper::age_list(const BatchReport& report) {
    list_age_ += static_cast<cl_uint>(report.steps.size());
    if (report.halted_midway)
        last_list_life_ = std::exchange(list_age_, 0);
}

BatchReport ModelStepper::run(const StepClock& clock, const Sample& now, cl_uint most) {
    std::vector<StepMoment> moments;
    double squeezed = now.squeezed;
    for (std::int64_t number = now.step + 1; number <= now.step + most; ++number) {
        const double last_lid = motion_.lid_at(squeezed),
                     lid = motion_.lid_at(squeezed = motion_.squeezed_after(squeezed));
        moments.push_back({motion_.shake_at(clock.time_at(number)), lid, (lid - last_lid) / clock.dt, number, true,
                           number < end_of_minimising_, clock.time_at(number)});
    }
    return take_steps(clock, moments);
}

} // namespace nanscope
