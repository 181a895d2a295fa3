#include "sim/diagnose/physics/step_lab.h"

#include "sim/base/random.h"
#include "sim/diagnose/physics/program_states.h"
#include "sim/diagnose/physics/state_columns.h"
#include "sim/diagnose/text/mending.h"
#include "sim/diagnose/workload.h"
#include "sim/system/close_pairs.h"
#include "sim/user/runtime/tracer.h"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

constexpr Budget question_budget{.times_the_run = 2, .least = 2e9, .most = 20e9};
/// A step in the lab is in double precision, is waited for, and carries every particle to the host and back.
constexpr double double_slowdown = 2, work_per_lab_step = 3e5, work_per_carried_particle = 2e3;
/// The square of a nudge and the rounding of what it changes must both be far below it.
constexpr Resolution in_double_precision{
    .nudge = 1e-5, .rounding = 1e-14, .least_answer = 1e-4, .least_imbalance = 0.005, .finest_share = 1e-6};
constexpr Resolution as_recorded{
    .nudge = 3e-3, .rounding = 1e-6, .least_answer = 1e-2, .least_imbalance = 0.05, .finest_share = 1e-2};
/// If more than this share of a program's particles jump past a neighbour in a step, it has sorted them.
constexpr double most_jumps = 0.1;
/// The step that refreshes stored forces is this much shorter. Kernels may divide by dt, so it cannot be 0.
constexpr double least_step_divisor = 1e9;
/// A cure must hold so many times as long as the run did, and for so many steps more.
constexpr double cure_lifetimes = 1.5, cure_margin = 50;
constexpr std::int64_t most_round_trips = 200;

} // namespace

StepEffect StepEffect::operator-(const StepEffect& other) const {
    StepEffect difference = *this;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        difference.moves[i] -= other.moves[i];
        difference.kicks[i] -= other.kicks[i];
    }
    return difference;
}

double typical_length(const Vectors& vectors) {
    double sum = 0;
    for (const Vec3& vector : vectors)
        sum += glm::dot(vector, vector);
    return std::sqrt(sum / static_cast<double>(vectors.size()));
}

std::vector<std::int64_t> steps_to_question(Investigation& investigation) {
    // The state must come from the kernels that are questioned.
    std::int64_t first = investigation.run().first_step();
    for (const Change& change : investigation.given.recording.changes)
        first = change.kernel && change.step <= investigation.given.step ? std::max(first, change.step) : first;
    const std::int64_t span = investigation.given.step - first;
    const std::int64_t late = std::max(std::min<std::int64_t>(0, span - 1),
                                       span - (investigation.given.fault ? std::max<std::int64_t>(3, span / 50) : 1));
    std::vector<std::int64_t> steps;
    for (const std::int64_t offset : {std::min<std::int64_t>(span / 10, 50), span / 4, span / 2, 3 * span / 4,
                                      investigation.given.fault ? 9 * span / 10 : 0, late})
        if (offset >= 0 && offset <= late && (steps.empty() || first + offset > steps.back()))
            steps.push_back(first + offset);
    return steps;
}

std::int64_t StepLab::allowance(Investigation& investigation) {
    const double plain = investigation.workload().plain;
    return steps_within(question_budget.for_run(plain, investigation.given.step),
                        double_slowdown * plain + work_per_lab_step +
                            work_per_carried_particle * static_cast<double>(investigation.setup().particles.size()));
}

StepLab::StepLab(Investigation& investigation)
    : investigation_(investigation), setup_(investigation.final_setup()),
      resolution_(setup_.program ? as_recorded : in_double_precision), refresh_divisor_(least_step_divisor),
      dt_(investigation.scene.get(keys::dt)) {
    prepare_scene();
    Engine& engine = engine_for({});
    const auto taken_from_the_run = [&](std::int64_t step) {
        investigation.go_to(step);
        StoredState state = investigation.run().engine().store();
        state.forget_anchors();
        engine.load(state);
        (state = engine.store()).forget_anchors();
        return state;
    };
    first_ = taken_from_the_run(investigation.run().first_step());
    for (const std::int64_t step : steps_to_question(investigation))
        states_.push_back(taken_from_the_run(step));
    find_scales();
    try {
        const StoredState shaken =
            nudged(states_.empty() ? first_ : states_.back(), "position", jitter(shake_share * spacing_, 0));
        const Vectors fresh = state_after(shaken).vectors("velocity");
        needs_refreshing_ = fresh != state_after(shaken, {.refreshes = false}).vectors("velocity");
        if (needs_refreshing_ && stores_noise(shaken, fresh))
            refresh_divisor_ = instant_divisor;
    } catch (const LabFault&) {
        needs_refreshing_ = true;
    }
}

/// A random force goes as 1/sqrt(dt). One that was stored in a step of no length would drown all others in the next.
bool StepLab::stores_noise(const StoredState& start, const Vectors& velocities_after) {
    const auto kick_size = [&](const Vectors& after) {
        return typical_length((StepEffect{after, after} - StepEffect{after, start.vectors("velocity")}).kicks);
    };
    refresh_divisor_ = instant_divisor;
    const double calm = kick_size(state_after(start).vectors("velocity"));
    refresh_divisor_ = least_step_divisor;
    return kick_size(velocities_after) > telling_speed_ratio * calm;
}

void StepLab::prepare_scene() {
    std::ranges::replace(setup_.box.boundary, Boundary::Wall, Boundary::Open);
    setup_.scene.set(keys::watch::max_speed, std::string("off"));
    if (!setup_.program)
        setup_.scene.set("precision", std::string("double"));
    else if (setup_.program->end_of(investigation_.given.step).layout.velocity[0].buffer == no_buffer)
        throw InputError("it is not known where the program keeps its velocities");
}

void StepLab::find_scales() {
    const StoredState& early = states_.empty() ? first_ : states_[0];
    const Vectors positions = early.vectors("position");
    Vec3 extent{0};
    const Vectors latest = (states_.empty() ? first_ : states_.back()).vectors("position"); // a cloth starts flat
    for (const Vec3& position : latest)
        extent = glm::max(extent, glm::abs(position - latest[0]));
    // A lone particle spans only the axes that it moves along.
    if (extent == Vec3(0))
        extent = glm::abs(early.vectors("velocity")[0]);
    for (int axis = 0; axis < 3; ++axis)
        axes_[axis] = axis < setup_.box.dimensions() && (extent[axis] > 0 || extent == Vec3(0)) ? 1 : 0;
    const double spacing = typical_spacing(positions);
    spacing_ = spacing > 0 ? spacing : setup_.box.shortest_edge() / 10;
    small_length_ = resolution_.nudge * spacing_;
    // Particles at rest have no speed to go by. One that crosses its spacing in a hundred steps is brisk.
    small_speed_ = std::max(resolution_.nudge * typical_length(early.vectors("velocity")), small_length_ / dt_ / 100);
}

Vectors StepLab::jitter(double size, std::uint64_t draw) const {
    Vectors amounts(setup_.particles.size());
    for (std::size_t i = 0; i < amounts.size(); ++i)
        amounts[i] = size * axes_ * gaussian_vector(draw, RandomStream::Position, i);
    return amounts;
}

bool StepLab::holds_particles(const std::string& array) const {
    if (!setup_.program)
        return false;
    // Buffers may swap their parts from step to step.
    for (const std::int64_t step :
         {investigation_.given.step, std::max(first_.sample.step, investigation_.given.step - 1)}) {
        const ParticleLayout layout = setup_.program->end_of(step).layout;
        for (const auto& axes : {layout.position, layout.velocity})
            for (const Coordinate& place : axes)
                if (place.buffer != no_buffer && program_buffer_name(place.buffer) == array)
                    return true;
    }
    return false;
}

Engine& StepLab::engine_for(const StepTerms& terms) {
    if (const OddLine* odd = terms.change.mending) {
        if (!mended_.contains(odd))
            mended_[odd] = engine_with_mending(investigation_, setup_, *odd);
        if (!mended_[odd])
            throw LabFault();
        return *mended_[odd];
    }
    // Without probes, a program's replay would go back to what the program itself computed.
    const bool is_traced = terms.change.alteration || terms.taped || setup_.program;
    std::unique_ptr<Engine>& engine = is_traced ? traced_ : plain_;
    if (!engine) {
        investigation_.report(is_traced ? "Building the kernels with probes, for single steps"
                                        : "Building the kernels in double precision");
        Setup setup = setup_;
        if (is_traced)
            setup.tracing = trace_everything;
        engine = std::make_unique<Engine>(investigation_.given.context, std::move(setup));
    }
    return *engine;
}

StoredState StepLab::as_held(StoredState state) const {
    if (!setup_.program)
        return state;
    const ParticleLayout layout = setup_.program->end_of(state.sample.step).layout;
    return with_buffers_edited(std::move(state), layout);
}

StoredState StepLab::advanced(Engine& engine, const StoredState& start, double dt, const StepTerms& terms,
                              std::int64_t steps) {
    investigation_.progress.check();
    if (!setup_.program && engine.scene().get(keys::dt) != dt) {
        Scene scene = engine.scene();
        scene.set(keys::dt, dt);
        engine.configure(scene, nullptr);
    }
    engine.load(as_held(start));
    if (engine.tracer())
        engine.tracer()->give(
            {.focus = terms.taped, .tapes = terms.taped.has_value(), .alteration = terms.change.alteration});
    if (engine.advance(steps).empty() || engine.fault())
        throw LabFault();
    if (terms.taped) {
        const std::vector<TraceRecord> more = engine.tracer()->tape();
        tape_.insert(tape_.end(), more.begin(), more.end());
    }
    StoredState end = engine.store();
    end.forget_anchors();
    return end;
}

StoredState StepLab::state_after(const StoredState& start, const StepTerms& terms) {
    Engine& engine = engine_for(terms);
    // Stored noise is too strong for a step that is longer than the one which drew it.
    if (!terms.refreshes || !needs_refreshing_ ||
        (refresh_divisor_ == instant_divisor && terms.dt_divisor < instant_divisor))
        return advanced(engine, start, dt_ / terms.dt_divisor, terms);
    StoredState fresh = start;
    for (Array& array : advanced(engine, start, dt_ / refresh_divisor_, terms).arrays)
        // Even such a step bounces a particle that is in a wall.
        if (array.name != "position" && array.name != "velocity")
            *fresh.find(array.name) = std::move(array);
    return advanced(engine, fresh, dt_ / terms.dt_divisor, terms);
}

StepEffect StepLab::effect_of(const StoredState& given, const StepTerms& terms) {
    const StoredState start = as_held(given);
    const StoredState end = state_after(start, terms);
    StepEffect effect = StepEffect{end.vectors("position"), end.vectors("velocity")} -
                        StepEffect{start.vectors("position"), start.vectors("velocity")};
    for (Vec3& move : effect.moves)
        move = setup_.box.nearest_image(move);
    const auto jumps =
        std::ranges::count_if(effect.moves, [&](const Vec3& move) { return glm::length(move) > spacing_; });
    if (setup_.program && static_cast<double>(jumps) > most_jumps * static_cast<double>(effect.moves.size()))
        throw LabFault();
    return effect;
}

std::vector<TraceRecord> StepLab::tape_of(const StoredState& start, std::size_t item, StepTerms terms) {
    terms.taped = item;
    tape_.clear();
    state_after(start, terms);
    return std::move(tape_);
}

const std::vector<TraceSite>& StepLab::sites() {
    return engine_for({.taped = 0}).tracer()->sites();
}

bool StepLab::cures_fault(const KernelChange& change, const std::function<void(StoredState&)>& edit) {
    const auto steps = static_cast<std::int64_t>(
        cure_lifetimes * static_cast<double>(investigation_.given.step - first_.sample.step) + cure_margin);
    if (steps > allowance(investigation_))
        return false;
    // Carrying the state to the host costs far more than a small step. A run that holds with the edit done only now
    // and then needs no more of it.
    const std::int64_t stride = steps / most_round_trips + 1;
    return stays_calm(steps, stride, change, edit) || (edit && stride > 1 && stays_calm(steps, 1, change, edit));
}

bool StepLab::stays_calm(std::int64_t steps, std::int64_t stride, const KernelChange& change,
                         const std::function<void(StoredState&)>& edit) {
    StoredState state = first_;
    try {
        for (std::int64_t step = 0; step < steps; step += stride) {
            if (edit)
                edit(state);
            state = advanced(engine_for({.change = change}), state, dt_, {.change = change}, stride);
            if (state.sample.max_speed > investigation_.last_speed() / telling_speed_ratio)
                return false;
        }
    } catch (const LabFault&) {
        return false;
    }
    return true;
}

} // namespace nanscope
