#include "sim/engine/frame_writer.h"

#include <bit>
#include <vector>

namespace nanscope {

FrameWriter::FrameWriter(const State& state)
    : state_(state), write_(Program(state.queue().context(), state.source("frame.cl")).kernel("write_frame")),
      extremes_(state.queue().context(), "a frame's extremes", 2 * sizeof(cl_int)) {}

ValueRange FrameWriter::write(const Buffer& frame, const ColorField& field, const Buffer* marks) {
    const Buffer* source = &state_.traits;
    for (const auto& [name, buffer] : state_.stored_fields())
        source = name == field.array ? buffer : source;
    state_.queue().write(extremes_, std::vector<cl_int>{INT32_MAX, INT32_MIN});
    state_.launch(write_.with(state_.count(), cl_uint{marks != nullptr}, state_.world, state_.position, state_.previous,
                              marks ? *marks : state_.none, state_.index, *source, field.lane, extremes_, frame));
    const std::vector<cl_int> ranks = state_.queue().read<cl_int>(extremes_, 2);
    const auto value_of = [](cl_int rank) { return std::bit_cast<float>(rank < 0 ? rank ^ INT32_MAX : rank); };
    return ranks[0] <= ranks[1] ? ValueRange{value_of(ranks[0]), value_of(ranks[1])} : ValueRange();
}

} // namespace nanscope
