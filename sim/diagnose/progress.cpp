#include "sim/diagnose/progress.h"

#include "sim/engine/batch_sizer.h"

#include <chrono>

namespace nanscope {

void advance_within(double seconds, std::int64_t steps, const Progress& progress,
                    const std::function<std::int64_t(std::int64_t)>& advance) {
    BatchSizer batch(0.05);
    for (std::int64_t done = 0; done < steps && seconds > 0;) {
        progress.check();
        const std::int64_t wanted = std::min(batch.steps(), steps - done);
        const auto start = std::chrono::steady_clock::now();
        if (advance(wanted) < wanted)
            return;
        const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        seconds -= done == 0 ? 0 : spent;
        batch.learn(wanted, spent);
        done += wanted;
    }
}

} // namespace nanscope
