#include "sim/diagnose/explain.h"

#include "sim/core/text.h"
#include "sim/diagnose/causes.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <filesystem>

namespace nanscope {

namespace {

/// Tries the kinds of cause in the order in which they outrank each other.
class Diagnosis {
public:
    explicit Diagnosis(Investigation& investigation)
        : investigation_(investigation), fault_(investigation.given.fault),
          has_kernels_(investigation.given.recording.setup->kernel.has_value()) {}

    std::optional<Cause> cause() {
        if (!fault_)
            return has_kernels_ ? either(memory_fault(), [this] { return masked_nan(INT64_MAX); }) : std::nullopt;
        if (fault_->kernel)
            return guard_fault();
        if (std::optional<Cause> found = either(find_bad_input(investigation_), [this] { return memory_fault(); }))
            return found;
        experiments_.emplace(investigation_);
        stage("Looking for overlaps", 0.3);
        return either(find_overlap(investigation_, *experiments_), [this] {
            return fault_->kind == FaultKind::NonFinite && !investigation_.ran_away() ? bad_number() : bad_motion();
        });
    }

private:
    template <class Otherwise>
    static std::optional<Cause> either(std::optional<Cause> first, Otherwise otherwise) {
        return first ? std::move(first) : otherwise();
    }

    void stage(const std::string& name, double fraction) const {
        investigation_.progress.check();
        investigation_.progress.report(name, fraction);
    }

    TracedReplay* replay() {
        if (!replay_) {
            investigation_.progress.report("Building the kernels with probes", 0.1);
            replay_ = TracedReplay::make(investigation_);
        }
        return replay_->get();
    }

    const TracedReplay::Pass& surveyed() {
        if (!surveyed_)
            surveyed_ = has_kernels_ ? survey(investigation_, *replay()) : TracedReplay::Pass();
        return *surveyed_;
    }

    std::optional<Cause> memory_fault() {
        if (!has_kernels_ || !replay())
            return std::nullopt;
        stage("Looking for races and unwritten reads", 0.2);
        return find_memory_fault(investigation_, *replay());
    }

    std::optional<Cause> masked_nan(std::int64_t last_step) {
        if (!has_kernels_ || !replay())
            return std::nullopt;
        stage("Looking for swallowed NaNs", 0.4);
        return find_masked_nan(investigation_, *replay(), surveyed(), last_step);
    }

    std::optional<Cause> bad_operation() {
        if (fault_->kind != FaultKind::NonFinite || !replay())
            return std::nullopt;
        stage("Tracing the bad step", 0.5);
        return find_bad_operation(investigation_, *replay(), surveyed(), *experiments_);
    }

    Cause guard_fault() {
        Cause cause = describe_guard_fault(investigation_, *fault_);
        if (!fault_->offenders.empty() && fault_->kind == FaultKind::OutOfBounds && replay())
            cause.values = replay()->values_of(investigation_.index_of(fault_->offenders[0].id), fault_->step);
        if (investigation_.ran_away())
            cause.advice += fmt::format(" Speeds had already run away to {:.3g}: with watch.max_speed = \"auto\" the "
                                        "run stops, and is explained, there.",
                                        investigation_.last_speed());
        return cause;
    }

    /// A NaN or Inf among ordinary values.
    Cause bad_number() {
        if (experiments_->holds_in_strict_math())
            return blame_relaxed_math(investigation_, replay());
        std::optional<Cause> operation = bad_operation();
        // What fails at the same step in double is no matter of rounding.
        if (experiments_->double_fails_at() != fault_->step)
            experiments_->holds_without_contraction();
        // A run that had grown wild may fail by any operation, so then the ladder decides.
        const bool had_grown =
            investigation_.last_speed() > 3 * investigation_.first_speed() && investigation_.first_speed() > 0;
        const std::optional<Experiments::Cure> cure =
            experiments_->cure_by_time_step(had_grown && (!operation || operation->kind == CauseClass::Range));
        // A zero or a rounding error can be dodged by luck; a step that overshoots fails in double too, and at no finer
        // rung.
        const bool is_firm = cure && cure->rungs_held >= 3 && operation;
        const bool overshoots = is_firm && operation->kind == CauseClass::DomainError && operation->operands[0] != 0 &&
                                experiments_->double_fails_at() == fault_->step;
        // Values that merely do not fit would overflow at any time step. These have grown, though not as speeds.
        const bool swells = is_firm && operation->kind == CauseClass::Range && fault_->step > 2;
        if (cure && (overshoots || swells || investigation_.last_speed() > 3 * cure->calm_speed))
            return time_step(*cure, operation);
        if (operation)
            return *operation;
        if (std::optional<Cause> file = find_bad_argument_file(*investigation_.given.recording.setup))
            return *file;
        if (experiments_->holds_in_double() && fault_->step <= 1)
            return {.kind = CauseClass::Range,
                    .step = fault_->step,
                    .particles = offender_ids(*fault_),
                    .summary =
                        "The first forces are not finite in single precision. In double precision the run holds.",
                    .advice = "Choose units that bring the values near 1, or set precision = \"double\".",
                    .remedy = Remedy{"Use double precision", {"precision", std::string("double")}}};
        return unknown();
    }

    /// Speeds that ran away, or a particle that got out.
    Cause bad_motion() {
        const std::int64_t onset = investigation_.start_of_growth(investigation_.resolved_speed());
        if (std::optional<Cause> masked = masked_nan(onset))
            return *masked;
        stage("Following the runaway back", 0.5);
        if (std::optional<Cause> rule = find_gaining_rule(investigation_, has_kernels_ ? replay() : nullptr)) {
            experiments_->cure_by_time_step(false);
            return *rule;
        }
        const bool leaks = fault_->kind == FaultKind::Escaped && !uses_builtin_integrator(investigation_.scene) &&
                           !investigation_.ran_away();
        const Offender* first = fault_->offenders.empty() ? nullptr : &fault_->offenders[0];
        const bool creeps = leaks && glm::length(first->velocity) * investigation_.scene.number("dt") < first->radius;
        const std::optional<Experiments::Cure> cure = experiments_->cure_by_time_step(!creeps);
        if (experiments_->holds_in_strict_math() && !cure)
            return blame_relaxed_math(investigation_, replay());
        if (creeps || (leaks && !cure))
            return blame_leaking_wall(investigation_, replay());
        if (cure)
            return time_step(*cure, std::nullopt);
        if (std::optional<Cause> operation = bad_operation();
            operation && (operation->kind != CauseClass::Range || operation->remedy))
            return *operation;
        experiments_->holds_in_double();
        experiments_->holds_without_contraction();
        return unknown();
    }

    Cause time_step(const Experiments::Cure& cure, const std::optional<Cause>& last_straw) {
        Cause cause = blame_time_step(investigation_, *experiments_, cure, has_kernels_ ? replay() : nullptr);
        if (last_straw)
            cause.chain = last_straw->chain;
        return cause;
    }

    Cause unknown() {
        Cause cause{.step = fault_->step, .particles = offender_ids(*fault_)};
        if (investigation_.ran_away()) {
            cause.step = investigation_.start_of_growth(10 * investigation_.first_speed());
            cause.particles = investigation_.ids_of({fastest_of(investigation_.particles_at(cause.step))});
        }
        if (has_kernels_ && replay() && !cause.particles.empty() && cause.step > replay()->earliest())
            cause.values = replay()->values_of(investigation_.index_of(cause.particles[0]), cause.step);
        Texts ruled_out{"bad input", "an overlap at the start"};
        if (has_kernels_ && replay())
            ruled_out.insert(ruled_out.end(), {"a race", "an unwritten read"});
        Texts helped;
        for (const Experiment& experiment : investigation_.findings.experiments)
            if (experiment.outcome == Experiment::Outcome::Held)
                helped.push_back(experiment.name);
        cause.summary = fmt::format(
            "The trouble begins at step {}{}, and the evidence decides nothing. There is no sign of {}; {}.",
            with_commas(cause.step), for_whom(cause), join(ruled_out, ", "),
            helped.empty() ? "no smaller time step or other arithmetic was seen to help"
                           : "it held only with " + join(helped, " and "));
        cause.advice = fault_->kind == FaultKind::SpeedLimit && !investigation_.ran_away()
                           ? "The motion may simply be this fast: then raise watch.max_speed."
                           : "Look for a term that feeds energy in, such as a damping or a force of the wrong sign.";
        return cause;
    }

    Investigation& investigation_;
    const std::optional<Fault>& fault_;
    bool has_kernels_;
    std::optional<Experiments> experiments_;
    std::optional<std::unique_ptr<TracedReplay>> replay_;
    std::optional<TracedReplay::Pass> surveyed_;
};

} // namespace

std::string line_text(const Investigation& investigation, const Location& where) {
    const std::optional<KernelSource>& kernel = investigation.given.recording.setup->kernel;
    return kernel && kernel->files[0].name == where.file
               ? fmt::format("line {}", where.line)
               : fmt::format("{}:{}", std::filesystem::path(where.file).filename().string(), where.line);
}

std::string for_whom(const Cause& cause) {
    return cause.particles.empty() ? "" : " for " + particles_text(cause.particles);
}

Explanation explain(const Case& given, const Progress& progress) {
    if (given.recording.setup->footage && !given.fault)
        return {.notes = {"a trajectory can be watched, but not replayed"}};
    if (given.recording.setup->footage)
        return {Cause{
            .step = given.step,
            .particles = offender_ids(given.fault.value()),
            .summary =
                "A trajectory holds neither the forces nor the steps between its frames, so nothing can be replayed.",
            .advice = fmt::format("To run from the frame before, give --frame {} with the forces and the time step.",
                                  std::max<std::int64_t>(0, given.step - 1))}};
    Investigation investigation(given, progress);
    investigation.findings.cause = Diagnosis(investigation).cause();
    if (investigation.run.has_diverged())
        investigation.findings.notes.emplace_back(
            "The kernels do not repeat their own bits, so replays only resemble the run.");
    return std::move(investigation.findings);
}

} // namespace nanscope
