#pragma once

#include "sim/core/vec3.h"

#include <cstdint>
#include <string>
#include <vector>

namespace nanscope {

/// Where several apply at one step, the first of these is reported.
enum class FaultKind { NonFinite, SpeedLimit, Escaped };

std::string_view name_of(FaultKind kind);

struct Offender {
    std::int64_t id = 0;
    Vec3 position{0};
    Vec3 velocity{0};
    Vec3 force{0};
    Vec3 shown_at{0}; ///< the last position that was finite and not absurdly far beyond a wall
    double radius = 0;
};

/// The first bad step of a run.
struct Fault {
    static constexpr std::size_t most_offenders = 100;

    FaultKind kind = FaultKind::NonFinite;
    std::int64_t step = 0;
    std::int64_t count = 0;
    std::vector<Offender> offenders; ///< those with the lowest ids, ascending
    double speed_limit = 0;
    std::string parameter; ///< the scene key, when a parameter is what is not finite
};

/// "2 particles exceed the speed limit of 500"
std::string what_happened(const Fault& fault);

} // namespace nanscope
