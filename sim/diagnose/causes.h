#pragma once

#include "sim/diagnose/experiments.h"
#include "sim/diagnose/traced_replay.h"

namespace nanscope {

// Each of these looks for one kind of cause, and returns nothing unless the evidence shows it.

/// A parameter or a first value that is not finite, impossible, or beyond the type.
std::optional<Cause> find_bad_input(Investigation& investigation);
/// A table may hold an Inf on purpose, so this is for a NaN or Inf that no operation made.
std::optional<Cause> find_bad_argument_file(const Setup& setup);
std::optional<Cause> find_overlap(Investigation& investigation, Experiments& experiments);

Cause describe_guard_fault(Investigation& investigation, const Fault& fault);
/// A stray access of unguarded kernels, a race, or a read of what was never written.
std::optional<Cause> find_memory_fault(Investigation& investigation, TracedReplay& replay);

/// As much of the run as there is time to trace, from its start.
TracedReplay::Pass survey(Investigation& investigation, TracedReplay& replay);
/// A swallowed NaN that changes the run, no later than `last_step`.
std::optional<Cause> find_masked_nan(Investigation& investigation, TracedReplay& replay,
                                     const TracedReplay::Pass& surveyed, std::int64_t last_step);
/// The operation that made the fault's NaN or Inf.
std::optional<Cause> find_bad_operation(Investigation& investigation, TracedReplay& replay,
                                        const TracedReplay::Pass& surveyed, Experiments& experiments);
/// For a run that holds in strict math. The replay may be null.
Cause blame_relaxed_math(Investigation& investigation, TracedReplay* replay);

/// A rule that adds speed whatever the time step.
std::optional<Cause> find_gaining_rule(Investigation& investigation, TracedReplay* replay);
Cause blame_leaking_wall(Investigation& investigation, TracedReplay* replay);
Cause blame_time_step(Investigation& investigation, const Experiments& experiments, const Experiments::Cure& cure,
                      TracedReplay* replay);

/// "line 14", or "walls.h:3" outside the main file.
std::string line_text(const Investigation& investigation, const Location& where);
/// " for particle 3", or nothing.
std::string for_whom(const Cause& cause);

} // namespace nanscope
