#include "sim/diagnose/experiments.h"

#include "sim/core/close_pairs.h"
#include "sim/core/text.h"
#include "sim/device/context.h"
#include "sim/engine/admission.h"
#include "sim/user/compile.h"
#include "sim/user/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

using Outcome = Experiment::Outcome;

Experiments::Experiments(Investigation& investigation) : investigation_(investigation) {
    const Case& given = investigation.given;
    const double dt = investigation.scene.number("dt");
    const bool was_altered = std::ranges::any_of(
        given.recording.changes, [&](const Change& change) { return change.step > 0 && change.step <= given.step; });
    const bool is_long = given.step > 2000 && investigation.cost_of(static_cast<double>(given.step)) > 3;
    if (was_altered || is_long || investigation.run.first_step() > 0) {
        Numbers speeds;
        for (const PlotPoint& point : given.recording.history.points(&Sample::max_speed))
            if (std::isfinite(point.value))
                speeds.push_back(point.value);
        std::ranges::sort(speeds);
        const double usual = speeds.empty() ? 0 : speeds[speeds.size() / 4];
        const std::int64_t trouble = investigation.ran_away() ? investigation.start_of_growth(2 * usual) : given.step;
        investigation.go_to(std::max(investigation.run.first_step(), trouble - 20));
        from_step_ = investigation.run.step();
    }
    if (from_step_ > 0) {
        start_ = investigation.run.engine().store();
        start_->forget_anchors();
        start_time_ = start_->sample.time;
    }
    const auto failing_steps = static_cast<double>(given.fault.value().step - from_step_);
    fault_time_ = start_time_ + failing_steps * dt;
    const double intended = from_step_ == 0 ? static_cast<double>(given.intended_steps) : 0;
    end_time_ = start_time_ + dt * std::max(intended, std::max(1.5 * failing_steps, intended > 0 ? 10.0 : 300.0));
}

double Experiments::Trial::peak_until(double time) const {
    double peak = 0;
    for (const auto& [when, speed] : records)
        peak = when <= time ? speed : peak;
    return peak;
}

double Experiments::ample_seconds() const {
    return std::clamp(5 * investigation_.cost_of((end_time_ - start_time_) / investigation_.scene.number("dt")), 2.0,
                      30.0);
}

void Experiments::carry_out(Trial& trial, double seconds) {
    Experiment& result = trial.result;
    Setup setup = investigation_.final_setup();
    for (const auto& [key, value] : result.settings)
        setup.scene.set(key, value);
    if (std::ranges::count(result.settings, "separate_overlaps", &Setting::key) > 0)
        push_apart(setup.particles.positions, setup.particles.radii, setup.box);
    check_admissible(investigation_.given.context->device(), setup.scene, setup.box, setup.particles.size(), {});
    const double dt = setup.scene.number("dt");
    const bool starts_anew = !start_ || std::ranges::count(result.settings, "separate_overlaps", &Setting::key) > 0;
    Engine engine(investigation_.given.context, std::move(setup));
    if (!starts_anew)
        engine.load(*start_);
    result.from_step = engine.step();

    const auto note = [&](const Sample& sample) {
        if (!(sample.max_speed <= result.peak_speed * 1.02))
            trial.records.emplace_back(sample.time, result.peak_speed = sample.max_speed);
    };
    note(engine.sample());
    const auto steps = static_cast<std::int64_t>(std::ceil((end_time_ - start_time_) / dt - 1e-6));
    advance_within(seconds, steps, investigation_.progress, [&](std::int64_t some) {
        const std::vector<Sample> samples = engine.advance(some);
        std::ranges::for_each(samples, note);
        return std::ssize(samples);
    });
    result.steps = engine.step() - result.from_step;
    result.time = engine.sample().time;
    const std::string reached = fmt::format("t = {:.4g} ({})", result.time, counted(result.steps, "step"));
    if (engine.fault()) {
        result.outcome = Outcome::Failed;
        result.detail = fmt::format("{} at {}", name_of(engine.fault()->kind), reached);
    } else if (result.peak_speed > 1e4 * std::max(investigation_.resolved_speed(), investigation_.first_speed())) {
        result.outcome = Outcome::RanAway;
        result.detail = fmt::format("stayed finite, but reached a speed of {:.3g} by {}", result.peak_speed, reached);
    } else {
        result.outcome = result.steps < steps ? Outcome::Unfinished : Outcome::Held;
        result.detail = result.steps < steps
                            ? fmt::format("no fault until {}, where it was cut short of t = {:.4g}", reached, end_time_)
                            : "held until " + reached;
    }
}

const Experiments::Trial& Experiments::run(const std::string& name, const std::vector<Setting>& settings,
                                           double seconds) {
    const auto [entry, is_new] = trials_.try_emplace(name, Trial{{name, settings}});
    if (!is_new)
        return entry->second;
    investigation_.progress.report("Trying " + name, 0.55 + 0.04 * static_cast<double>(trials_.size()));
    try {
        carry_out(entry->second, seconds);
    } catch (const std::runtime_error& error) {
        entry->second.result.outcome = Outcome::Refused;
        entry->second.result.detail = "could not be run: " + describe(error);
    }
    investigation_.findings.experiments.push_back(entry->second.result);
    return entry->second;
}

/// A variant that is too slow to finish has still held if it lasted many times as long as the run did.
bool Experiments::is_as_good_as_held(const Experiment& experiment) const {
    const double dt = investigation_.scene.number("dt");
    return experiment.outcome == Outcome::Held ||
           (experiment.outcome == Outcome::Unfinished &&
            experiment.time - start_time_ >= 4 * (fault_time_ - start_time_ + dt));
}

bool Experiments::holds_in_double() {
    return investigation_.scene.precision() == Precision::Single &&
           is_as_good_as_held(run("double precision", {{"precision", std::string("double")}}, ample_seconds()).result);
}

std::optional<std::int64_t> Experiments::double_fails_at() {
    if (holds_in_double() || !trials_.contains("double precision"))
        return std::nullopt;
    const Experiment& result = trials_.at("double precision").result;
    return result.outcome == Outcome::Failed ? std::optional(result.from_step + result.steps) : std::nullopt;
}

bool Experiments::holds_in_strict_math() {
    const std::string options = investigation_.scene.text("build_options");
    const std::string strict = without_relaxed_math(options);
    return strict != options &&
           is_as_good_as_held(
               run("strict math", {{"build_options", std::string(trimmed(strict))}}, ample_seconds()).result);
}

bool Experiments::holds_without_contraction() {
    return investigation_.scene.flag("fma") &&
           is_as_good_as_held(run("no contraction", {{"fma", false}}, ample_seconds()).result);
}

Experiment Experiments::pushed_apart() {
    Experiment result = run("the particles pushed apart", {{"separate_overlaps", true}}, ample_seconds()).result;
    result.outcome = is_as_good_as_held(result) ? Outcome::Held : result.outcome;
    return result;
}

std::optional<Experiments::Cure> Experiments::cure_by_time_step(bool in_earnest) {
    const KernelInfo* kernels = investigation_.run.engine().kernel_info();
    if (!uses_builtin_integrator(investigation_.scene) &&
        std::ranges::count(kernels->bindings, meaning_of(Supply::Dt), &BindingRow::gets) == 0) {
        investigation_.findings.notes.emplace_back("No kernel takes dt, so smaller time steps could not be tried.");
        return std::nullopt;
    }
    std::optional<Cure> cure;
    const Trial* candidate = nullptr;
    for (const int divisor : {2, 4, 10, 30, 100, 300, 1000}) {
        const double dt = parse_number(fmt::format("{:.3g}", investigation_.scene.number("dt") / divisor)).value();
        const Trial& trial = run(fmt::format("dt = {} (1/{})", dt, divisor), {{"dt", dt}},
                                 !in_earnest ? 0.25
                                 : candidate ? ample_seconds() / 2
                                             : ample_seconds());
        const Experiment& result = trial.result;
        const bool stood = result.outcome == Outcome::Held || result.outcome == Outcome::Unfinished;
        // An unstable run can stay finite, so a rung counts only if the next is about as calm.
        if (candidate && stood && candidate->peak_until(result.time) <= 10 * result.peak_speed) {
            ++cure.value().rungs_held;
            if (in_earnest || cure->rungs_held == 3 || result.outcome == Outcome::Unfinished)
                return cure;
        } else if (is_as_good_as_held(result)) {
            candidate = &trial;
            cure = Cure{dt, trial.peak_until(fault_time_), 1};
        } else {
            candidate = nullptr;
            cure.reset();
            if (result.outcome == Outcome::Unfinished || result.outcome == Outcome::Refused)
                break;
        }
    }
    return cure;
}

} // namespace nanscope
