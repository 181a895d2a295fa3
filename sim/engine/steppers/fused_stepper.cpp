#include "sim/engine/steppers/fused_stepper.h"

#include "sim/engine/crowding.h"
#include "sim/engine/kernel_layouts.h"
#include "sim/models/pair_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <utility>

namespace nanscope {

namespace {

constexpr cl_uint settle_part = layout::SETTLE, move_part = layout::MOVE, take_back_part = layout::TAKE_BACK;

/// A chain needs work-groups that see each other's writes within one launch.
bool chains_steps(const State& state) {
    const Device& device = state.queue().device();
    return device.is_coherent && !device.is_cpu() && state.crowding() < crowding::chained_steps;
}

/// Each box then needs a build of its own, which only a large system repays.
Macros literal_periods(const State& state) {
    Macros macros;
    if (!state.queue().device().is_cpu() && state.crowding() > crowding::literal_periods &&
        state.precision() == Precision::Single)
        macros.define("NS_PERIOD", fmt::format("{:a}f, {:a}f, {:a}f", static_cast<float>(state.box().period().x),
                                               static_cast<float>(state.box().period().y),
                                               static_cast<float>(state.box().period().z)));
    return macros;
}

} // namespace

FusedStepper::FusedStepper(State& state, Watch& watch, const Setup& setup, const Matter& matter)
    : ModelStepper(state, watch, setup, matter), macros_{{"NS_WATCH_HERE", !setup.is_unwatched},
                                                         {"NS_CHAINED", chains_steps(state)}},
      moments_(state.queue().context(), "moments", Watch::longest_batch * StepMoment::most_bytes) {
    if (setup.is_unwatched)
        state.queue().fill(watch.ring, 0);
}

void FusedStepper::build_kernels(const Scene&) {
    from_slots_.reset();
    from_tiles_.reset();
}

/// A tile has room for a species beside each position, but not for a charge.
unsigned FusedStepper::tile_fields(const Scene& scene) const {
    return std::ranges::none_of(pair_models_of(scene), &PairModel::uses_charges) ? 1 : 0;
}

/// The first ten arguments change with each launch. These others change only when the list is rebuilt or grown, or a
/// parameter is set.
void FusedStepper::bind_arguments() {
    const State& s = state_;
    const Tiles* tiles = neighbours_->tiles();
    groups_ = tiles ? tiles->count() : s.groups_of(1.0 / inputs_.team());
    group_size_ = tiles ? tiles->items() : s.group_size();
    std::optional<Kernel>& kernel = tiles ? from_tiles_ : from_slots_;
    if (!kernel) {
        const Macros own = tiles ? tiles->reading_macros() : literal_periods(s);
        kernel = build(source("fused_step.cl", macros_.with(own))).kernel("take_steps");
    }
    take_steps_ = &*kernel;
    const unsigned next = NeighbourList::bind(
        neighbours_.get(), s, *kernel,
        kernel->set_from(10, s.count(), seed_, moments_, s.world, inputs_.constants, watch_.latch, watch_.fault_counts,
                         watch_.ring, s.force, s.origin, s.index, s.traits, inputs_.pair_table, descent()));
    if (tiles)
        kernel->set(next, tiles->descriptions);
}

/// The positions just written become the present ones, the present ones become `previous`, and the oldest are free for
/// the next move. The two arrays of velocities change places.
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

void FusedStepper::queue_passes(cl_uint rebuilds, cl_uint first, cl_uint steps, cl_uint last_parts) {
    const State& s = state_;
    take_steps_->set_from(0, rebuilds, first, steps, last_parts, first_moment_ + first, s.position, s.spare_position,
                          s.previous, s.velocity, s.spare_velocity);
    s.queue().launch(*take_steps_, groups_ * group_size_, group_size_);
}

/// Every pass but the last moves, and the last does if it is told to.
void FusedStepper::turn_arrays_after(cl_uint steps, cl_uint last_parts) {
    for (cl_uint moves = last_parts & move_part ? 0 : 1; moves < steps; ++moves)
        turn_arrays();
}

void FusedStepper::launch(cl_uint first, cl_uint steps, cl_uint last_parts) {
    queue_passes(0, first, steps, last_parts);
    turn_arrays_after(steps, last_parts);
    // A pass that settles first has moved the step after its own.
    if (last_parts & move_part)
        neighbours_->queue_check(last_parts & settle_part ? first + steps : first);
}

void FusedStepper::write_moments(std::span<const StepMoment> moments) {
    StepMoment::write(state_.queue(), moments_, moments, state_.precision());
    first_moment_ = 0;
}

BatchReport FusedStepper::measure(const StepMoment& moment) {
    write_moments({&moment, 1});
    bind_arguments();
    launch(0, 1, settle_part);
    return watch_.collect(1, groups_);
}

bool FusedStepper::is_chain(std::span<const StepMoment> moments) const {
    return chains_steps(state_) && watch_.observers.empty() && !moments.front().minimising;
}

bool FusedStepper::queue_steps(std::span<const StepMoment> moments, cl_uint steps, bool moved) {
    moves_ = moved ? 1 : 0;
    for (cl_uint step = 0; step < steps; ++step) {
        const StepMoment& moment = moments[step];
        // From a whole state, the first half of the step takes a pass of its own.
        if (!moved) {
            if (moment.minimising)
                minimizer_.value().queue(step, moment, inputs_.constants);
            launch(step, 1, move_part);
        }
        // The pass goes on into the next step, unless this one must be left whole: for the caller, for an observer, or
        // for the minimiser, which sums over all forces before it moves.
        moved = step + 1 < moments.size() && !moment.minimising && watch_.observers.empty();
        launch(step, 1, settle_part | (moved ? move_part : 0));
        watch_.show_observers(step, moment.number);
    }
    return moved;
}

BatchReport FusedStepper::run_relay(std::span<const StepMoment> moments, cl_uint steps, bool& moved) {
    // A leg too many costs a few empty launches, and one too few a wait for the host. Neither changes a result.
    constexpr double spare_legs = 1.05, remembered_steps = 500;
    const State& s = state_;
    moves_ = moved ? 1 : 0;
    if (!moved)
        launch(0, 1, move_part);
    moved = steps < moments.size();
    const cl_uint last_parts = settle_part | (moved ? move_part : 0);
    const auto queued = static_cast<cl_uint>(std::lround(spare_legs * (steps - 1) * recent_rebuilds_ / recent_steps_));
    queue_passes(0, 0, steps, last_parts);
    for (cl_uint rebuilds = 0; rebuilds < queued; ++rebuilds) {
        if (!hand_over_)
            hand_over_ = Program(s.queue().context(), s.source("relay.cl")).kernel("hand_over");
        s.launch(hand_over_->with(rebuilds, steps, s.count(), watch_.latch, s.position, s.spare_position, s.previous,
                                  s.velocity, s.spare_velocity));
        neighbours_->queue_rebuild(rebuilds + 1);
        bind_arguments();
        queue_passes(rebuilds + 1, 0, steps, last_parts);
    }
    BatchReport report = watch_.collect(steps, groups_);

    // The handles become what they would be had the host queued just the last leg that ran.
    const auto [rebuilds, resumed_at] = report.relay;
    for (cl_uint unneeded = rebuilds; unneeded < queued; ++unneeded)
        neighbours_->take_back_rebuild();
    bind_arguments();
    moves_ += resumed_at;
    turn_arrays_after(steps - resumed_at, last_parts);

    const auto done = static_cast<double>(report.steps.size());
    const double kept = remembered_steps / (remembered_steps + done);
    recent_steps_ = kept * recent_steps_ + done;
    recent_rebuilds_ = kept * recent_rebuilds_ + rebuilds + (report.halted_midway && done > resumed_at ? 1 : 0);
    return report;
}

BatchReport FusedStepper::take_steps(const StepClock&, std::span<const StepMoment> moments) {
    moments = moments.first(std::min<std::size_t>(moments.size(), Watch::longest_batch));
    write_moments(moments);
    BatchReport total;
    bool moved = false, is_list_new = false;
    // Each round queues one batch and waits for it. `moments` holds the steps that are not yet settled.
    while (!moments.empty()) {
        bind_arguments();
        BatchReport report;
        if (is_chain(moments)) {
            report =
                run_relay(moments, std::min(static_cast<cl_uint>(moments.size()), watch_.capacity(groups_)), moved);
        } else {
            // Launches beyond a stale list are wasted, so such a batch is kept short.
            const cl_uint steps = steps_worth_queueing(moments.size(), groups_);
            moved = queue_steps(moments, steps, moved);
            report = watch_.collect(steps, groups_);
        }
        const auto done = static_cast<cl_uint>(report.steps.size());
        total.append(report);
        if (report.has_fault()) {
            // The bad step is the last of those done, and each of them took one move.
            while (moves_ > done)
                turn_arrays_back();
            // The launch that found the fault may have moved on without storing the bad step. Its inputs are
            // still whole, so settling it again gives the same bits, and this time stores them.
            if (done < moments.size() && !moments[done - 1].minimising && watch_.observers.empty()) {
                first_moment_ += done - 1;
                launch(0, 1, take_back_part | settle_part);
                watch_.collect(1, groups_);
            }
            break;
        }
        moments = moments.subspan(done);
        first_moment_ += done;
        // A list that was too short halts the batch before it has served a step. Any other halt midway means a stale
        // list.
        const bool overflowed = (std::exchange(is_list_new, report.halted_midway) || report.relay.rebuilds > 0) &&
                                done == report.relay.resumed_at;
        if (!overflowed)
            age_list(report);
        if (report.halted_midway) {
            // The step after those done has been moved, and waits for a list to be settled with.
            while (moves_ > done + 1)
                turn_arrays_back();
            moved = true;
            overflowed ? neighbours_->grow() : neighbours_->queue_rebuild();
        }
    }
    return total;
}

} // namespace nanscope
