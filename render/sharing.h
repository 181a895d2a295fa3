#pragma once

#include "sim/device/context.h"

namespace nanscope {

/// An OpenCL context, and whether its buffers can reach OpenGL without leaving the device.
struct DrawableContext {
    std::shared_ptr<Context> context;
    bool shared = false;
    std::string reason; ///< how that was established
};

/// Opens the device, sharing with the current OpenGL context and its share group where that really works.
DrawableContext open_for_drawing(const Device& device);

} // namespace nanscope
