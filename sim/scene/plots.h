#pragma once

#include "sim/scene/scene.h"

#include <array>
#include <string>
#include <vector>

namespace nanscope {

/// A quantity of the user's own, from [plots].
struct OwnPlot {
    /// The order is that of kernels/watch/expressions.cl.
    enum class Reduction { Min, Max, Sum, Mean, Count };
    static constexpr std::array<std::string_view, 5> reduction_names{"min", "max", "sum", "mean", "count"};

    std::string name;
    std::string key;
    Reduction reduction = Reduction::Mean;
    std::string expression;

    /// "max(density)". Its values are kept under this, so that they stay true when a name is given to another.
    std::string definition() const;
};

/// In the order of their names.
std::vector<OwnPlot> own_plots_of(const Scene& scene);

/// The plots that are built in, beside the highest speed and the NaN counter.
Texts builtin_plots();
/// The columns of the log beside a trajectory. Their readings are kept under these names.
Texts logged_plots(const Scene& scene);
/// The names of those that the scene shows beside these two.
Texts shown_plots(const Scene& scene);

Section plots_section();

} // namespace nanscope
