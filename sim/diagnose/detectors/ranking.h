#pragma once

#include "sim/diagnose/detector.h"

#include <vector>

namespace nanscope {

// Each of these is defined in a file of this folder.
Detector watch_detector();
Detector trajectory_detector();
Detector bad_input_detector();
Detector opaque_launch_detector();
Detector host_write_detector();
Detector host_variants_detector();
Detector guard_fault_detector();
Detector missing_axis_detector();
Detector race_detector();
Detector idle_kernel_detector();
Detector unwritten_read_detector();
Detector overlap_detector();
Detector stretched_bond_detector();
Detector masked_nan_detector();
Detector gaining_rule_detector();
Detector relaxed_math_detector();
Detector leaking_wall_detector();
Detector time_step_detector();
Detector failed_operation_detector();
Detector bad_table_detector();
Detector single_precision_detector();
Detector integer_arithmetic_detector();
Detector stale_value_detector();
Detector energy_gain_detector();
Detector missed_neighbours_detector();
Detector axis_symmetry_detector();
Detector shift_detector();
Detector reflection_detector();
Detector boost_detector();
Detector kick_detector();
Detector gradient_detector();
Detector cutoff_detector();
Detector loose_ends_detector();
Detector stray_axis_detector();
Detector idiom_detector();
Detector drift_detector();
Detector momentum_detector();
Detector angular_momentum_detector();
Detector barrier_detector();
Detector growth_detector();
Detector last_frames_detector();
Detector lost_increments_detector();
Detector caught_in_wall_detector();
Detector physics_detector();

/// The first detector with evidence gives the cause. A fault ranks above those that it can bring about: a race can
/// make speeds run away, and a runaway can make any operation overflow, but not the other way round.
inline std::vector<Detector> ranked_detectors() {
    return {
        // These only say what the run itself covered.
        watch_detector(),
        trajectory_detector(),
        opaque_launch_detector(),

        // What is wrong before the first step, or wrong as a program.
        bad_input_detector(),
        host_write_detector(),
        barrier_detector(),
        guard_fault_detector(),
        missing_axis_detector(),
        race_detector(),
        unwritten_read_detector(),
        integer_arithmetic_detector(),

        // What sets off a runaway. A smaller time step may hide any of these for a while.
        overlap_detector(),
        stretched_bond_detector(),
        masked_nan_detector(),
        gaining_rule_detector(),
        relaxed_math_detector(),
        stale_value_detector(),
        kick_detector(),
        energy_gain_detector(),
        leaking_wall_detector(),
        time_step_detector(),

        // Laws that may be broken on purpose, and so count only where no time step helps.
        missed_neighbours_detector(),
        axis_symmetry_detector(),
        shift_detector(),
        boost_detector(),
        momentum_detector(),
        angular_momentum_detector(),
        reflection_detector(),
        cutoff_detector(),
        gradient_detector(),
        lost_increments_detector(),
        drift_detector(),
        idiom_detector(),
        idle_kernel_detector(),
        loose_ends_detector(),
        stray_axis_detector(), // a statement that is missing upsets the counts of the axes too
        caught_in_wall_detector(),
        growth_detector(),
        last_frames_detector(),

        // Where the NaN or Inf came from, once nothing is known to have led up to it.
        failed_operation_detector(),
        bad_table_detector(),
        single_precision_detector(),

        // These two say what no detector can see.
        host_variants_detector(),
        physics_detector(),
    };
}

} // namespace nanscope
