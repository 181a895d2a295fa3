#include "app/cli/output_claims.h"

#include "sim/base/files.h"
#include "sim/base/growing_file.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"

#include <fmt/format.h>

#include <filesystem>
#include <variant>

namespace nanscope {

namespace {

constexpr const char* member_role = "a file of the series";

/// With the files of a series, or those that it lists.
void add_with_members(std::vector<FileRole>& files, const std::string& role, const std::string& path) {
    files.push_back({role, path});
    const std::string frames = folder_of_frames(path);
    const Texts members = is_series(path)  ? FileSeries({path}).members()
                          : frames.empty() ? Texts()
                                           : files_matching(frames + "/*");
    for (const std::string& member : members)
        files.push_back({member_role, member});
}

bool lies_in(const std::string& path, const std::string& folder) {
    std::error_code ignored;
    return !folder.empty() &&
           std::filesystem::equivalent(std::filesystem::absolute(path, ignored).parent_path(), folder, ignored);
}

} // namespace

std::vector<FileRole> files_read(const std::string& input, const Opening& opening) {
    const Scene& scene = opening.scene;
    std::vector<FileRole> files;
    if (!opening.command.empty())
        return {{"the program", opening.command[0]}};
    if (!scene.built_in || scene.name != input)
        files.push_back({"the input", input});
    if (opening.saved)
        return files;
    for (const auto& [key, value] : scene.given()) {
        if (!scene.parameter(key).key.ends_with(".file"))
            continue;
        for (const std::string& name : texts_in(value))
            add_with_members(files, "the file of " + key, path_from(scene.folder, name));
    }
    return files;
}

void check_outputs(const std::vector<FileRole>& outputs, const std::vector<FileRole>& inputs) {
    std::vector<FileRole> taken = inputs;
    for (const FileRole& output : outputs) {
        if (output.path.empty())
            continue;
        // A series may have very many files, and none of them can be an output that is not there yet.
        std::error_code ignored;
        const std::string frames = folder_of_frames(output.path);
        const bool is_new = !std::filesystem::exists(output.path, ignored) && !std::filesystem::exists(frames, ignored);
        for (const auto& [role, path] : taken)
            if (!(is_new && role == member_role) && (is_same_file(output.path, path) || lies_in(path, frames)))
                throw InputError(fmt::format("{} would overwrite {}{}; choose another name", output.role, role,
                                             path == output.path ? "" : ", " + path),
                                 {output.path});
        refuse_if_growing(output.path);
        taken.push_back({"the file of " + output.role, output.path});
    }
}

} // namespace nanscope
