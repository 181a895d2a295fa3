#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/terminal.h"
#include "sim/core/text.h"
#include "sim/device/device.h"

#include <fmt/core.h>

namespace nanscope {

int devices_command(const Options& options) {
    const int best = choose_device(all_devices(), "").index;
    Json list = Json::array();
    std::string text;
    for (const Device& device : all_devices()) {
        list.push_back({{"index", device.index},
                        {"name", device.name},
                        {"type", device.type},
                        {"default", device.index == best},
                        {"platform", device.platform},
                        {"vendor", device.vendor},
                        {"driver", device.driver},
                        {"opencl", device.version},
                        {"compute_units", device.compute_units},
                        {"memory", device.memory},
                        {"largest_buffer", device.largest_buffer},
                        {"double", device.has_double}});
        text +=
            fmt::format("{}: {}{}\n   {}, {}, {}, {}\n   {}, driver {}\n", device.index, device.name,
                        device.index == best ? " (default)" : "", device.type,
                        counted(device.compute_units, "compute unit"), byte_size(static_cast<double>(device.memory)),
                        device.has_double ? "single and double precision" : "single precision only", device.platform,
                        device.driver);
    }
    print(options.json ? json_text({{"status", "ok"}, {"devices", list}}) : text);
    return exit_healthy;
}

} // namespace nanscope
