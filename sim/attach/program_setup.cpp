#include "sim/attach/program_setup.h"

#include "sim/attach/program_guess.h"
#include "sim/base/bundle.h"
#include "sim/base/text.h"
#include "sim/io/scene_file.h"
#include "sim/system/close_pairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>
#include <utility>

namespace nanscope {

namespace {

/// What was guessed is marked as coming from here, so that it can be told from what was given.
const Location guessed{"the attached program"};

[[noreturn]] void refuse_idle_program(const ProgramRecording& recording) {
    const std::string ending =
        recording.exit_status.value_or(0) != 0 ? fmt::format(", and ended with status {}", *recording.exit_status) : "";
    const std::string of_cuda = std::filesystem::exists(cuda_layer_path())
                                    ? ""
                                    : fmt::format("If it uses CUDA, Nanscope needs the library {}, which is built only "
                                                  "where the CUDA toolkit is installed, with CUPTI. ",
                                                  cuda_layer_path());
    // A program that failed has said why itself, and a guess at its loader would mislead.
    const std::string why = !recording.notes.empty() ? join(recording.notes, "\n")
                            : ending.empty() && recording.builds.empty() && recording.commands.empty()
                                ? of_cuda +
                                      "If it uses OpenCL, its loader (libOpenCL.so.1) may not know layers: ocl-icd "
                                      "does from 2.3 on, and the one in NVIDIA's CUDA toolkit does not. To give it one "
                                      "that does, set LD_PRELOAD" +
                                      (bundled_loader().empty() ? " to that library" : '=' + bundled_loader())
                                : "";
    throw InputError(fmt::format("this program launched no kernel that Nanscope could see{}{}{}", ending,
                                 why.empty()               ? ""
                                 : recording.notes.empty() ? ". "
                                                           : ":\n",
                                 why),
                     {recording.command[0]});
}

Box box_for(const Scene& scene, Box around) {
    if (scene.has(keys::box::lo) && scene.has(keys::box::hi)) {
        around.lo = scene.get(keys::box::lo);
        around.hi = scene.get(keys::box::hi);
    }
    return around;
}

Particles particles_at(Vectors positions, const Box& box) {
    const std::size_t count = positions.size();
    const double spacing = typical_spacing(positions);
    Particles all{.ids = std::vector<std::int64_t>(count),
                  .positions = std::move(positions),
                  .velocities = Vectors(count, Vec3(0)),
                  .masses = Numbers(count, 1),
                  .radii = Numbers(count, spacing > 0 ? 0.35 * spacing : box.longest_edge() / 200),
                  .species = std::vector<std::uint32_t>(count),
                  .species_names = {"X"}};
    std::iota(all.ids.begin(), all.ids.end(), 0);
    return all;
}

} // namespace

std::string command_text(const Texts& command) {
    Texts words;
    for (const std::string& word : command) {
        std::string quoted;
        for (const char c : word)
            quoted += c == '\'' ? "'\\''" : std::string(1, c);
        const bool is_plain = !word.empty() && word.find_first_of(" \t\n'\"\\$&|;<>()*?[]{}#~`!") == std::string::npos;
        words.push_back(is_plain ? word : '\'' + quoted + '\'');
    }
    return join(words, " ");
}

Scene scene_for_program(const Schema& schema, const Texts& command, const Texts& assignments) {
    Scene scene(schema);
    scene.name = std::filesystem::path(command.at(0)).filename();
    scene.set(keys::title, command_text(command));
    // Nothing is known of the program's units, from which a limit could be had.
    scene.set(keys::watch::max_speed, std::string("off"));
    scene.set(keys::view::pace, std::string("max"));
    for (const std::string& assignment : assignments)
        apply_assignment(scene, assignment);
    for (const auto& [key, value] : scene.given()) {
        const auto starts_key = [&name = key](std::string_view start) { return name.starts_with(start); };
        constexpr std::array<std::string_view, 14> applying{
            "attach.", "view.",  "record.", "measure.",   "history.", "watch.", "kernel.args.", "kernel.max_iterations",
            "box.lo",  "box.hi", "dt",      "dimensions", "steps",    "title"};
        if (std::ranges::none_of(applying, starts_key))
            throw InputError(fmt::format("{} does not apply to an attached program, which sets up its own run", key));
    }
    if (scene.get(keys::watch::max_speed) == Value(std::string("auto")))
        throw InputError("watch.max_speed needs a number for an attached program, whose units are unknown");
    for (const std::string& path : scene.has(keys::attach::sources) ? scene.get(keys::attach::sources) : Texts())
        if (std::error_code ignored; !std::filesystem::exists(path, ignored))
            throw InputError(fmt::format("attach.sources names {}, which is no file or folder", in_quotes(path)));
    // Replays are always guarded.
    scene.set(keys::kernel::guards, true);
    return scene;
}

Setup setup_of_program(const std::shared_ptr<Context>& context, const std::shared_ptr<AttachedProgram>& program,
                       Scene scene) {
    const ProgramRecording& recording = *program->recording();
    if (recording.launches == 0)
        refuse_idle_program(recording);
    for (const Setting& setting : scene.given())
        if (scene.origin(setting.key) == guessed)
            scene.erase(setting.key);

    Queue queue(context);
    Replayer replayer(queue, recording, {.most_iterations = scene.get(keys::kernel::max_iterations)});
    ProgramGuess guess = guess_program(LaunchSurvey(recording, replayer, queue), scene);
    StepRule& rule = guess.rule;
    rule.box = box_for(scene, rule.box);
    if (scene.find(keys::dt) != Value(rule.dt))
        scene.set(keys::dt, rule.dt, guessed);
    scene.set_unless_given(keys::dimensions, std::int64_t{rule.box.dimensions()}, guessed);
    if (rule.position && rule.position->axes[0].size == sizeof(double) && context->device().has_double)
        scene.set(keys::precision, std::string("double"), guessed);

    Setup setup{.scene = std::move(scene),
                .box = rule.box,
                .particles = particles_at(std::move(guess.positions), rule.box),
                .kernel = sources_of(recording),
                .program = program->recording(),
                .feed = program};
    program->adopt(setup.scene);
    program->follow(std::move(rule), std::move(guess.reading));
    return setup;
}

} // namespace nanscope
