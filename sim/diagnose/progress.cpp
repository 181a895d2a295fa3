#include "sim/diagnose/progress.h"

#include "sim/core/clock.h"
#include "sim/engine/batch_sizer.h"

#include <algorithm>

namespace nanscope {

void advance_within(double seconds, std::int64_t steps, const Progress& progress,
                    const std::function<std::int64_t(std::int64_t)>& advance) {
    BatchSizer batch(0.05);
    for (std::int64_t done = 0; done < steps && seconds > 0;) {
        progress.check();
        const std::int64_t wanted = std::min(batch.steps(), steps - done);
        const Clock::time_point start = Clock::now();
        if (advance(wanted) < wanted)
            return;
        const double spent = seconds_since(start);
        seconds -= done == 0 ? 0 : spent;
        batch.learn(wanted, spent);
        done += wanted;
    }
}

} // namespace nanscope
