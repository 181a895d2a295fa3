#include "sim/core/fault.h"

#include "sim/core/text.h"

#include <fmt/core.h>

namespace nanscope {

std::string_view name_of(FaultKind kind) {
    switch (kind) {
    case FaultKind::NonFinite: return "non_finite";
    case FaultKind::SpeedLimit: return "speed_limit";
    case FaultKind::Escaped: return "escaped";
    }
    return {};
}

std::string what_happened(const Fault& fault) {
    if (!fault.parameter.empty())
        return fmt::format("the parameter {} is NaN or Inf", fault.parameter);
    const std::string who = counted(fault.count, "particle");
    const bool one = fault.count == 1;
    switch (fault.kind) {
    case FaultKind::NonFinite: return fmt::format("{} {} a NaN or Inf", who, one ? "holds" : "hold");
    case FaultKind::SpeedLimit:
        return fmt::format("{} {} the speed limit of {:.4g}", who, one ? "exceeds" : "exceed", fault.speed_limit);
    case FaultKind::Escaped: return fmt::format("{} {} escaped through a wall", who, one ? "has" : "have");
    }
    return {};
}

} // namespace nanscope
