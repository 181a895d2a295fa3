#pragma once

#include "app/export/chart.h"
#include "sim/records/abilities.h"
#include "sim/scene/scene.h"

#include <map>
#include <memory>

namespace nanscope {

using Distributions = std::map<DistributionKind, std::shared_ptr<const Distribution>>;

/// A stretch of a run, to be plotted as its scene says.
struct PlottedRun {
    const Scene& scene;
    const SampleHistory& history;
    KnownForces known;
    Abilities abilities;
    std::int64_t from_step = 0, to_step = 0;
    std::optional<std::int64_t> fault, cursor;
};

/// `plot` is "max_speed", "non_finite" or any of shown_plots(). A distribution that is not given is empty.
Chart run_chart(const std::string& plot, const PlottedRun& run, const Distributions& distributions = {});

/// Those that stand beside the particles in a figure or a recording; none without record.plots.
std::vector<Chart> margin_charts(const PlottedRun& run, const Distributions& distributions);

} // namespace nanscope
