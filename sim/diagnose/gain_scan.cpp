#include "sim/diagnose/gain_scan.h"

namespace nanscope {

GainScan::GainScan(const State& state, std::int64_t first_step)
    : first_step_(first_step), scan_(Program(state.queue().context(), state.source("gains.cl")).kernel("scan_gains")),
      before_(state.field("the last velocities")), gains_(state.per_particle("gains", sizeof(Gains))) {
    state.queue().fill(before_, 0);
    state.queue().fill(gains_, 0);
}

void GainScan::queue(const State& state, const Buffer& latch, std::uint32_t step_in_batch, std::int64_t step) {
    state.launch(scan_.with(step_in_batch, state.count(), state.world, latch, state.index, state.position,
                            state.velocity, static_cast<cl_uint>(step - first_step_), before_, gains_));
}

} // namespace nanscope
