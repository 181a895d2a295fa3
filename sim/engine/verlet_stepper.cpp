#include "sim/engine/verlet_stepper.h"

#include "sim/core/text.h"
#include "sim/engine/user_link.h"
#include "sim/models/models.h"

#include <fmt/core.h>

#include <utility>

namespace nanscope {
namespace {

Program build_physics(const State& state, const Scene& scene, const std::string& definitions) {
    const std::string options = scene.text("build_options");
    const std::string contraction = scene.flag("fma") ? "" : "#pragma OPENCL FP_CONTRACT OFF\n";
    try {
        return {state.queue().context(), state.source("verlet.cl", definitions + contraction), options};
    } catch (const BuildError& error) {
        if (options.empty())
            throw;
        throw InputError(fmt::format("the compiler refuses build_options {}: {}", in_quotes(options), error.what()),
                         scene.origin("build_options"));
    }
}

} // namespace

VerletStepper::VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup)
    : state_(state), watch_(watch), link_(link), pair_model_(pair_model_of(setup.scene)),
      watches_itself_(setup.scene.text("build_options").empty() && !setup.tracing) {
    std::string definitions =
        fmt::format("#define NS_WATCH_HERE {:d}\n#define NS_USER_FORCE {:d}\n", watches_itself_, link != nullptr);
    if (pair_model_)
        definitions += fmt::format("#define NS_PAIR_FORCE {}\n", pair_model_->kernel_function);
    if (setup.tracing && !link)
        traced_ = std::make_unique<TracedPhysics>(state, setup, state.source("verlet.cl", definitions));
    const Program program = traced_ ? traced_->program() : build_physics(state, setup.scene, definitions);
    move_ = program.kernel("move");
    move_back_ = program.kernel("move_back");
    settle_ = program.kernel("settle");
    if (link)
        before_move_ = state.per_particle("the state before a move", 8 * real_size(state.precision()));
}

bool VerletStepper::take_up_pair_force(const Scene& scene) {
    if (!pair_model_)
        return false;
    coefficients_ = state_.reals("pair coefficients", pair_model_->coefficients(scene));
    const double cutoff = scene.number(pair_model_->cutoff_key());
    if (neighbours_ && neighbours_->cutoff() == cutoff)
        return false;
    neighbours_.reset();
    neighbours_ = std::make_unique<NeighbourList>(state_, cutoff);
    list_age_ = 0;
    return true;
}

void VerletStepper::save(Checkpoint& checkpoint) const {
    if (neighbours_)
        checkpoint.arrays.push_back(state_.by_index("anchor", neighbours_->anchor));
}

void VerletStepper::restore(const Checkpoint& checkpoint, const Scene& scene) {
    take_up_pair_force(scene);
    if (neighbours_) {
        // Slots and lists depend on the anchors and the indices alone, so these give back the very same ones.
        const DeviceArray* anchor = checkpoint.find("anchor");
        state_.unsort();
        state_.from_index_order((anchor ? anchor : checkpoint.find("position"))->buffer, state_.position);
        neighbours_->rebuild();
        list_age_ = 0;
    }
    bind_arguments();
}

void VerletStepper::launch(Kernel& kernel) {
    if (traced_)
        traced_->arm(kernel, queued_step_);
    state_.launch(kernel);
}

BatchReport VerletStepper::adopt(const Scene& scene) {
    if (take_up_pair_force(scene))
        neighbours_->rebuild();
    bind_arguments();
    queue_settle(0, false);
    return watch_.collect(1);
}

/// All but the leading step and stepping arguments. Sorting and growing the list replace buffers.
void VerletStepper::bind_arguments() {
    unsigned for_move = move_.set_from(1, state_.count(), state_.world, watch_.latch, state_.position, state_.previous,
                                       state_.velocity, state_.force);
    unsigned for_settle =
        settle_.set_from(2, state_.count(), state_.world, watch_.latch, watch_.fault_counts, watch_.ring,
                         state_.position, state_.previous, state_.velocity, state_.force, state_.virial);
    if (neighbours_) {
        for_move = move_.set_from(for_move, neighbours_->search, neighbours_->anchor);
        for_settle = settle_.set_from(for_settle, neighbours_->capacity(), neighbours_->search, coefficients_,
                                      neighbours_->list, neighbours_->pack_count);
    }
    if (link_) {
        move_.set_from(for_move, state_.index, before_move_);
        settle_.set_from(for_settle, state_.index, link_->found_forces());
    }
}

void VerletStepper::queue_settle(cl_uint step, bool stepping) {
    launch(settle_.with(step, cl_uint{stepping}));
    if (!watches_itself_)
        watch_.queue_step(step);
}

/// Steps queued beyond a stale list are launched in vain, so a batch ends about where the last list did.
cl_uint VerletStepper::steps_worth_queueing() const {
    if (!neighbours_)
        return watch_.capacity();
    return list_age_ <= last_list_life_ ? last_list_life_ - list_age_ + 2 : 2 + list_age_ / 4;
}

BatchReport VerletStepper::run(const StepClock& clock, std::int64_t first_step, cl_uint most) {
    BatchReport total;
    // After a rebuild the first step is already half done; a call never returns in that condition.
    bool moved = false;
    while (total.steps.size() < most && !total.has_fault()) {
        const cl_uint steps = std::min(most - static_cast<cl_uint>(total.steps.size()), steps_worth_queueing());
        for (cl_uint step = 0; step < steps; ++step) {
            queued_step_ = first_step + std::ssize(total.steps) + step;
            if ((neighbours_ || link_) && !(moved && step == 0))
                launch(move_.with(step));
            if (link_)
                link_->queue_step(step, {queued_step_, clock.time_at(queued_step_)});
            queue_settle(step, true);
            watch_.show_observers(step, queued_step_);
        }
        const BatchReport report = watch_.collect(steps);
        total.steps.insert(total.steps.end(), report.steps.begin(), report.steps.end());
        total.fault_counts = report.fault_counts;
        list_age_ += static_cast<cl_uint>(report.steps.size());
        moved = report.halted_midway;
        if (link_ && (moved || report.has_fault()))
            total.kernel_stop = link_->recover();
        if (total.kernel_stop) {
            state_.launch(move_back_.with(state_.count(), state_.index, before_move_, state_.previous, state_.position,
                                          state_.velocity, state_.force));
            break;
        }
        if (moved) {
            neighbours_->rebuild();
            bind_arguments();
            last_list_life_ = std::exchange(list_age_, 0);
        }
    }
    return total;
}

} // namespace nanscope
