#include "app/cli/bench/benchmarks.h"
#include "sim/api/particle_output.h"
#include "sim/base/clock.h"
#include "sim/io/input.h"
#include "sim/io/setup_builder.h"
#include "sim/models/models.h"

#include <QTemporaryDir>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

namespace nanscope {

Measurements measure_reading(const std::string& name, const Options& options, const Device&) {
    Texts assignments{"particles.0.count=1000000", "particles.0.layout=random", "particles.0.radius=0"};
    assignments.insert(assignments.end(), options.assignments.begin(), options.assignments.end());
    const Setup setup = build_setup(load_scene(scene_schema(), "gas", assignments));
    const QTemporaryDir folder;
    Measurements results;
    for (const auto& [extension, encoding] :
         {std::pair{"xyz", ""}, {"dump", ""}, {"data", ""}, {"csv", ""}, {"vtk", "text"}, {"vtu", "text"}}) {
        const std::string path = folder.filePath(QString("particles.") + extension).toStdString();
        const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(path, {.encoding = encoding});
        ParticleFile written = file_of(setup.particles, setup);
        written.is_single = true;
        writer->write(std::move(written));
        writer->finish();
        const auto megabytes = static_cast<double>(std::filesystem::file_size(path)) / 1e6;
        Measurement& result = results.emplace_back(
            Measurement{name, setup.particles.size(), "MB/s", {}, fmt::format("{}, {:.0f} MB", extension, megabytes)});
        for (int repeat = 0; repeat < repeat_count; ++repeat) {
            const Clock::time_point start = Clock::now();
            const Vectors found = FrameReader::open(path)->read(0).value().particles.velocities;
            result.repeats.push_back(megabytes / seconds_since(start));
            result.sound &= std::ranges::equal(found, setup.particles.velocities, [](const Vec3& a, const Vec3& b) {
                return glm::vec3(a) == glm::vec3(b);
            });
        }
    }
    return results;
}

} // namespace nanscope
