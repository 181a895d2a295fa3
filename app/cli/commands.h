#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace nanscope {

enum ExitStatus {
    exit_healthy = 0,
    exit_machine_failed = 1,
    exit_bad_input = 2,
    exit_fault = 3,
    exit_driver_crashed = 4,
    exit_interrupted = 130
};

/// The command line, parsed. Each command reads the options that it offers.
struct Options {
    std::string input;
    std::vector<std::string> inputs;  ///< all that were named, where a command takes a series; `input` is the first
    std::vector<std::string> program; ///< in place of the input: a command to attach to
    std::vector<std::string> names;
    std::vector<std::string> assignments;
    std::vector<std::string> dumps;
    std::string device;
    std::optional<std::int64_t> steps;
    std::optional<std::int64_t> every;
    std::optional<std::int64_t> until;
    std::optional<std::int64_t> threads;
    std::optional<std::int64_t> particle;
    std::optional<double> time_limit; ///< in seconds
    double save_every = 600;
    std::string frame;
    std::string atom_style;
    std::string columns;
    std::string encoding;
    std::string output;
    std::string log;
    std::string screenshot;
    std::string record;
    std::string plot;
    std::string rdf;
    std::string speeds;
    std::string save;
    std::string reproducer;
    std::string report;
    std::vector<std::string> variant_a;
    std::vector<std::string> variant_b;
    std::optional<double> tolerance;
    int width = 0; ///< 0 without --size
    int height = 0;
    bool json = false;
    bool paused = false;
    bool first_frame_only = false;
    bool keys = false;
    bool check = false;
    bool unguarded = false;
    bool follow = false;
};

struct Opening;
/// The input or the program, with these assignments.
Opening open_input_of(const Options& options, const std::vector<std::string>& assignments);

int window_command(const Options& options);
int run_command(const Options& options);
int explain_command(const Options& options);
int trace_command(const Options& options);
int compare_command(const Options& options);
int devices_command(const Options& options);
int scenes_command(const Options& options);
int bench_command(const Options& options);
int new_command(const Options& options);
int convert_command(const Options& options);
int export_lammps_command(const Options& options);

/// Parses, runs the command, and turns any failure into a message and an exit status.
int run_command_line(int argc, char** argv);

} // namespace nanscope
