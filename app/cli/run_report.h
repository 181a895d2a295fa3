#pragma once

#include "sim/engine/engine.h"

namespace nanscope {

/// What a command knows of a run beyond the engine's final state.
struct RunTotals {
    double seconds = 0;
    Sample sum; ///< of every step from 0
    std::int64_t samples = 0;
    bool interrupted = false;

    void add(const Sample& sample);
};

std::string run_report_json(const Engine& engine, const RunTotals& totals, const std::string& hash);
std::string run_report_text(const Engine& engine, const RunTotals& totals, const std::string& hash);

} // namespace nanscope
