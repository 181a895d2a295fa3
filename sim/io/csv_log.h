#pragma once

#include "sim/records/sample.h"
#include "sim/scene/plots.h"

#include <string>

namespace nanscope {

/// The lines of a run's CSV log: step, time, every observable, and then the user's own plots.
std::string csv_header(const std::vector<OwnPlot>& plots = {}, const Texts& logged = {});
std::string csv_row(const Sample& sample, const Texts& logged = {});

} // namespace nanscope
