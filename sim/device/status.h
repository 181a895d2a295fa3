#pragma once

#include <string>
#include <string_view>

namespace nanscope {

/// An OpenCL error code in words.
std::string status_text(int status);

/// Throws a MachineError unless the code is CL_SUCCESS. `doing` and `what` read as in "allocating", "positions".
void check(int status, std::string_view doing, std::string_view what = {});

} // namespace nanscope
