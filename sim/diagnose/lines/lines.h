#pragma once

#include "sim/diagnose/investigation.h"

namespace nanscope {

// A detector names the place where a fault shows. These lead from there to the line that must be changed. Each leaves
// a cause alone unless it is of its own kind, and each has a file in this folder.

/// For a particle that the init kernels put outside the box: the sign that would keep it in, or what computed its
/// place.
void find_slip_in_layout(Investigation& investigation, Cause& cause);
/// For an access that goes wrong from the start: the end of a loop, the test or the sum that is off by one.
void find_slip_in_index(Investigation& investigation, Cause& cause);
/// For a buffer that is never written, or particles that never move: the end of the kernel that should store them.
void find_missing_store(Investigation& investigation, Cause& cause);
/// For a race in local memory: the place before the loop that reads it, or at the end of the loop around both.
void find_missing_barrier(Investigation& investigation, Cause& cause);
/// For any fault: a line that is unlike its copies for the other axes or an idiom, if the run holds once it is mended.
void find_odd_line(Investigation& investigation, Cause& cause);
/// For a fault that speeds or places have led up to: the line of a broken law, or of a change of sign after which the
/// run holds.
void find_cure(Investigation& investigation, Cause& cause);
/// For a particle that gets out or never moves, or an unknown cause: the place where a statement seems to be missing.
void find_gap(Investigation& investigation, Cause& cause);
/// For a particle that gets out with no line to blame: where the kernels deal with the walls.
void find_wall_code(Investigation& investigation, Cause& cause);
/// For an operation on a bad operand: where that was made.
void follow_bad_operand(Investigation& investigation, Cause& cause);
/// For a stray access that no single change avoids: where its index was computed.
void follow_bad_index(Investigation& investigation, Cause& cause);
/// For a division by zero: a test of the divisor that lets a zero through.
void find_loose_guard(Investigation& investigation, Cause& cause);
/// For a division by zero in a loop over partners: the place for a test that keeps a particle from meeting itself.
void find_missing_self_test(Investigation& investigation, Cause& cause);
/// For a line in a helper function: the calls that led there.
void name_call_sites(Investigation& investigation, Cause& cause);

} // namespace nanscope
