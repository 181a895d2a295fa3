#include "sim/io/csv_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

std::string csv_header(const std::vector<OwnPlot>& plots, const Texts& logged) {
    std::string line = "step,time";
    for (const Observable& observable : observables)
        line += fmt::format(",{}", observable.name);
    for (const OwnPlot& plot : plots)
        line += ',' + plot.name;
    for (const std::string& name : logged)
        line += ',' + name;
    return line + '\n';
}

std::string csv_row(const Sample& sample, const Texts& logged) {
    std::string line = fmt::format("{},{:.15g}", sample.step, sample.time);
    const auto add = [&](double value) { line += std::isnan(value) ? ",nan" : fmt::format(",{}", value); };
    for (const Observable& observable : observables)
        add(sample.*observable.field);
    for (const Reading& reading : sample.readings)
        if (std::ranges::count(logged, reading.definition) == 0)
            add(reading.value);
    for (const std::string& name : logged)
        add(sample.reading(name));
    return line + '\n';
}

} // namespace nanscope
