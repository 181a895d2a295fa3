#include "sim/io/scene_writer.h"

#include "sim/io/files.h"
#include "sim/io/scene_file.h"

#include <fmt/core.h>

#include <filesystem>

namespace nanscope {
namespace {

namespace fs = std::filesystem;

std::string table_text(const Scene& scene, const std::string& table, const std::string& folder) {
    const std::string prefix = table.empty() ? "" : table + '.';
    std::string text;
    for (auto [key, value] : scene.given()) {
        const bool nested = key.find('.', prefix.size()) != std::string::npos;
        if (!key.starts_with(prefix) || (nested && table != "kernel.args") || key == "format")
            continue;
        if (scene.parameter(key).key.ends_with(".file"))
            value = fs::proximate(fs::absolute(path_from(scene.folder, std::get<std::string>(value))),
                                  folder.empty() ? "." : folder)
                        .string();
        text += fmt::format("{} = {}\n", key.substr(prefix.size()), toml_text(value));
    }
    return text;
}

} // namespace

std::string scene_toml(const Scene& scene, const std::string& folder) {
    std::string text = "format = 1\n" + table_text(scene, "", folder);
    const auto add_table = [&](const std::string& table) {
        if (scene.has_table(table))
            text += fmt::format("\n[{}]\n{}", table, table_text(scene, table, folder));
    };
    for (const Section& section : scene.schema().sections()) {
        if (section.key != "particles")
            add_table(section.key);
        for (int group = 0; section.key == "particles" && group < scene.group_count(); ++group)
            text += "\n[[particles]]\n" + table_text(scene, group_key(group, ""), folder);
        if (section.key == "kernel")
            add_table("kernel.args");
    }
    return text;
}

} // namespace nanscope
