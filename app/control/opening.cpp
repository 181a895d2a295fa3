#include "app/control/opening.h"

#include "sim/io/files.h"
#include "sim/io/input.h"
#include "sim/io/run_file.h"
#include "sim/io/scene_file.h"
#include "sim/models/models.h"

#include <algorithm>

namespace nanscope {

Opening read_input(const std::string& input, const Texts& assignments) {
    if (extension_of(input) != ".nsrun")
        return load_scene(scene_schema(), input, assignments);
    SavedRun saved = read_run(scene_schema(), input);
    const Scene before = configuration_after(saved.setup, saved.changes, saved.state.changes).first;
    Opening opening(before);
    for (const std::string& assignment : assignments)
        apply_assignment(opening.scene, assignment);
    if (!saved.setup.kernel)
        opening.scene.erase("kernel");

    for (const Setting& setting : opening.scene.given()) {
        const auto is = [&](std::initializer_list<std::string_view> keys) {
            return std::ranges::count(keys, setting.key) > 0;
        };
        if (const std::optional<Value> old = before.find(setting.key);
            old && toml_text(*old) == toml_text(setting.value))
            continue;
        if (opening.scene.parameter(setting.key).effect != Effect::Restart) {
            opening.changes.push_back(setting);
            continue;
        }
        if (is({"precision", "build_options", "fma"}))
            saved.made_on += ", before " + setting.key + " was changed";
        else if (!is({"steps", "title", "description", "history.megabytes", "kernel.guards", "kernel.max_iterations"}))
            throw InputError(setting.key + " shapes the start of a run, and cannot be set for a saved one", {input});
        saved.setup.scene.set(setting.key, setting.value);
    }
    opening.saved = std::make_shared<const SavedRun>(std::move(saved));
    return opening;
}

} // namespace nanscope
