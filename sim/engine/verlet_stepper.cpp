#include "sim/engine/verlet_stepper.h"

#include "sim/core/random.h"
#include "sim/core/text.h"
#include "sim/engine/user_link.h"
#include "sim/models/models.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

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

VerletStepper::VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup,
                             const Matter& matter)
    : state_(state), watch_(watch), link_(link), matter_(matter), inputs_(state, setup, matter),
      watches_itself_(setup.scene.text("build_options").empty() && !setup.tracing),
      seed_(thermostat_seed(setup.scene.integer("seed"))), before_move_(state.none), slot_of_(state.none),
      pull_(state.none) {
    const Scene& scene = setup.scene;
    const std::string definitions =
        fmt::format("#define NS_WATCH_HERE {:d}\n{}", watches_itself_, inputs_.definitions());
    if (setup.tracing && !link)
        traced_ = std::make_unique<TracedPhysics>(state, setup, state.source("verlet.cl", definitions));
    const Program program = traced_ ? traced_->program() : build_physics(state, scene, definitions);
    move_ = program.kernel("move");
    move_back_ = program.kernel("move_back");
    settle_ = program.kernel("settle");
    if (link)
        before_move_ = state.per_particle("the state before a move", 8 * real_size(state.precision()));
    if (scene.has_table("self_gravity")) {
        attract_ = program.kernel("attract");
        pull_ = state.field("the pull of gravity");
    }
    if (scene.has_table("fluid"))
        find_densities_ = program.kernel("find_densities");
    if (scene.has_table("granular"))
        contacts_.emplace(state);
    if (scene.has_table("minimize"))
        minimizer_.emplace(state, watch, inputs_.definitions());
    if (contacts_ || scene.has_table("springs"))
        state.find_slots(slot_of_ = state.per_particle("slots", sizeof(cl_uint)));
}

bool VerletStepper::take_up(const Scene& scene) {
    inputs_.update(scene);
    motion_ = BoxMotion(scene, state_.box());
    end_of_minimising_ = end_of_minimising(scene);
    const double reach = neighbour_reach(scene, matter_);
    if (reach == 0 || (neighbours_ && neighbours_->cutoff() == reach))
        return false;
    const auto lists =
        std::ranges::count_if(models_of(scene), [](const Model* model) { return model->reach != nullptr; });
    neighbours_.reset();
    neighbours_ = std::make_unique<NeighbourList>(state_, reach, contacts_ && lists == 1);
    return true;
}

void VerletStepper::rebuild_list() {
    neighbours_->rebuild();
    if (slot_of_.bytes() > 0)
        state_.find_slots(slot_of_);
    if (contacts_)
        contacts_->follow(*neighbours_, slot_of_);
    list_age_ = 0;
}

void VerletStepper::save(Checkpoint& checkpoint) const {
    if (neighbours_)
        checkpoint.arrays.push_back(state_.by_index("anchor", neighbours_->anchor));
    if (contacts_)
        checkpoint.arrays.push_back(contacts_->copy());
    if (minimizer_)
        checkpoint.arrays.push_back(copy_of(state_.queue(), minimizer_->descent()));
}

void VerletStepper::restore(const Checkpoint& checkpoint, const Scene& scene) {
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
    bind_arguments();
}

BatchReport VerletStepper::adopt(const Scene& scene, const StepClock& clock, const Sample& now) {
    if (take_up(scene))
        rebuild_list();
    bind_arguments();
    state_.queue().copy(state_.velocity, state_.midway_velocity, state_.midway_velocity.bytes());
    state_.queue().copy(state_.spin, state_.midway_spin, state_.midway_spin.bytes());
    queue_settle(
        0,
        {.shake = motion_.shake_at(clock.time_at(now.step)), .lid = motion_.lid_at(now.squeezed), .number = now.step});
    return watch_.collect(1);
}

/// All but the leading step and moment. Sorting and growing the list replace buffers.
void VerletStepper::bind_arguments() {
    const State& s = state_;
    const auto of_list = [&](Buffer NeighbourList::*part) -> const Buffer& {
        return neighbours_ ? (*neighbours_).*part : s.none;
    };
    const Buffer &search = of_list(&NeighbourList::search), &list = of_list(&NeighbourList::list),
                 &packs = of_list(&NeighbourList::pack_count);
    const cl_uint capacity = neighbours_ ? neighbours_->capacity() : 0;
    move_.set_from(2, s.count(), seed_, s.world, inputs_.constants, search, watch_.latch, s.position, s.previous,
                   s.velocity, s.force, s.origin, s.index, s.traits, of_list(&NeighbourList::anchor), s.midway_velocity,
                   s.spin, s.torque, s.midway_spin, minimizer_ ? minimizer_->descent().buffer : s.none, before_move_);
    settle_.set_from(2, s.count(), capacity, seed_, s.world, inputs_.constants, search, watch_.latch,
                     watch_.fault_counts, watch_.ring, s.position, s.previous, s.velocity, s.force, s.virial, s.origin,
                     s.index, s.traits, list, packs, inputs_.pair_table, s.midway_velocity, s.spin, s.torque,
                     s.midway_spin, contacts_ ? contacts_->contacts() : s.none, inputs_.first_bond, inputs_.partners,
                     inputs_.rest_lengths, slot_of_, pull_, s.fluid, link_ ? link_->found_forces() : s.none);
    if (attract_)
        attract_->set_from(2, s.count(), watch_.latch, inputs_.constants, s.position, s.velocity, pull_, s.virial);
    if (find_densities_)
        find_densities_->set_from(2, s.count(), capacity, s.world, search, inputs_.constants, watch_.latch, list, packs,
                                  s.position, s.velocity, s.fluid);
}

void VerletStepper::launch(Kernel& kernel, cl_uint step, const StepMoment& moment) {
    kernel.set(0, step);
    moment.set_on(kernel, 1, state_.precision());
    if (traced_)
        traced_->arm(kernel, moment.number);
    state_.launch(kernel);
}

void VerletStepper::queue_settle(cl_uint step, const StepMoment& moment) {
    for (std::optional<Kernel>* pass : {&attract_, &find_densities_})
        if (*pass)
            launch(**pass, step, moment);
    launch(settle_, step, moment);
    if (!watches_itself_)
        watch_.queue_step(step);
}

/// Steps queued beyond a stale list are launched in vain, so a batch ends about where the last list did.
cl_uint VerletStepper::steps_worth_queueing() const {
    if (!neighbours_)
        return watch_.capacity();
    return list_age_ <= last_list_life_ ? last_list_life_ - list_age_ + 2 : 2 + list_age_ / 4;
}

BatchReport VerletStepper::run(const StepClock& clock, const Sample& now, cl_uint most) {
    std::vector<StepMoment> moments;
    double squeezed = now.squeezed;
    for (std::int64_t number = now.step + 1; number <= now.step + most; ++number) {
        const double last_lid = motion_.lid_at(squeezed),
                     lid = motion_.lid_at(squeezed = motion_.squeezed_after(squeezed));
        moments.push_back({motion_.shake_at(clock.time_at(number)), lid, (lid - last_lid) / clock.dt, number, true,
                           number < end_of_minimising_});
    }

    BatchReport total;
    // After a rebuild the first step is already half done; a call never returns in that condition.
    bool moved = false;
    while (total.steps.size() < most && !total.has_fault()) {
        const cl_uint steps = std::min(most - static_cast<cl_uint>(total.steps.size()), steps_worth_queueing());
        for (cl_uint step = 0; step < steps; ++step) {
            const StepMoment& moment = moments[total.steps.size() + step];
            if (!inputs_.is_alone() && !(moved && step == 0)) {
                if (moment.minimising)
                    minimizer_.value().queue(step, moment, inputs_.constants);
                launch(move_, step, moment);
            }
            if (link_)
                link_->queue_step(step, {moment.number, clock.time_at(moment.number)});
            queue_settle(step, moment);
            watch_.show_observers(step, moment.number);
        }
        const BatchReport report = watch_.collect(steps);
        total.steps.insert(total.steps.end(), report.steps.begin(), report.steps.end());
        total.fault_counts = report.fault_counts;
        list_age_ += static_cast<cl_uint>(report.steps.size());
        moved = report.halted_midway;
        if (link_ && (moved || report.has_fault()))
            total.kernel_stop = link_->recover();
        if (total.kernel_stop) {
            state_.launch(move_back_.with(state_.count(), state_.world, state_.index, before_move_, state_.previous,
                                          state_.position, state_.velocity, state_.force, state_.origin));
            break;
        }
        if (moved) {
            last_list_life_ = list_age_;
            rebuild_list();
            bind_arguments();
        }
    }
    return total;
}

} // namespace nanscope
