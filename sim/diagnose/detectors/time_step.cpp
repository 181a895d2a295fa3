#include "sim/base/text.h"
#include "sim/diagnose/bad_operation.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/experiments.h"
#include "sim/diagnose/time_step_ladder.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace nanscope {

namespace {

/// One smaller step can dodge a zero or a rounding error by luck. So many in a row do not.
constexpr int firm_rungs = 3;
/// Values that merely do not fit their type overflow by this step. Later ones have grown.
constexpr std::int64_t last_step_without_growth = 2;
/// The runaway is dated from where the run gets this much faster than the variant that holds.
constexpr double onset_speed_ratio = 2;
/// As long as the shortest experiment.
constexpr std::int64_t least_past_steps = 300;

/// Whether the bad operation is one that too long a step leads to, although the speeds show nothing.
bool is_sign_of_instability(Investigation& investigation, const BadOperation& operation) {
    const std::int64_t step = investigation.fault().step;
    // A step that overshoots the edge of a domain does so in double too.
    if (operation.cause.kind == CauseClass::DomainError)
        return operation.cause.operands[0] != 0 && investigation.experiments().double_fails_at() == step;
    return operation.cause.kind == CauseClass::Range && step > last_step_without_growth;
}

Cause describe_time_step(Investigation& investigation, const Ladder::Cure& cure, const BadOperation* last_straw) {
    const Fault& fault = investigation.fault();
    const bool speeds_ran_away = investigation.last_speed() > onset_speed_ratio * cure.calm_speed;
    Cause cause{
        .kind = CauseClass::TimeStep,
        .step = investigation.start_of_growth(onset_speed_ratio * cure.calm_speed),
        .stable_dt = cure.dt,
        .remedy = Remedy{fmt::format("Use dt = {}", cure.dt), {"dt", cure.dt}, investigation.experiments().from_step()},
        .chain = last_straw ? last_straw->cause.chain : std::vector<TraceRecord>()};
    // A buffer can blow up beside calm particles, and then the fastest of them has nothing to do with it.
    cause.particles = speeds_ran_away || fault.buffer.empty()
                          ? investigation.ids_of({fastest_of(investigation.particles_at(cause.step))})
                          : offender_ids(fault);
    if (TracedReplay* replay = investigation.kernel_replay();
        replay && !cause.particles.empty() && cause.step > std::max<std::int64_t>(0, replay->earliest()))
        cause.values = replay->values_of(investigation.index_of(cause.particles[0]), cause.step);
    const std::string onset =
        speeds_ran_away
            ? fmt::format("speeds run away from step {}, led by {}", with_commas(cause.step),
                          particles_text(cause.particles))
            : fmt::format("{} fails at step {}", fault.buffer.empty() ? "it" : fault.buffer, with_commas(fault.step));
    cause.summary =
        fmt::format("With dt = {} the steps are too long for this motion, and {}. With dt = {} the same run "
                    "holds for as long as it was tried, until t = {:.4g}.",
                    investigation.scene.get(keys::dt), onset, cure.dt, cure.held_until);
    cause.advice = shorter_step_advice(investigation.scene, cure.dt);
    return cause;
}

/// Where no smaller step can be afforded, the run's own past may have tried one: it held, and then only dt was raised.
std::optional<Cause> raised_time_step(Investigation& investigation, const Ladder& ladder) {
    const Recording& recording = investigation.given.recording;
    const std::int64_t fault_step = investigation.fault().step;
    double dt = recording.setup->scene.get(keys::dt);
    std::int64_t since = investigation.run().first_step();
    std::optional<Cause> cause;
    for (const Change& change : recording.changes) {
        if (change.step >= fault_step)
            break;
        const auto new_dt = std::ranges::find(change.settings, std::string(keys::dt), &Setting::key);
        const std::int64_t held = change.step - std::exchange(since, change.step);
        if (new_dt == change.settings.end() || change.settings.size() > 1)
            cause.reset();
        else if (held >= std::max(least_past_steps, fault_step - change.step) &&
                 dt < ladder.finest_failed.value_or(investigation.scene.get(keys::dt)))
            cause = Cause{.kind = CauseClass::TimeStep,
                          .step = change.step + 1,
                          .particles = offender_ids(investigation.fault()),
                          .summary =
                              fmt::format("With dt = {} the run held for {}. After step {} only dt was changed, and "
                                          "the fault came at step {}. The smaller step was not tried again.",
                                          dt, counted(held, "step"), with_commas(change.step), with_commas(fault_step)),
                          .advice = shorter_step_advice(investigation.scene, dt),
                          .stable_dt = dt};
        if (new_dt != change.settings.end())
            dt = as_number(new_dt->value).value_or(dt);
    }
    return cause;
}

Detection describe_ladder(const Ladder& ladder) {
    const std::string failed =
        ladder.finest_failed ? fmt::format("Time steps down to {} fail too.", *ladder.finest_failed) : "";
    switch (ladder.end) {
    case Ladder::End::Cured:
        return Detection::partial(
            fmt::format("The run holds with dt = {}, but shows no sign of instability, so that may be luck.",
                        ladder.cure.value().dt));
    case Ladder::End::OnlyDelays:
        return Detection::clear(
            "A smaller time step only delays the fault: with half the step it comes about twice as late.");
    case Ladder::End::SameMotion:
        return Detection::clear("Under the same speed limit, smaller time steps fail about as soon.");
    case Ladder::End::TakesNoStep:
        return Detection::not_checked("No kernel takes dt, so smaller time steps could not be tried.");
    case Ladder::End::OutOfWork:
        return ladder.finest_failed
                   ? Detection::partial(failed + " Smaller ones would take more work than is allowed.")
                   : Detection::not_checked("A smaller time step would take more work than is allowed.");
    case Ladder::End::NoRungHeld: break;
    }
    return ladder.finest_failed ? Detection::clear(failed)
                                : Detection::not_checked("No smaller time step could be run.");
}

Detection look_for_time_step(Investigation& investigation) {
    if (symptom_of(investigation) == Symptom::BadMotion) {
        const Ladder ladder = try_smaller_time_steps(investigation, Effort::Earnest);
        if (ladder.cure)
            return Detection::found(describe_time_step(investigation, *ladder.cure, nullptr));
        std::optional<Cause> raised =
            ladder.end == Ladder::End::OutOfWork ? raised_time_step(investigation, ladder) : std::nullopt;
        return raised ? Detection::found(std::move(*raised)) : describe_ladder(ladder);
    }
    // A NaN among ordinary values is mostly the operation's own fault, unless something had been growing.
    const BadOperation* operation = investigation.bad_operation();
    const bool overflows = !operation || operation->cause.kind == CauseClass::Range;
    const bool has_grown =
        (investigation.had_grown() && investigation.first_speed() > 0) ||
        (!investigation.fault().buffer.empty() && investigation.fault().step > last_step_without_growth);
    const Ladder ladder =
        try_smaller_time_steps(investigation, overflows && has_grown ? Effort::Earnest : Effort::Brief, firm_rungs);
    const std::optional<Ladder::Cure>& cure = ladder.cure;
    if (cure && (investigation.last_speed() > telling_speed_ratio * cure->calm_speed ||
                 (cure->rungs_held >= firm_rungs && operation && is_sign_of_instability(investigation, *operation))))
        return Detection::found(describe_time_step(investigation, *cure, operation));
    return describe_ladder(ladder);
}

} // namespace

Detector time_step_detector() {
    return {.name = "time_step",
            .title = "Too large a time step",
            .needs = {.symptoms = {Symptom::BadNumber, Symptom::BadMotion}, .variants = true},
            .look = look_for_time_step};
}

} // namespace nanscope
