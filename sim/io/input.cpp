#include "sim/io/input.h"

#include "sim/base/embedded.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/particle_format.h"
#include "sim/io/scene_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace nanscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scene_folder = "resources/scenes/";

Scene scene_around_particle_file(const Schema& schema, const std::string& path) {
    if (!is_series(path))
        open_input(path);
    Scene scene(schema);
    scene.name = path;
    // A folder may be named with a slash at its end.
    const std::string name = fs::path(path).filename();
    scene.set(keys::group::file.of(0), name.empty() ? "." : name, {path});
    scene.set(keys::group::frame.of(0), std::string("all"), {path});
    return scene;
}

Scene scene_around_kernel(const Schema& schema, const std::string& path) {
    open_input(path);
    Scene scene(schema);
    scene.name = path;
    const std::vector<Setting> settings{{"dt", 0.01},
                                        {keys::box::size, 10.0},
                                        {"particles.0.count", std::int64_t{4096}},
                                        {"particles.0.radius", 0.1},
                                        {"particles.0.mass", 1.0},
                                        {"particles.0.temperature", 0.1},
                                        {keys::kernel::file, fs::path(path).filename().string()},
                                        {keys::view::pace, 240.0}};
    for (const auto& [key, value] : settings)
        scene.set(key, value, {path});
    return scene;
}

Scene scene_from_file(const Schema& schema, const std::string& path, bool has_given_columns) {
    const std::string extension = extension_of(path);
    if (is_series(path))
        return scene_around_particle_file(schema, path);
    if (extension == ".toml")
        return parse_scene(schema, read_file(path), path);
    // First, as a name such as data.cu would also pass for a particle file's.
    if (names_kernels(path))
        return scene_around_kernel(schema, path);
    if (format_of_name(path))
        return scene_around_particle_file(schema, path);

    std::error_code ignored;
    if (extension.empty() && !fs::exists(path, ignored))
        throw InputError(fmt::format("there is no file or built-in scene named {}; did you mean '{}'? "
                                     "'nanscope scenes' lists the scenes",
                                     in_quotes(path), nearest_word(path, builtin_scene_names())));
    if (InputStream stream(path); format_of_file(stream, has_given_columns))
        return scene_around_particle_file(schema, path);
    throw InputError(
        fmt::format("this is not a scene (.toml), a kernel (.cl, .cu), a saved run (.nsrun), a figure (.png) "
                    "or a particle file ({}). With --columns it is read as a table",
                    particle_extensions_text()),
        {path});
}

} // namespace

bool names_scene_or_run(const std::string& path) {
    constexpr std::array<std::string_view, 3> extensions{".toml", ".nsrun", ".png"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

bool names_kernels(const std::string& path) {
    // Some builds give their .cpp files and headers to nvcc.
    constexpr std::array<std::string_view, 6> extensions{".cl", ".cu", ".cuh", ".cpp", ".hpp", ".h"};
    return std::ranges::count(extensions, extension_of(path)) > 0;
}

Texts builtin_scene_names() {
    Texts names{std::string(default_scene)};
    for (const EmbeddedFile& file : embedded_files())
        if (const std::string name = fs::path(file.name).stem();
            file.name.starts_with(scene_folder) && file.name.ends_with(".toml") && name != default_scene)
            names.push_back(name);
    return names;
}

std::optional<std::string_view> builtin_scene_file(const std::string& name) {
    return embedded_file(std::string(scene_folder) + name);
}

Scene load_scene(const Schema& schema, const std::string& input, const Texts& assignments) {
    const std::optional<std::string_view> builtin = builtin_scene_file(input + ".toml");
    const bool has_given_columns = std::ranges::any_of(assignments, [](const std::string& assignment) {
        return assignment.starts_with(keys::group::columns.of(0).name);
    });
    Scene scene = builtin ? parse_scene(schema, *builtin, input) : scene_from_file(schema, input, has_given_columns);
    scene.built_in = builtin.has_value();
    if (!builtin)
        scene.folder = fs::path(input).parent_path().string();
    apply_assignments(scene, assignments);
    return scene;
}

Scene load_series(const Schema& schema, const Texts& paths, const Texts& assignments) {
    for (const std::string& path : paths) {
        if (names_scene_or_run(path) || names_kernels(path) || builtin_scene_file(path + ".toml"))
            throw InputError("several inputs are read as the frames of one trajectory, but this is no particle file",
                             {path});
        open_input(path);
    }
    const FileSeries series(paths);
    // Where the shell has expanded a pattern, that is the shorter name, and it also finds the files that are to come.
    const std::string pattern = series_pattern_of(series.members()[0]);
    if (is_series(pattern) && files_matching(pattern) == series.members())
        return load_scene(schema, pattern, assignments);
    Scene scene(schema);
    scene.name = series.name();
    scene.set(keys::group::file.of(0), series.members(), {scene.name});
    scene.set(keys::group::frame.of(0), std::string("all"), {scene.name});
    apply_assignments(scene, assignments);
    return scene;
}

void apply_assignments(Scene& scene, const Texts& assignments) {
    for (const std::string& assignment : assignments)
        apply_assignment(scene, assignment);
    // --unguarded is harmless where there are no kernels to guard.
    if (!scene.has(keys::kernel::file) && scene.has(keys::kernel::guards) && scene.origin("kernel").file.empty())
        scene.erase("kernel");
}

} // namespace nanscope
