#pragma once

#include "sim/core/color_field.h"
#include "sim/engine/state.h"

namespace nanscope {

/// The host's side of kernels/frame.cl.
class FrameWriter {
public:
    explicit FrameWriter(const State& state);

    /// Fills a buffer with one FrameParticle per particle, and waits. Without marks none is an offender.
    ValueRange write(const Buffer& frame, const ColorField& field, const Buffer* marks);

private:
    const State& state_;
    Kernel write_;
    Buffer extremes_;
};

} // namespace nanscope
