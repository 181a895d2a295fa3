#include "sim/engine/steppers/verlet_stepper.h"

#include "sim/engine/crowding.h"
#include "sim/engine/steppers/launch_slices.h"
#include "sim/models/models.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

namespace nanscope {

namespace {

/// `step` and `moment`, which are set for each launch.
constexpr unsigned leading_parameters = 2;

/// Several bodies share each read of local memory, if enough work-items remain. The tracer needs a work-item for each.
cl_uint bodies_for_passes(const State& state, const Setup& setup) {
    if (state.queue().device().is_cpu() || setup.tracing)
        return 1;
    return state.crowding() > crowding::four_bodies_a_pass ? 4 : state.crowding() > crowding::two_bodies_a_pass ? 2 : 1;
}

} // namespace

VerletStepper::VerletStepper(State& state, Watch& watch, const std::unique_ptr<UserLink>& link, const Setup& setup,
                             const Matter& matter)
    : ModelStepper(state, watch, setup, matter), link_(link), tracing_(link ? std::nullopt : setup.tracing),
      first_orders_(setup.first_orders), bodies_(bodies_for_passes(state, setup)),
      watches_itself_(setup.scene.get(keys::build_options).empty() && !setup.tracing), forces_(state, setup),
      before_move_(state.none) {
    if (link)
        before_move_ = state.per_particle("the state before a move", 8 * real_size(state.precision()));
    VerletStepper::build_kernels(setup.scene);
}

std::string VerletStepper::step_source(const Macros& more) const {
    return source("verlet.cl",
                  forces_.macros.with(more).with({{"NS_WATCH_HERE", watches_itself_}, {"NS_BODIES", bodies_}}),
                  {forces_.includes});
}

void VerletStepper::build_kernels(const Scene& scene) {
    const State& state = state_;
    const std::string text = step_source({});
    if (tracing_)
        traced_ = std::make_unique<TracedPhysics>(state, scene, text, inputs_.generated(), *tracing_,
                                                  std::exchange(first_orders_, {}));
    const Program program = traced_ ? traced_->program() : build(text);

    const auto step_kernel = [&](const ForcePass& pass) {
        const cl_uint bodies = pass.takes_bodies ? bodies_ : 1;
        StepKernel made{program.kernel(pass.kernel),
                        named_arguments(pass.turn).setter_for(text, pass.kernel, leading_parameters),
                        pass.items > 0 ? (pass.items - 1) / state.group_size() + 1 : state.groups_of(bodies)};
        if (pass.visits_partners)
            made.most_groups = most_groups_in_a_launch(state.queue().device(), state.precision(),
                                                       long_range_partners(scene, state.count()) * bodies *
                                                           static_cast<double>(state.group_size()));
        return made;
    };
    move_ = step_kernel({.kernel = "move"});
    second_half_.clear();
    tiled_half_.clear();
    std::ranges::transform(forces_.passes, std::back_inserter(second_half_), step_kernel);
    second_half_.push_back(step_kernel({.kernel = "settle"}));
    move_back_ = program.kernel("move_back");
}

std::vector<VerletStepper::StepKernel>& VerletStepper::second_half() {
    const Tiles* tiles = neighbours_ ? neighbours_->tiles() : nullptr;
    if (!tiles)
        return second_half_;
    if (tiled_half_.empty()) {
        const std::string text = step_source(tiles->reading_macros());
        const Program program = build(text);
        const auto for_tiles = [&](const ForcePass& pass) -> StepKernel {
            return {.kernel = program.kernel(pass.kernel),
                    .bind = named_arguments(pass.turn).setter_for(text, pass.kernel, leading_parameters),
                    .takes_tiles = true};
        };
        std::vector<StepKernel> kernels;
        for (std::size_t k = 0; k < forces_.passes.size(); ++k)
            kernels.push_back(forces_.passes[k].reads_tiles ? for_tiles(forces_.passes[k]) : second_half_[k]);
        kernels.push_back(for_tiles({.kernel = "settle"}));
        tiled_half_ = std::move(kernels);
    }
    return tiled_half_;
}

cl_uint VerletStepper::settling_groups() const {
    return neighbours_ && neighbours_->tiles() ? neighbours_->tiles()->count() : state_.groups_of(1);
}

NamedArguments VerletStepper::named_arguments(cl_uint turn) const {
    const State& s = state_;
    NamedArguments arguments;
    for (const auto& [name, buffer] : std::initializer_list<std::pair<const char*, const Buffer*>>{
             {"world", &s.world},
             {"position", &s.position},
             {"previous", &s.previous},
             {"velocity", &s.velocity},
             {"force", &s.force},
             {"virial", &s.virial},
             {"origin", &s.origin},
             {"index", &s.index},
             {"traits", &s.traits},
             {"spin", &s.spin},
             {"torque", &s.torque},
             {"midway_velocity", &s.midway_velocity},
             {"midway_spin", &s.midway_spin},
             {"latch", &watch_.latch},
             {"fault_counts", &watch_.fault_counts},
             {"ring", &watch_.ring},
             {"constants", &inputs_.constants},
             {"pair_table", &inputs_.pair_table},
             {"slot_of", &slot_of_},
             {"before", &before_move_},
             {"contacts", contacts_ ? &contacts_->contacts() : &s.none}})
        arguments.follow(name, *buffer);
    arguments.add("count", [this](Kernel& kernel, unsigned at) { return kernel.set_from(at, state_.count()); });
    arguments.add("turn", [turn](Kernel& kernel, unsigned at) { return kernel.set_from(at, turn); });
    arguments.add("seed", [this](Kernel& kernel, unsigned at) { return kernel.set_from(at, seed_); });
    arguments.add("descent", [this](Kernel& kernel, unsigned at) { return kernel.set_from(at, descent()); });
    // The link and the list are replaced whole during a run.
    arguments.add("user_force", [this](Kernel& kernel, unsigned at) {
        return kernel.set_from(at, link_ ? link_->found_forces() : state_.none);
    });
    arguments.add("LIST_PARAMETERS", [this](Kernel& kernel, unsigned at) {
        return NeighbourList::bind(neighbours_.get(), state_, kernel, at);
    });
    arguments.add("TILE_PARAMETERS", [this](Kernel& kernel, unsigned at) {
        const Tiles* tiles = neighbours_ ? neighbours_->tiles() : nullptr;
        return tiles ? kernel.set_from(at, tiles->descriptions) : at;
    });
    forces_.add_arrays_to(arguments);
    return arguments;
}

BatchReport VerletStepper::measure(const StepMoment& moment) {
    bind_arguments();
    state_.queue().copy(state_.velocity, state_.midway_velocity, state_.midway_velocity.bytes());
    state_.queue().copy(state_.spin, state_.midway_spin, state_.midway_spin.bytes());
    if (link_)
        link_->queue_measurement();
    queue_settle(0, moment);
    return watch_.collect(1, settling_groups());
}

/// All but the leading step and moment. Sorting and growing the list replace buffers.
void VerletStepper::bind_arguments() {
    move_.bind(move_.kernel, leading_parameters);
    for (StepKernel& pass : second_half())
        pass.bind(pass.kernel, leading_parameters);
}

void VerletStepper::launch(StepKernel& launched, cl_uint step, const StepMoment& moment) {
    Kernel& kernel = launched.kernel;
    kernel.set(0, step);
    moment.set_on(kernel, 1, state_.precision());
    if (traced_)
        traced_->arm(kernel, moment.number);
    const Tiles* tiles = launched.takes_tiles ? neighbours_->tiles() : nullptr;
    const std::size_t groups = tiles ? tiles->count() : launched.groups;
    const std::size_t size = tiles ? tiles->items() : state_.group_size();
    // Slices of one length leave no short one at the end, which would not fill the device.
    const std::size_t slices = (groups - 1) / launched.most_groups + 1, each = (groups - 1) / slices + 1;
    for (std::size_t first = 0; first < groups; first += each)
        state_.queue().launch(
            kernel,
            {.global = {std::min(each, groups - first) * size, 1, 1}, .local = {size}, .offset = {first * size}});
}

void VerletStepper::queue_settle(cl_uint step, const StepMoment& moment) {
    for (StepKernel& pass : second_half())
        launch(pass, step, moment);
    if (!watches_itself_)
        watch_.queue_step(step);
}

BatchReport VerletStepper::take_steps(const StepClock& clock, std::span<const StepMoment> moments) {
    BatchReport total;
    // After a rebuild the first step is already half done; a call never returns in that condition.
    bool moved = false;
    while (total.steps.size() < moments.size() && !total.has_fault()) {
        bind_arguments();
        const cl_uint steps = steps_worth_queueing(moments.size() - total.steps.size(), settling_groups());
        for (cl_uint step = 0; step < steps; ++step) {
            const StepMoment& moment = moments[total.steps.size() + step];
            if (!(moved && step == 0)) {
                if (moment.minimising)
                    minimizer_.value().queue(step, moment, inputs_.constants);
                launch(move_, step, moment);
                if (neighbours_)
                    neighbours_->queue_check(step);
            }
            if (link_)
                link_->queue_step(step, {moment.number, clock.time_at(moment.number)});
            queue_settle(step, moment);
            watch_.show_observers(step, moment.number);
        }
        const BatchReport report = watch_.collect(steps, settling_groups());
        total.append(report);
        age_list(report);
        moved = report.halted_midway;
        if (link_ && (moved || report.has_fault()))
            total.kernel_stop = link_->recover();
        if (total.kernel_stop) {
            state_.launch(move_back_.with(state_.count(), state_.world, state_.index, before_move_, state_.previous,
                                          state_.position, state_.velocity, state_.force, state_.origin));
            break;
        }
        if (moved)
            rebuild_list();
    }
    return total;
}

} // namespace nanscope
