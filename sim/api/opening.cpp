#include "sim/api/opening.h"

#include "sim/attach/program_setup.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/device/device.h"
#include "sim/io/figure_scene.h"
#include "sim/io/input.h"
#include "sim/io/run_file.h"
#include "sim/io/scene_file.h"
#include "sim/models/models.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

Opening read_input(const std::string& input, const Texts& assignments) {
    if (extension_of(input) == ".png") {
        Scene scene = scene_in_figure(scene_schema(), input);
        apply_assignments(scene, assignments);
        return scene;
    }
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

Opening read_inputs(const Texts& inputs, const Texts& assignments) {
    return inputs.size() == 1 ? read_input(inputs[0], assignments) : load_series(scene_schema(), inputs, assignments);
}

Opening open_program(const Texts& command, const Texts& assignments) {
    Opening opening(scene_for_program(scene_schema(), command, assignments));
    opening.command = command;
    return opening;
}

bool is_unguarded_by_its_file(const Scene& scene) {
    return scene.has_table("kernel") && !scene.get(keys::kernel::guards) &&
           !scene.origin(keys::kernel::guards).file.empty();
}

Scene sized_for(const Device& device, Scene scene) {
    const Texts assignments = std::get<Texts>(scene.find(keys::on_gpu).value_or(Texts()));
    const Location where = scene.origin(keys::on_gpu);
    scene.erase(keys::on_gpu);
    const auto is_overruled = [&](const std::string& assignment) {
        const std::string key(trimmed(assignment.substr(0, assignment.find('='))));
        return !key.starts_with("view.") && scene.has(key) && scene.origin(key).file.empty();
    };
    if (device.is_cpu() || device.shares_host_memory || std::ranges::any_of(assignments, is_overruled))
        return scene;
    Scene sized = scene;
    try {
        apply_assignments(sized, assignments);
    } catch (const InputError& error) {
        throw InputError(fmt::format("in on_gpu, {}", error.what()), where);
    }
    // The window asks before it runs a file unguarded, and by now it has done so.
    if (sized.get(keys::kernel::guards) != scene.get(keys::kernel::guards))
        throw InputError("on_gpu cannot set kernel.guards", where);
    for (const auto& [key, value] : scene.given())
        if (scene.origin(key).file.empty())
            sized.set(key, value);
    return sized;
}

} // namespace nanscope
