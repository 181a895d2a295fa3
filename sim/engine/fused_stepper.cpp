#include "sim/engine/fused_stepper.h"

#include <fmt/format.h>

#include <span>
#include <utility>

namespace nanscope {

namespace {

// As in kernels/fused_step.cl.
constexpr cl_uint settle_part = 1, move_part = 2, take_back_part = 4;

} // namespace

FusedStepper::FusedStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter)
    : ModelStepper(state, watch, setup, matter),
      take_step_(build("fused_step.cl", setup.scene, fmt::format("#define NS_WATCH_HERE {:d}\n", !setup.is_unwatched))
                     .kernel("take_step")),
      groups_(state.groups_of(1.0 / inputs_.team())) {
    if (setup.is_unwatched)
        state.queue().fill(watch.ring, 0);
}

void FusedStepper::bind_arguments() {
    const State& s = state_;
    NeighbourList::bind(neighbours_.get(), s, take_step_,
                        take_step_.set_from(8, s.count(), seed_, s.world, inputs_.constants, watch_.latch,
                                            watch_.fault_counts, watch_.ring, s.force, s.origin, s.index, s.traits,
                                            inputs_.pair_table, descent()));
}

void FusedStepper::turn_arrays() {
    std::swap(state_.previous, state_.spare_position);
    std::swap(state_.previous, state_.position);
    std::swap(state_.velocity, state_.spare_velocity);
    ++moves_;
}

void FusedStepper::turn_arrays_back() {
    std::swap(state_.velocity, state_.spare_velocity);
    std::swap(state_.previous, state_.position);
    std::swap(state_.previous, state_.spare_position);
    --moves_;
}

void FusedStepper::launch(cl_uint parts, cl_uint step, const StepMoment& now, const StepMoment& next) {
    take_step_.set(0, step);
    now.set_on(take_step_, 1, state_.precision());
    next.set_on(take_step_, 2, state_.precision());
    take_step_.set_from(3, parts, state_.position, state_.velocity, state_.spare_position, state_.spare_velocity);
    state_.launch(take_step_, groups_);
    if (parts & move_part)
        turn_arrays();
}

BatchReport FusedStepper::measure(const StepMoment& moment) {
    bind_arguments();
    launch(settle_part, 0, moment, moment);
    return watch_.collect(1, groups_);
}

bool FusedStepper::queue_steps(std::span<const StepMoment> moments, cl_uint steps, bool moved) {
    bind_arguments();
    moves_ = moved ? 1 : 0;
    for (cl_uint step = 0; step < steps; ++step) {
        const StepMoment& moment = moments[step];
        if (!moved) {
            if (moment.minimising)
                minimizer_.value().queue(step, moment, inputs_.constants);
            launch(move_part, step, moment, moment);
        }
        moved = step + 1 < moments.size() && !moment.minimising && watch_.observers.empty();
        launch(settle_part | (moved ? move_part : 0), step, moment, moments[moved ? step + 1 : step]);
        watch_.show_observers(step, moment.number);
    }
    return moved;
}

BatchReport FusedStepper::take_steps(const StepClock&, std::span<const StepMoment> moments) {
    BatchReport total;
    bool moved = false, is_list_new = false;
    while (!moments.empty()) {
        const cl_uint steps = steps_worth_queueing(moments.size(), groups_);
        moved = queue_steps(moments, steps, moved);
        const BatchReport report = watch_.collect(steps, groups_);
        const auto done = static_cast<cl_uint>(report.steps.size());
        total.append(report);
        if (report.has_fault()) {
            while (moves_ > done)
                turn_arrays_back();
            // The launch that found the fault may have moved on without storing the bad step.
            if (done < moments.size() && !moments[done - 1].minimising && watch_.observers.empty()) {
                launch(take_back_part | settle_part, 0, moments[done - 1], moments[done - 1]);
                watch_.collect(1, groups_);
            }
            break;
        }
        moments = moments.subspan(done);
        const bool overflowed = std::exchange(is_list_new, report.halted_midway) && done == 0;
        if (!overflowed)
            age_list(report);
        if (report.halted_midway) {
            while (moves_ > done + 1)
                turn_arrays_back();
            moved = true;
            overflowed ? neighbours_->grow() : neighbours_->queue_rebuild();
        }
    }
    return total;
}

} // namespace nanscope
