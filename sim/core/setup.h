#pragma once

#include "sim/core/array.h"
#include "sim/core/box.h"
#include "sim/core/kernel_info.h"
#include "sim/core/particles.h"
#include "sim/core/scene.h"
#include "sim/core/trace.h"

namespace nanscope {

/// Everything that a run starts from.
struct Setup {
    Scene scene;
    Box box;
    Particles particles;
    Texts warnings;

    std::optional<KernelSource> kernel;
    std::map<std::string, Array> argument_files;
    /// Whether arguments that the scene leaves open are guessed, as in the window, or refused.
    bool may_guess = false;
    /// Builds the physics with probes; see trace_everything.
    std::optional<std::size_t> tracing;
    TraceOrders first_orders;
};

/// True unless a user's kernels do the whole step.
bool uses_builtin_integrator(const Scene& scene);

/// 3N - 3 where momentum is conserved, else 3N.
double degrees_of_freedom(const Scene& scene, const Box& box, std::size_t count);

/// The first watched key that holds a NaN or Inf, other than a particle's own values; empty when there is none.
std::string non_finite_parameter(const Scene& scene);

} // namespace nanscope
