#include "sim/io/group_source.h"

#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/file_series.h"

#include <fmt/format.h>

#include <cmath>
#include <memory>
#include <optional>

namespace nanscope {
namespace {

GroupSource read_group(const Scene& scene, int group) {
    const std::string file_key = keys::group::file.of(group);
    const std::string positions_key = keys::group::positions.of(group);
    const std::string count_key = keys::group::count.of(group);
    if (scene.has(file_key) && scene.has(positions_key))
        throw InputError(fmt::format("{} has both a file and positions: keep one", group_key(group, "")),
                         scene.origin(positions_key));

    GroupSource source;
    if (scene.has(file_key)) {
        source = {.count_key = file_key, .reader = open_group_file(scene, group)};
        source.given = read_chosen_frame(*source.reader, scene.find(keys::group::frame.of(group)).value_or(0.0),
                                         group_file(scene, group));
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

Texts group_files(const Scene& scene, int group) {
    Texts paths = texts_in(scene.get(keys::group::file.of(group)));
    for (std::string& path : paths)
        path = path_from(scene.folder, path);
    return paths;
}

std::string group_file(const Scene& scene, int group) {
    const Texts paths = group_files(scene, group);
    return paths.size() == 1 ? paths[0] : FileSeries(paths).name();
}

std::unique_ptr<FrameReader> open_group_file(const Scene& scene, int group) {
    const std::string style = keys::group::atom_style.of(group), columns_key = keys::group::columns.of(group);
    ReadOptions options{scene.has(style) ? scene.text(style) : "", scene.get(keys::follow),
                        scene.origin(keys::group::file.of(group))};
    const std::string columns = scene.has(columns_key) ? scene.text(columns_key) : "";
    for (const std::string_view name : split(columns, columns.find(',') == std::string::npos ? " " : ","))
        options.columns.emplace_back(trimmed(name));
    const Texts paths = group_files(scene, group);
    return paths.size() == 1 ? FrameReader::open(paths[0], options) : FrameReader::open_series(paths, options);
}

ParticleFile read_chosen_frame(FrameReader& reader, const Value& which, const std::string& path) {
    const double wanted = as_number(which).value_or(0);
    const bool is_last = which == Value(std::string("last"));
    auto number = static_cast<std::size_t>(wanted);
    while (is_last && reader.begins(number + 1))
        ++number;
    std::optional<ParticleFile> frame = reader.read(number);
    if (!frame && is_last) {
        const std::string truncation = reader.truncation();
        frame = reader.read(number - 1);
        frame.value().notes.push_back(truncation);
    }
    if (!frame || wanted != std::floor(wanted))
        throw InputError(fmt::format("there is no whole frame {}; frames count from 0", wanted), {path});
    return std::move(*frame);
}

std::vector<GroupSource> read_groups(const Scene& scene) {
    std::vector<GroupSource> groups;
    groups.reserve(static_cast<std::size_t>(scene.group_count()));
    for (int group = 0; group < scene.group_count(); ++group)
        groups.push_back(read_group(scene, group));
    return groups;
}

} // namespace nanscope
