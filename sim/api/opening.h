#pragma once

#include "sim/records/saved_run.h"

namespace nanscope {

/// A command's INPUT, read: a scene, or a saved run with the scene that it had reached.
struct Opening {
    Opening(Scene opened) : scene(std::move(opened)) {}

    Scene scene;
    std::shared_ptr<const SavedRun> saved;
    std::vector<Setting> changes; ///< to be made at the saved step

    // For a program to be started and attached to.
    Texts command;
    bool collects_output = false;
    Texts remembered; ///< assignments to [attach] from an earlier run, which count only if they still fit
};

Opening open_program(const Texts& command, const Texts& assignments = {});

Opening read_input(const std::string& input, const Texts& assignments = {});
/// Several inputs are the files of a series.
Opening read_inputs(const Texts& inputs, const Texts& assignments = {});

/// Whether it is a file, and not the user, that has turned the guards off. Its kernels could then do anything.
bool is_unguarded_by_its_file(const Scene& scene);

struct Device;

/// The scene as the window runs it: with its on_gpu assignments made, where they apply.
Scene sized_for(const Device& device, Scene scene);

} // namespace nanscope
