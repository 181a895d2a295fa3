#include "app/cli/bench/benchmarks.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "sim/base/text.h"
#include "sim/device/device.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace nanscope {
namespace {

struct Benchmark {
    std::string_view name;
    Measurements (*measure)(const std::string& name, const Options&, const Device&);
    bool only_by_name = false;
};

constexpr std::array benchmarks{Benchmark{"melt", measure_stepping},
                                Benchmark{"melt-huge", measure_stepping, true},
                                Benchmark{"melt-double", measure_stepping},
                                Benchmark{"glass", measure_stepping},
                                Benchmark{"gas", measure_stepping},
                                Benchmark{"sand", measure_stepping},
                                Benchmark{"dam-break", measure_stepping},
                                Benchmark{"gravity", measure_stepping},
                                Benchmark{"tree", measure_stepping},
                                Benchmark{"tree-huge", measure_stepping, true},
                                Benchmark{"watch", measure_watching},
                                Benchmark{"guards", measure_guards},
                                Benchmark{"indexed", measure_indexed_kernels},
                                Benchmark{"giant", measure_giant},
                                Benchmark{"reload", measure_reload},
                                Benchmark{"read", measure_reading},
                                Benchmark{"attach", measure_attaching, true},
                                Benchmark{"attached", be_attached_to, true},
                                Benchmark{"seek", measure_seeking, true},
                                Benchmark{"window", measure_window, true},
                                Benchmark{"window-gas", measure_window, true},
                                Benchmark{"start", measure_starting, true},
                                Benchmark{"soak", measure_soaking, true}};

std::vector<Benchmark> chosen_benchmarks(const Texts& names) {
    std::vector<Benchmark> chosen;
    Texts known;
    for (const Benchmark& benchmark : benchmarks) {
        // That one is only the other end of `attach`.
        if (benchmark.measure != be_attached_to)
            known.emplace_back(benchmark.name);
        if (names.empty() ? !benchmark.only_by_name : std::ranges::count(names, benchmark.name) > 0)
            chosen.push_back(benchmark);
    }
    for (const std::string& name : names)
        if (std::ranges::count(benchmarks, name, &Benchmark::name) == 0)
            throw InputError(
                fmt::format("there is no benchmark named {}; there are {}", in_quotes(name), join(known, ", ")));
    return chosen;
}

std::string with_magnitude(double value) {
    return value >= 1e9   ? fmt::format("{:.3g} billion", value / 1e9)
           : value >= 1e6 ? fmt::format("{:.3g} million", value / 1e6)
                          : fmt::format("{:.4g}", value);
}

} // namespace

double resident_megabytes() {
    double size = 0, resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

int bench_command(const Options& options) {
    const std::vector<Benchmark> chosen = chosen_benchmarks(options.names);
    const Device& device = choose_device(all_devices(), options.device);
    if (!options.json)
        print(fmt::format("{}\n{:<12}{:>12}  {:>13} {:<18}{:>6}  {}\n", device.name, "name", "particles", "median", "",
                          "spread", "note"));

    Json list = Json::array();
    bool sound = true;
    for (const Benchmark& benchmark : chosen)
        for (Measurement& row :
             was_interrupted() ? Measurements() : benchmark.measure(std::string(benchmark.name), options, device)) {
            std::ranges::sort(row.repeats);
            const double median = row.repeats.empty() ? NAN : row.repeats[row.repeats.size() / 2];
            const double spread =
                row.repeats.empty() ? NAN : (row.repeats.back() - row.repeats.front()) / std::abs(median);
            sound &= row.sound;
            list.push_back({{"name", row.name},
                            {"particles", row.particles},
                            {"unit", row.unit},
                            {"median", json_number(median)},
                            {"spread", json_number(spread)},
                            {"repeats", row.repeats},
                            {"sound", row.sound},
                            {"note", row.note}});
            if (!options.json)
                print(fmt::format("{:<12}{:>12}  {:>13} {:<18}{:>5.1f}%  {}{}\n", row.name,
                                  with_commas(static_cast<std::int64_t>(row.particles)), with_magnitude(median),
                                  row.unit, 100 * spread, row.sound ? "" : "WRONG: ", row.note));
        }
    if (options.json)
        print(json_text({{"status", sound ? "ok" : "fault"}, {"device", device.name}, {"benchmarks", list}}));
    return was_interrupted() ? exit_interrupted : sound ? exit_healthy : exit_fault;
}

} // namespace nanscope
