// One libFuzzer target for each parser: NANSCOPE_FUZZ names it. A parser may only succeed or throw an InputError.
#include "sim/base/text.h"
#include "sim/formats/numbered_names.h"
#include "sim/formats/particle_writer.h"
#include "sim/formats/thermo_log.h"
#include "sim/io/npy.h"
#include "sim/io/run_file.h"
#include "sim/io/scene_file.h"
#include "sim/io/scene_writer.h"
#include "sim/models/models.h"
#include "sim/scene/source.h"

#include <unistd.h>
#include <xxhash.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nanscope {
namespace {

std::string stored_as(const std::string& extension, std::string_view bytes) {
    std::string path = std::filesystem::temp_directory_path() / ("fuzz-" + std::to_string(getpid()) + '.' + extension);
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

void read_particles(const std::string& extension, std::string_view bytes) {
    const std::unique_ptr<FrameReader> reader = FrameReader::open(stored_as(extension, bytes));
    for (const std::size_t frame : {0U, 2U, 1U})
        if (const std::optional<ParticleFile> file = reader->read(frame)) {
            const Particles& all = file->particles;
            for (const std::size_t size : {all.ids.size(), all.velocities.size(), all.masses.size(), all.radii.size(),
                                           all.species.size(), all.charges.size(), all.spins.size()})
                if (size != 0 && size != all.size())
                    std::abort();
        }
}

void order_names(std::string_view lines) {
    Texts names;
    for (const std::string_view line : split(lines, "\n"))
        names.emplace_back(line);
    for (const std::string& name : names)
        series_pattern_of(name);
    sort_numerically(names);
    if (!names.empty())
        NameLabels{names};
}

/// With a right checksum, or nothing would get past it.
void read_saved_run(std::string_view body) {
    const XXH64_hash_t checksum = XXH64(body.data(), body.size(), 0);
    read_run(
        scene_schema(),
        stored_as(
            "nsrun",
            std::string("NANSCOPE-RUN\2\0\0\0", 16).append(reinterpret_cast<const char*>(&checksum), 8).append(body)));
}

void parse(const std::string& target, std::string_view bytes) {
    const IncludeFinder itself = [&](const std::string& name, const std::string&) {
        return SourceFile{name, std::string(bytes.substr(bytes.size() / 2))};
    };
    if (target == "toml")
        scene_toml(parse_scene(scene_schema(), bytes, "a.toml"), "");
    else if (Scene scene(scene_schema()); target == "set")
        apply_assignment(scene, bytes);
    else if (target == "nsrun")
        read_saved_run(bytes);
    else if (target == "buffer")
        parse_npy(bytes, "a.npy");
    else if (target == "log")
        ThermoLog(stored_as("log", bytes)).at(0);
    else if (target == "names")
        order_names(bytes);
    else if (target == "cl")
        with_includes({"a.cl", std::string(bytes)}, itself);
    else
        read_particles(target, bytes);
}

} // namespace
} // namespace nanscope

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const std::string target = std::getenv("NANSCOPE_FUZZ");
    try {
        nanscope::parse(target, {data, size});
    } catch (const nanscope::InputError&) {
    }
    return 0;
}
