#include "sim/io/group_source.h"

#include "sim/core/text.h"
#include "sim/io/files.h"
#include "sim/io/xyz_reader.h"

#include <fmt/core.h>

namespace nanscope {
namespace {

GroupSource read_group(const Scene& scene, int group) {
    const std::string file_key = group_key(group, "file");
    const std::string positions_key = group_key(group, "positions");
    const std::string count_key = group_key(group, "count");
    if (scene.has(file_key) && scene.has(positions_key))
        throw InputError(fmt::format("{} has both a file and positions: keep one", group_key(group, "")),
                         scene.origin(positions_key));

    GroupSource source;
    if (scene.has(file_key)) {
        const std::string path = path_from(scene.folder, scene.text(file_key));
        std::ifstream stream = open_input(path, scene.origin(file_key));
        source = {.given = read_xyz(stream, path), .count_key = file_key};
    } else if (scene.has(positions_key)) {
        source.given.particles.positions = std::get<Vectors>(scene.find(positions_key).value());
        source.count_key = positions_key;
    } else if (scene.has(count_key)) {
        return {.count = static_cast<std::size_t>(scene.integer(count_key)), .count_key = count_key};
    } else {
        throw InputError(fmt::format("{} needs a count, a file or positions", group_key(group, "")),
                         scene.origin(count_key));
    }

    source.count = source.given.particles.size();
    if (scene.has(count_key) && scene.integer(count_key) != static_cast<std::int64_t>(source.count))
        throw InputError(fmt::format("{} is {}, but {} gives {}", count_key, scene.integer(count_key), source.count_key,
                                     counted(static_cast<std::int64_t>(source.count), "particle")),
                         scene.origin(count_key));
    return source;
}

} // namespace

std::vector<GroupSource> read_groups(const Scene& scene) {
    std::vector<GroupSource> groups;
    groups.reserve(static_cast<std::size_t>(scene.group_count()));
    for (int group = 0; group < scene.group_count(); ++group)
        groups.push_back(read_group(scene, group));
    return groups;
}

} // namespace nanscope
