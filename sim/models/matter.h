#pragma once

#include "sim/records/setup.h"

namespace nanscope {

/// What the models need to know of a run's box and particles. Values that are not finite are left out.
struct Matter {
    Box box;
    Texts species{"X"};
    double least_radius = 0, greatest_radius = 0;
    /// The indices of the few particles that are far larger than all others, if there are such, and the greatest radius
    /// of those others. See kernels/neighbours/giant_layout.h.
    std::vector<std::uint32_t> giants;
    double usual_radius = 0;
    double least_mass = 1, greatest_mass = 1, total_mass = 0;
    Numbers typical_masses;     ///< evenly spaced in rank
    double greatest_charge = 1; ///< in size
    double temperature = 0;     ///< at the start
    std::size_t pinned = 0;
    double longest_bond = 0;
    /// No vibration of the bonds has a squared angular frequency above this times their stiffness.
    double bond_load = 0;
    Meshes meshes;

    static Matter of(const Setup& setup);
};

} // namespace nanscope
