#pragma once

#include "tests/support/runs.h"

#include <optional>

namespace nanscope::test {

/// Of any component; NaN if either has one.
double largest_gap(const Vectors& a, const Vectors& b);

/// The largest gap in velocity between a device and the CPU reference after these steps, over the highest speed.
double distance_from_reference(const Scene& scene, int steps);

/// How far the forces on some particles are from the numerical gradient of the device's energy, over the largest
/// force. The particles are brought to rest first.
double gradient_error(Engine& engine);

/// Runs LAMMPS from the engine's state with these commands, in the atom style "charge" or "sphere". Gives positions,
/// velocities and spins; nothing where LAMMPS is not installed.
std::optional<Particles> run_lammps(const Engine& engine, const std::string& style, const std::string& commands,
                                    int steps);

/// Prints a figure that the docs quote, and returns it.
double noted(const std::string& name, double figure);

} // namespace nanscope::test
