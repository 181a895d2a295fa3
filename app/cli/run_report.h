#pragma once

#include "sim/core/explanation.h"
#include "sim/engine/engine.h"
#include "sim/engine/timeline.h"

namespace nanscope {

/// What a command knows of a run beyond the engine's final state.
struct RunTotals {
    double seconds = 0;
    Sample sum; ///< of every step from 0
    std::int64_t samples = 0;
    bool interrupted = false;
    bool out_of_time = false;
    Texts notes; ///< from writing the files

    void add(const Sample& sample);
};

std::string run_report_json(const Timeline& run, const RunTotals& totals, const std::string& hash,
                            const std::optional<Explanation>& explanation);
std::string run_report_text(const Timeline& run, const RunTotals& totals, const std::string& hash,
                            const std::optional<Explanation>& explanation);

} // namespace nanscope
