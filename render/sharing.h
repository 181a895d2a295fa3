#pragma once

#include "sim/device/context.h"

#include <mutex>

namespace nanscope {

/// An OpenCL context, and whether its buffers can reach OpenGL without leaving the device.
struct DrawableContext {
    std::shared_ptr<Context> context;
    bool shared = false;
    std::string reason; ///< how that was established
    /// A GPU serves OpenCL and OpenGL in slices of milliseconds, and each wait of the drawing would last one. So the
    /// drawing holds this, and no batch of steps starts meanwhile.
    std::shared_ptr<std::mutex> turn = std::make_shared<std::mutex>();
};

/// Opens the device, sharing with the current OpenGL context and its share group where that really works.
DrawableContext open_for_drawing(const Device& device);

} // namespace nanscope
