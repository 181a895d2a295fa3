#pragma once

#include "app/control/snapshot.h"

#include <string>
#include <vector>

namespace nanscope {

/// One row of a parameter panel.
struct Offer {
    std::string heading;
    std::string key;
    Parameter parameter; ///< with the row's own label, choices and slider
};

/// The run, its kernels, its models, then box, particles and watch.
std::vector<Offer> physics_offers(const RunInfo& run);
std::vector<Offer> view_offers(const RunInfo& run);

} // namespace nanscope
