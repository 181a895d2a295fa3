#pragma once

#include "sim/scene/scene.h"

namespace nanscope {

inline constexpr std::string_view default_scene = "liquid";

Texts builtin_scene_names();
/// A built-in scene's TOML or kernel, by its file name.
std::optional<std::string_view> builtin_scene_file(const std::string& name);

/// Whether a file is a scene, a saved run or a figure, by its name.
bool names_scene_or_run(const std::string& path);
/// Whether a file is source code, by its name.
bool names_kernels(const std::string& path);

/// The scene behind a command's INPUT (a built-in scene's name, a file or a series), with the --set assignments
/// applied.
Scene load_scene(const Schema& schema, const std::string& input, const Texts& assignments = {});

/// The same for several particle files, which are the frames of one trajectory.
Scene load_series(const Schema& schema, const Texts& paths, const Texts& assignments = {});

void apply_assignments(Scene& scene, const Texts& assignments);

} // namespace nanscope
