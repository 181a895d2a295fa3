#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/output_claims.h"
#include "app/cli/terminal.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/particle_format.h"
#include "sim/formats/particle_writer.h"
#include "sim/formats/table_layout.h"
#include "sim/io/group_source.h"
#include "sim/io/scene_file.h"
#include "sim/models/models.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <regex>
#include <set>
#include <string>

namespace nanscope {

namespace {

/// The path with a "#" for each number in it.
std::string series_pattern(const std::string& path) {
    return std::regex_replace(std::filesystem::path(path).lexically_normal().string(), std::regex("[0-9]+"), "#");
}

/// A shell turns "frame_*.csv" into two names if there are two such files, and the second is not meant as an output.
void refuse_names_of_one_series(const Options& options) {
    if (std::error_code ignored; std::filesystem::is_regular_file(options.output, ignored) &&
                                 series_pattern(options.input) == series_pattern(options.output))
        throw InputError(
            fmt::format(
                "this name and {} are of one series, as a shell pattern gives them, and convert "
                "would overwrite the second. Put a pattern in quotes and name another output, or delete this one first",
                options.input),
            {options.output});
}

} // namespace

int convert_command(const Options& options) {
    survive_failed_writes();
    Scene scene(scene_schema());
    scene.set(keys::group::file.of(0), options.input);
    for (const std::string& assignment : options.assignments)
        apply_assignment(scene, assignment);
    ParticleWriter::check(options.output, {.encoding = options.encoding});
    check_outputs({{"convert", options.output}}, files_read(options.input, scene));
    refuse_names_of_one_series(options);
    const std::unique_ptr<FrameReader> reader = open_group_file(scene, 0);
    const Value which = scene.find(keys::group::frame.of(0)).value_or(std::string("all"));
    std::optional<ParticleFile> frame = read_chosen_frame(*reader, which, options.input);
    const auto every = static_cast<std::size_t>(options.every.value_or(1));
    const bool has_several = which == Value(std::string("all")) && reader->begins(every);
    if (const ParticleFormat& format = format_to_write(options.output); has_several && !format.holds_several_frames)
        throw InputError(
            "a " + format.name +
                " file holds one frame only: choose it with --frame 0 or --frame last, or write a .pvd or a .dump",
            {options.output});

    const std::unique_ptr<ParticleWriter> writer = ParticleWriter::open(
        options.output,
        {.has_several_frames = has_several, .atom_style = options.atom_style, .encoding = options.encoding});
    std::set<std::string>& notes = writer->notes;
    if (!frame->pair_coefficients.rows.empty() || !frame->bond_coefficients.rows.empty())
        notes.insert("the coefficients of forces are left out");
    if (frame->time && !format_to_write(options.output).holds_time &&
        std::ranges::none_of(frame->extras, names_time, &ExtraColumn::name))
        notes.insert("the time is left out: XYZ, GSD and VTK files keep it");
    const std::size_t particles = frame->particles.size();
    catch_interrupts();
    std::size_t frames = 0;
    for (; frame && !was_interrupted(); frame = has_several ? reader->read(frames * every) : std::nullopt) {
        notes.insert(frame->notes.begin(), frame->notes.end());
        writer->write(std::move(*frame));
        ++frames;
    }
    if (was_interrupted()) {
        report_failure(Cancelled(), options.json);
        return exit_interrupted;
    }
    writer->finish();
    if (!reader->truncation().empty())
        notes.insert(reader->truncation());
    for (const std::string& note : notes)
        spdlog::warn("{}", note);
    print(options.json
              ? json_text({{"status", "ok"}, {"particles", particles}, {"frames", frames}, {"warnings", notes}})
              : fmt::format("Wrote {} of {} to {}\n", counted(static_cast<std::int64_t>(frames), "frame"),
                            counted(static_cast<std::int64_t>(particles), "particle"), options.output));
    return exit_healthy;
}

} // namespace nanscope
