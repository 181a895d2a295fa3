#pragma once

#include "sim/core/fault.h"
#include "sim/core/saved_run.h"
#include "sim/device/context.h"
#include "sim/diagnose/progress.h"

namespace nanscope {

/// One side of a comparison. Without a context it is the CPU reference.
struct Variant {
    std::shared_ptr<Context> context;
    Setup setup;
    std::optional<StoredState> start; ///< in place of step 0
};

struct Difference {
    std::int64_t step = 0;
    std::int64_t particle = 0; ///< its id; without particles, an element
    std::string field;         ///< as in "velocity.x"
    double a = 0;
    double b = 0;
    double ulps = 0;     ///< in the lower of the two precisions
    double relative = 0; ///< to the field's root mean square
};

struct Comparison {
    enum class Verdict { Identical, Rounding, Different };

    Verdict verdict = Verdict::Identical;
    double tolerance = 0;
    std::int64_t last_step = 0;
    std::int64_t steps_checked = 0; ///< from a common state
    std::int64_t ties = 0;          ///< steps at which rounding tipped a threshold, such as a wall or a cutoff
    std::optional<Difference> first_difference;
    std::optional<Difference> worst_step; ///< from a common state
    std::array<std::optional<Fault>, 2> faults;
    std::array<std::optional<double>, 2> reference_errors; ///< of one step, for built-in models
    std::vector<PlotPoint> divergence; ///< the root mean square distance between the two runs' particles
    Particles end;                     ///< of the first variant
    Numbers separations;               ///< each particle's at the end
    std::string summary;
};

std::string_view name_of(Comparison::Verdict verdict);

/// Without a tolerance it is 1e-4, or 1e-12 where both sides are at least double.
Comparison compare(const Variant& a, const Variant& b, std::int64_t steps, std::optional<double> tolerance = {},
                   const Progress& progress = {});

} // namespace nanscope
