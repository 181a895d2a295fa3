#pragma once

#include "sim/base/value.h"

namespace nanscope {

/// Where this program is part of a bundle (see scripts/bundle), this offers the bundle's PoCL beside the machine's own
/// OpenCL drivers, unless PoCL is among those. Call it before any thread is started or any driver loaded.
void offer_bundled_driver();

/// The path of the bundle's OpenCL loader; empty where this program is no part of a bundle.
std::string bundled_loader();

/// The environment for a user's program, as NAME=VALUE. It is as it was before the call above, so it has nothing that
/// the bundle, a driver or Qt has set since.
Texts users_environment();

} // namespace nanscope
