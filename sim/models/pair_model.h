#pragma once

#include "sim/core/scene.h"

#include <functional>

namespace nanscope {

struct PairTerm {
    long double energy = 0;
    long double force_over_distance = 0; ///< positive when the pair repels
};

using PairFormula = std::function<PairTerm(long double distance)>;

/// A force between pairs that depends on their distance alone. Its table has a `cutoff` and a `sigma`.
struct PairModel {
    Section section;
    /// Its function in kernels/pair_forces.h.
    std::string kernel_function;
    /// The numbers that this function is handed.
    Numbers (*coefficients)(const Scene& scene);
    /// The same formula on the CPU, for a distance within the cutoff.
    PairFormula (*reference)(const Scene& scene);

    std::string cutoff_key() const { return section.key + ".cutoff"; }
};

PairModel lennard_jones();

} // namespace nanscope
