#include "sim/engine/steppers/flight_stepper.h"

#include "sim/engine/crowding.h"

#include <span>

namespace nanscope {

namespace {

/// Several particles share the cost of adding up a step's statistics, if enough work-items remain.
cl_uint bodies_to_fly(const State& state) {
    return !state.queue().device().is_cpu() && state.crowding() > crowding::four_bodies_in_flight ? 4 : 1;
}

} // namespace

FlightStepper::FlightStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter)
    : ModelStepper(state, watch, setup, matter), groups_(state.groups_of(bodies_to_fly(state))),

      moments_(state.queue().context(), "moments", Watch::longest_batch * StepMoment::most_bytes),
      spare_origin_(state.field("origins")) {
    FlightStepper::build_kernels(setup.scene);
    state.make_spares();
}

void FlightStepper::build_kernels(const Scene&) {
    fly_ = build(source("flight.cl", {{"NS_BODIES", bodies_to_fly(state_)}})).kernel("fly");
}

void FlightStepper::swap_arrays() {
    std::swap(state_.position, state_.spare_position);
    std::swap(state_.velocity, state_.spare_velocity);
    std::swap(state_.force, state_.spare_field);
    std::swap(state_.origin, spare_origin_);
}

void FlightStepper::launch(cl_uint first, cl_uint end) {
    const State& s = state_;
    s.launch(fly_.with(first, end, s.position, s.velocity, s.force, s.origin, s.spare_position, s.spare_velocity,
                       s.spare_field, spare_origin_, s.previous, s.count(), seed_, moments_, s.world, inputs_.constants,
                       watch_.latch, watch_.fault_counts, watch_.ring, s.index, s.traits),
             groups_);
    swap_arrays();
}

BatchReport FlightStepper::measure(const StepMoment& moment) {
    StepMoment::write(state_.queue(), moments_, {&moment, 1}, state_.precision());
    launch(0, 1);
    return watch_.collect(1, groups_);
}

BatchReport FlightStepper::take_steps(const StepClock&, std::span<const StepMoment> moments) {
    const cl_uint steps = steps_worth_queueing(moments.size(), groups_);
    StepMoment::write(state_.queue(), moments_, moments.first(steps), state_.precision());
    const cl_uint stride = watch_.observers.empty() ? steps : 1;
    for (cl_uint step = 0; step < steps; step += stride) {
        launch(step, step + stride);
        watch_.show_observers(step, moments[step].number);
    }
    BatchReport report = watch_.collect(steps, groups_);
    const auto done = static_cast<cl_uint>(report.steps.size());
    if (done == steps)
        return report;
    if (stride == 1) {
        // The launches after the fault wrote nothing.
        if ((steps - done) % 2 == 1)
            swap_arrays();
        return report;
    }
    swap_arrays();
    launch(0, done);
    return watch_.collect(done, groups_);
}

} // namespace nanscope
