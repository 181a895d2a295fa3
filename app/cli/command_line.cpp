#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "sim/api/opening.h"
#include "sim/attach/program_process.h"
#include "sim/base/bundle.h"
#include "sim/base/errors.h"
#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/file_series.h"
#include "sim/formats/particle_format.h"
#include "sim/io/input.h"
#include "sim/records/saved_run.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <span>

namespace nanscope {
namespace {

using Subcommand = int (*)(const Options&);

void add_count(CLI::App& command, const std::string& name, std::optional<std::int64_t>& count, double least,
               const std::string& help) {
    const auto parse = [&count, name, least](const std::string& text) {
        const double number = parse_number(text).value_or(-1);
        if (!(number >= least && number <= 0x1p53 && number == std::floor(number)))
            throw InputError(name + " takes a whole number of at least " + std::to_string(std::lround(least)) +
                             ", not " + in_quotes(text));
        count = static_cast<std::int64_t>(number);
    };
    command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

void add_size(CLI::App& command, Options& options, const std::string& help) {
    const auto parse = [&options](const std::string& text) {
        const std::vector<std::string_view> sides = split(text, "xX");
        const std::int64_t width = sides.size() == 2 ? parse_integer(sides[0]).value_or(0) : 0;
        const std::int64_t height = sides.size() == 2 ? parse_integer(sides[1]).value_or(0) : 0;
        if (std::min(width, height) < 16 || std::max(width, height) > 8192)
            throw InputError("--size takes WIDTHxHEIGHT, each from 16 to 8192, as in 1920x1080, not " +
                             in_quotes(text));
        options.width = static_cast<int>(width);
        options.height = static_cast<int>(height);
    };
    command.add_option_function<std::string>("--size", parse, help)->type_name("WxH");
}

/// Seconds, or Slurm's [D-]HH:MM:SS and MM:SS.
void add_duration(CLI::App& command, const std::string& name, const std::function<void(double)>& take,
                  const std::string& help) {
    const auto parse = [=](const std::string& text) {
        const std::vector<std::string_view> parts = split(text, text.find(':') == std::string::npos ? "" : "-:");
        double seconds = parts.empty() || parts.size() > 4 || text.starts_with('-') ? NAN : 0;
        for (const std::string_view& part : parts)
            seconds = seconds * (parts.size() == 4 && &part == &parts[1] ? 24 : 60) + parse_number(part).value_or(NAN);
        if (!(seconds > 0))
            throw InputError(name + " takes seconds or [D-]HH:MM:SS, not " + in_quotes(text));
        take(seconds);
    };
    command.add_option_function<std::string>(name, parse, help)->type_name("TIME");
}

void add_file_options(CLI::App& command, Options& options) {
    command.add_option("--frame", options.frame, "The one frame of a particle file to take, from 0")
        ->type_name("N|last");
    command
        .add_option("--atom-style", options.atom_style, "Of a LAMMPS data file, such as atomic, full, sphere or sph")
        ->type_name("STYLE");
    command.add_option("--columns", options.columns, "Name a table's columns, as in x,y,z,vx,_; _ leaves one out")
        ->type_name("NAMES");
}

void add_encoding(CLI::App& command, Options& options) {
    command.add_option("--encoding", options.encoding, "Of the VTK files that are written; by default binary")
        ->type_name("text|binary|compressed");
}

/// Before any driver is loaded, as that is when they look.
void limit_threads(std::int64_t count) {
    constexpr std::int64_t most_threads = 1024;
    if (count > most_threads)
        throw InputError("--threads takes at most " + with_commas(most_threads) + ", not " + with_commas(count));
    for (const char* variable :
         {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", "DPCPP_CPU_NUM_CUS", "LP_NUM_THREADS"})
        setenv(variable, std::to_string(count).c_str(), 1);
}

void add_scene_options(CLI::App& command, Options& options, const std::string& steps_help) {
    add_count(command, "--steps", options.steps, 0, steps_help);
    add_count(command, "--threads", options.threads, 1, "The most threads that a CPU device uses");
    command
        .add_option("--set", options.assignments,
                    "Set a scene key, as in dt=0.01 or particles.0.count=100000; repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--device", options.device, "The OpenCL device; by default the best GPU")
        ->type_name("INDEX|NAME|cpu|gpu");
}

void add_input(CLI::App& command, Options& options, bool required, bool takes_several = false) {
    const std::string help =
        "A built-in scene's name, a scene (.toml), a kernel (.cl, .cu), a particle file or a series "
        "of them, a saved run (.nsrun) or a figure (.png). Or, after --, an OpenCL or CUDA "
        "program with its own arguments";
    (takes_several ? command.add_option("INPUT", options.inputs, help)
                   : command.add_option("INPUT", options.input, help))
        ->type_name("")
        ->required(required && options.program.empty());
    command.add_flag("--unguarded", options.unguarded,
                     "Run your kernels as they are, without catching stray accesses and endless loops");
    command.add_flag("--follow", options.follow,
                     "Wait for more at the end of a trajectory that is still being written");
    add_file_options(command, options);
}

void add_logging_flags(CLI::App& command) {
    command.add_flag_callback(
        "-v,--verbose", [] { set_log_level(LogLevel::Verbose); }, "Log more");
    command.add_flag_callback(
        "-q,--quiet", [] { set_log_level(LogLevel::Quiet); }, "Log errors only, and show no progress");
}

void add_run_options(CLI::App& run, Options& options) {
    add_input(run, options, true, true);
    add_scene_options(run, options, "How many steps to take; by default the scene's");
    run.add_option(
           "--output", options.output,
           "Write the final state as .xyz, .data, .dump, .gsd, .vtk, .vtp, .vtu, .pvd or .csv, with or without .gz")
        ->type_name("FILE.xyz");
    add_encoding(run, options);
    add_count(
        run, "--every", options.every, 1,
        "The steps between the frames of --record, and of --output as a trajectory; without --output, thin the log");
    run.add_option("--log", options.log, "Write every step's measurements")->type_name("FILE.csv");
    run.add_option("--screenshot", options.screenshot, "Draw the final state")->type_name("FILE.png");
    run.add_option("--record", options.record, "Record the run as .mp4, .webm, .gif or numbered .png files")
        ->type_name("FILE.mp4");
    run.add_option("--plot", options.plot, "Plot the run as .svg, .pdf, .png or .csv")->type_name("FILE.svg");
    run.add_option("--rdf", options.rdf, "The same for the final state's g(r)")->type_name("FILE.csv");
    run.add_option("--speeds", options.speeds, "The same for its speeds, against Maxwell's curve")
        ->type_name("FILE.csv");
    add_size(run, options, "The size of pictures and recordings; by default 1920x1080");

    run.add_option("--dump", options.dumps,
                   "Write a buffer of your kernels, or position, velocity, force, spin or fluid; repeatable")
        ->type_name("BUFFER=FILE.npy")
        ->allow_extra_args(false);
    run.add_option("--save", options.save, "Save the run, to be resumed or rewound")->type_name("FILE.nsrun");
    add_duration(
        run, "--save-every", [&options](double seconds) { options.save_every = seconds; },
        "How often --save also writes on the way; by default every 10 minutes");
    add_duration(
        run, "--time-limit", [&options](double seconds) { options.time_limit = seconds; },
        "Stop after this long, and write everything");
    add_count(run, "--until", options.until, 0, "Run to this step, wherever a saved run stands");
    run.get_option("--until")->excludes("--steps");
    run.add_option("--reproducer", options.reproducer, "After a fault, save a run that fails within a few steps")
        ->type_name("FILE.nsrun");
    run.add_option("--report", options.report, "Write a page with picture, plots, source and findings")
        ->type_name("FILE.html");
}

void describe_commands(CLI::App& app, Options& options, Subcommand& chosen) {

    const auto add = [&](const std::string& name, Subcommand command, const std::string& help) -> CLI::App& {
        CLI::App& added = *app.add_subcommand(name, help);
        added.parse_complete_callback([&chosen, command] { chosen = command; });
        added.add_flag("--json", options.json, "Print one JSON object");
        add_logging_flags(added);
        return added;
    };
    app.set_version_flag("--version", "nanscope " + std::string(program_version()));
    app.require_subcommand(0, 1);
    app.footer("Exit status: 0 healthy, 1 the machine failed, 2 bad input, 3 the simulation has a fault, "
               "4 a kernel crashed the OpenCL driver, 130 interrupted.");

    add_input(app, options, false, true);
    add_scene_options(app, options, "Pause at this step");
    add_size(app, options, "The window's size");
    app.add_flag("--paused", options.paused, "Start paused");
    app.add_flag("--first-frame", options.first_frame_only)->group(""); // for `bench start`
    add_logging_flags(app);

    CLI::App& run = add("run", run_command, "Run without a display, and stop at the first fault");
    add_run_options(run, options);
    add_run_options(add("explain", explain_command, "Run to the first fault, then find its cause"), options);

    CLI::App& trace = add("trace", trace_command, "Print what one particle computes in one step");
    add_input(trace, options, true);
    add_scene_options(trace, options, "");
    trace.remove_option(trace.get_option("--steps"));
    add_count(trace, "--step", options.until, 0, "The step; 0 is the init kernels and the first forces");
    add_count(trace, "--particle", options.particle, 0, "Its id, or without particles the number of a work-item");
    trace.get_option("--step")->required();
    trace.get_option("--particle")->required();

    CLI::App& compare = add("compare", compare_command, "Run two variants, and find where they part");
    add_input(compare, options, true);
    add_scene_options(compare, options, "How many steps to take; by default the scene's");
    for (const auto& [name, words] : {std::pair("--a", &options.variant_a), {"--b", &options.variant_b}})
        compare.add_option(name, *words, "Scene keys, device=NAME, or 'reference' for the CPU in extended precision")
            ->type_name("KEY=VALUE");
    compare
        .add_option("--tolerance", options.tolerance,
                    "What one step may differ by, relative to the field; by default 1e-4, or 1e-12 in double")
        ->check(CLI::Range(0.0, 1e30))
        ->type_name("X");

    CLI::App& convert = add("convert", convert_command, "Convert a particle file or a trajectory");
    convert
        .add_option("IN", options.input,
                    "XYZ, LAMMPS, GSD, VTK, NumPy or a table; or a folder or a quoted pattern of them")
        ->type_name("")
        ->required();
    convert.add_option("OUT", options.output, "Its name gives the format; .gz compresses")->type_name("")->required();
    add_file_options(convert, options);
    add_encoding(convert, options);
    add_count(convert, "--every", options.every, 1, "Keep every Nth frame");
    convert
        .add_option("--set", options.assignments, "particles.0.frame, particles.0.atom_style or particles.0.columns")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);

    CLI::App& lammps = add("export-lammps", export_lammps_command, "Write an input deck and a data file for LAMMPS");
    add_input(lammps, options, true);
    lammps.add_option("FOLDER", options.output, "Where to write in.lammps and data.lammps")->type_name("")->required();
    add_scene_options(lammps, options, "How many steps LAMMPS is to take; by default the scene's");

    CLI::App& devices = add("devices", devices_command, "List the OpenCL devices");
    devices.add_flag("--check", options.check, "Run known-answer tests on them");
    devices.add_option("--device", options.device, "Only this device")->type_name("INDEX|NAME|cpu|gpu");

    add("new", new_command, "Write a small kernel and a scene to start from")
        .add_option("FOLDER", options.input, "Where to write them")
        ->type_name("")
        ->required();

    CLI::App& scenes = add("scenes", scenes_command, "List the built-in scenes");
    scenes.add_option("NAME", options.input, "Print this scene's TOML, to start your own from")->type_name("");
    scenes.add_flag("--keys", options.keys, "List every key that a scene may hold");

    CLI::App& bench = add("bench", bench_command, "Run the benchmarks");
    bench
        .add_option(
            "NAME", options.names,
            "By default melt, gas, sand, dam-break, gravity, tree, watch, guards, reload and read; there are also "
            "melt-huge, tree-huge, attach, seek, window, window-gas, start and soak")
        ->type_name("");
    add_scene_options(bench, options, "The steps in each timed repeat; by default half a second's worth");
    add_size(bench, options, "The window's size; by default 1920x1080");
    add_duration(
        bench, "--time-limit", [&options](double seconds) { options.time_limit = seconds; },
        "How long soak lasts; by default half an hour");
}

/// What follows `--` is a program, unless it names an input: then `--` only ends the options, as usual.
std::span<char*> program_among(std::span<char*> arguments) {
    const auto dashes = std::ranges::find(arguments, std::string_view("--"));
    if (dashes == arguments.end() || dashes + 1 == arguments.end())
        return {};
    const std::string word = dashes[1];
    std::error_code ignored;
    const bool is_input = names_scene_or_run(word) || names_kernels(word) || builtin_scene_file(word + ".toml") ||
                          (format_of_name(word) && (std::filesystem::exists(word, ignored) || !is_program(word))) ||
                          (is_series(word) && !is_program(word));
    constexpr std::array<std::string_view, 6> without_programs{"convert", "export-lammps", "devices",
                                                               "new",     "scenes",        "bench"};
    return is_input || std::ranges::find(without_programs, std::string_view(arguments[1])) != without_programs.end()
               ? std::span<char*>()
               : std::span(dashes + 1, arguments.end());
}

} // namespace

Opening open_input_of(const Options& options, const std::vector<std::string>& assignments) {
    if (!options.program.empty() && !options.input.empty())
        throw InputError("give either an input or a program after --, not both", {options.input});
    if (!options.program.empty())
        return open_program(options.program, assignments);
    return read_inputs(options.inputs.empty() ? Texts{options.input} : options.inputs, assignments);
}

int run_command_line(int argc, char** argv) {
    set_up_terminal();
    const std::span all(argv, static_cast<std::size_t>(argc));
    const std::span program = program_among(all);
    const std::span arguments = all.first(all.size() - (program.empty() ? 0 : program.size() + 1));
    // Known before parsing, so that a usage error is JSON too.
    const bool json = std::ranges::count(arguments, std::string_view("--json")) > 0;
    try {
        Options options{.program = {program.begin(), program.end()}};
        Subcommand command = window_command;
        CLI::App app("Nanscope runs and draws particle simulations, and stops at the first bad step.\n"
                     "With no command it opens the window. nanscope -- ./sim watches your own OpenCL or CUDA program.",
                     "nanscope");
        describe_commands(app, options, command);
        try {
            app.parse(static_cast<int>(arguments.size()), argv);
        } catch (const CLI::Success& help_or_version) {
            return app.exit(help_or_version);
        } catch (const CLI::ParseError& error) {
            throw InputError(std::string(error.what()) + "; --help lists the options");
        }
        if (!options.inputs.empty())
            options.input = options.inputs[0];
        if (!options.columns.empty())
            options.assignments.push_back("particles.0.columns=" + options.columns);
        if (options.unguarded)
            options.assignments.emplace_back("kernel.guards=false");
        if (options.follow)
            options.assignments.emplace_back("follow=true");
        if (!options.frame.empty())
            options.assignments.push_back("particles.0.frame=" + options.frame);
        // For a saved run it concerns the output alone.
        if (!options.atom_style.empty() && extension_of(options.input) != ".nsrun")
            options.assignments.push_back("particles.0.atom_style=" + options.atom_style);
        if (options.threads)
            limit_threads(*options.threads);
        offer_bundled_driver();
        reserve_standard_output(json);
        return command(options);
    } catch (const std::exception& error) {
        return report_failure(error, json);
    }
}

} // namespace nanscope
