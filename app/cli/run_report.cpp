#include "app/cli/run_report.h"

#include "app/cli/explanation_report.h"
#include "app/cli/json.h"
#include "app/export/picture.h"
#include "sim/base/text.h"
#include "sim/device/device.h"
#include "sim/models/models.h"
#include "sim/records/program_recording.h"
#include "sim/records/step_label.h"
#include "sim/scene/plots.h"

#include <fmt/format.h>

#include <cmath>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace nanscope {
namespace {

Json json_vector(const Vec3& vector) {
    return json_value(Numbers{vector.x, vector.y, vector.z});
}

Json scene_json(const Engine& engine) {
    Json scene = Json::object();
    for (const auto& [key, value] : engine.scene().resolved()) {
        const std::vector<std::string_view> parts = split(key, ".");
        Json* place = &scene;
        for (std::size_t i = 0; i < parts.size(); ++i)
            place = i == 1 && parts[0] == "particles"
                        ? &(*place)[static_cast<std::size_t>(parse_integer(parts[i]).value())]
                        : &(*place)[parts[i]];
        *place = json_value(value);
    }
    const Box& box = engine.box();
    scene["box"]["size"] = json_vector(box.size());
    scene["box"]["lo"] = json_vector(box.lo);
    scene["box"]["hi"] = json_vector(box.hi);
    const auto [x, y, z] = box.boundary;
    scene["box"]["boundary"] = x == y && y == z ? Json(name_of(x)) : Json{name_of(x), name_of(y), name_of(z)};
    return scene;
}

std::string offender_table(const Fault& fault, KnownForces known) {
    constexpr std::size_t most_rows = 10;
    if (fault.offenders.empty())
        return {};
    const auto triple = [](const Vec3& v) {
        return fmt::format("{}, {}, {}", short_number(v.x), short_number(v.y), short_number(v.z));
    };
    // Kernels that keep their forces to themselves leave zeros, which would mislead.
    const bool has_forces =
        known == KnownForces::All ||
        std::ranges::any_of(fault.offenders, [](const Offender& offender) { return offender.force != Vec3(0); });
    const auto row = [&](const auto& id, const std::string& position, const std::string& velocity,
                         const std::string& force) {
        return fmt::format("  {:>8}  {:<32}  {}\n", id, position,
                           has_forces ? fmt::format("{:<32}  {}", velocity, force) : velocity);
    };
    std::string table = '\n' + row("id", "position", "velocity", "force");
    const std::size_t rows = std::min(most_rows, fault.offenders.size());
    for (const Offender& offender : std::span(fault.offenders).first(rows))
        table += row(offender.id, triple(offender.position), triple(offender.velocity), triple(offender.force));
    // Several of a buffer's bad elements may belong to one particle.
    const bool are_all_listed = fault.launch && !fault.kernel && fault.offenders.size() < Fault::most_offenders;
    const std::int64_t count = are_all_listed ? std::ssize(fault.offenders) : fault.count;
    if (const std::int64_t more = count - static_cast<std::int64_t>(rows); more > 0)
        table += fmt::format("  and {} more\n", with_commas(more));
    return table;
}

/// Empty unless the run's frames lie in several files.
std::string file_of_frame(const Timeline& run) {
    const std::optional<Setup::Trajectory>& frame = run.setup()->trajectory;
    return frame ? frame->file : "";
}

} // namespace

std::string run_report_json(const Timeline& run, const RunTotals& totals, const std::string& hash,
                            const std::optional<Explanation>& explanation) {
    const Engine& engine = run.engine();
    Json report = {{"status", engine.fault() || (explanation && explanation->cause) ? "fault" : "ok"},
                   {"steps", engine.step()},
                   {"time", json_number(engine.sample().time)},
                   {"particles", engine.count()},
                   {"device", engine.device().name},
                   {"state_hash", hash},
                   {"seconds", totals.seconds},
                   {"interrupted", totals.interrupted},
                   {"out_of_time", totals.out_of_time},
                   {"forces", forces_in(engine.scene())},
                   {"speed_limit", json_number(engine.sample().speed_limit)}};
    for (const auto& [name, field] : observables) {
        report["observables"][name] = json_number(engine.sample().*field);
        report["averages"][name] = json_number(totals.sums.sum.*field / static_cast<double>(totals.sums.count));
    }
    for (const OwnPlot& plot : own_plots_of(engine.scene()))
        report["observables"][plot.name] = json_number(engine.sample().reading(plot.definition()));
    for (const Reading& logged : run.setup()->with_logged({}).readings)
        report["thermo"][logged.definition] = json_number(logged.value);
    report["partial_observables"] = Json::object();
    for (const auto& [name, field] : observables)
        if (const std::string_view caveat = caveat_on(field, engine.known_forces()); !caveat.empty())
            report["partial_observables"][name] = caveat;
    const WatchCoverage coverage = engine.coverage();
    report["watched"] = coverage.watched;
    report["unwatched"] = Json::array();
    for (const auto& [name, reason] : coverage.unwatched)
        report["unwatched"].push_back({{"name", name}, {"reason", reason}});
    report["averages_from"] = totals.sums.first_step;
    report["observables"]["non_finite"] = static_cast<std::int64_t>(engine.sample().non_finite);
    if (const std::optional<Fault>& fault = engine.fault())
        report["fault"] = fault_json(*fault);
    if (const KernelInfo* kernels = engine.kernel_info()) {
        report["guarded"] = kernels->guarded;
        report["bindings"] = Json::array();
        for (const BindingRow& row : kernels->bindings)
            report["bindings"].push_back(
                {{"argument", row.argument}, {"type", row.type}, {"gets", row.gets}, {"kernels", row.kernels}});
    }
    if (const ProgramRecording* program = run.setup()->program.get()) {
        const ProgramReading& reading = program->reading;
        report["program"] = {{"command", program->command},
                             {"exit", program->exit_status ? Json(*program->exit_status) : Json()},
                             {"launches", program->launches},
                             {"device", program->device},
                             {"first_recorded_step", program->first_step}};
        report["attach"] = {{"position", reading.position},
                            {"velocity", reading.velocity},
                            {"dt", reading.dt},
                            {"step_after", reading.step_after},
                            {"summary", reading.summary}};
    }
    if (explanation)
        report.update(explanation_json(*explanation));
    if (const StepLabel label = StepLabel::of(*run.setup(), engine.step()); label.is_frame) {
        report["frames"] = engine.step() + 1;
        report["steps"] = label.step.value_or(engine.step());
        if (engine.fault())
            report["fault"].update({{"step", report["steps"]}, {"frame", engine.step()}});
        if (const std::string file = file_of_frame(run); engine.fault() && !file.empty())
            report["fault"]["frame_file"] = file;
    }
    if (const std::optional<ContactSurvey>& contacts = run.setup()->contacts) {
        report["contacts"] = {
            {"overlaps", contacts->overlaps}, {"complete", contacts->is_complete}, {"closest", Json::array()}};
        for (const auto& [distance, a, b] : contacts->closest)
            report["contacts"]["closest"].push_back({{"particles", {a, b}}, {"distance", distance}});
    }
    report["warnings"] = run.warnings();
    for (const std::string& note : totals.notes)
        report["warnings"].push_back(note);
    if (!totals.failure.empty())
        report.update({{"status", "error"}, {"message", totals.failure}});
    report["scene"] = scene_json(engine);
    return json_text(std::move(report));
}

std::string run_report_text(const Timeline& run, const RunTotals& totals, const std::string& hash,
                            const std::optional<Explanation>& explanation) {
    const Engine& engine = run.engine();
    const std::string file = file_of_frame(run);
    std::string text;
    if (const std::optional<Fault>& fault = engine.fault())
        text = fmt::format("Fault at {} ({}): {}\n{}{}",
                           run.abilities().shows_every_step ? "step " + std::to_string(fault->step)
                                                            : StepLabel::of(*run.setup(), fault->step).text(),
                           name_of(fault->kind), what_happened(*fault),
                           file.empty() ? "" : "That frame is in " + file + '\n',
                           offender_table(*fault, engine.known_forces()));
    else if (!run.abilities().shows_every_step)
        text = fmt::format("No fault in {}\n", counted(engine.step() + 1, "frame"));
    else if (!totals.program_failure.empty())
        text = fmt::format("No NaN after {}, but {}\n", counted(engine.step(), "step"), totals.program_failure);
    else
        text = fmt::format("{} after {}{}\n",
                           totals.interrupted        ? "Interrupted, with no fault,"
                           : totals.out_of_time      ? "Out of time, with no fault,"
                           : !totals.failure.empty() ? "Stopped, with no fault,"
                                                     : "No fault",
                           counted(engine.step(), "step"),
                           run.setup()->contacts ? ", but no forces ran; overlapping pairs at the start: " +
                                                       with_commas(run.setup()->contacts->overlaps)
                                                 : "");
    if (explanation)
        return text + explanation_text(*explanation);
    text += fmt::format("\n  {:<26}{}\n  {:<26}{}\n", "particles",
                        with_commas(static_cast<std::int64_t>(engine.count())), "device", engine.device().name);
    if (const ProgramRecording* program = run.setup()->program.get())
        text += fmt::format("  {:<26}{}\n", "launches", with_commas(program->launches));
    if (totals.steps > 0)
        text += fmt::format("  {:<26}{:.3g} s, {} steps/s\n", "stepping", totals.seconds,
                            with_commas(std::llround(static_cast<double>(totals.steps) / totals.seconds)));
    const WatchCoverage coverage = engine.coverage();
    text += fmt::format("  {:<26}{}\n", "watched", join(coverage.watched, ", "));
    if (!coverage.unwatched.empty())
        text += fmt::format("  {:<26}{}\n", "not watched", gaps_text(coverage));
    for (const auto& [name, field] : observables) {
        const std::string_view caveat = caveat_on(field, engine.known_forces());
        const std::string value = short_number(engine.sample().*field, 8);
        text += fmt::format("  {:<26}{}\n", name,
                            std::isnan(engine.sample().*field) && !engine.fault() ? "unknown"
                            : caveat.empty()                                      ? value
                            : caveat == "unknown"                                 ? std::string(caveat)
                                                  : fmt::format("{} ({})", value, caveat));
    }
    for (const OwnPlot& plot : own_plots_of(engine.scene()))
        text += fmt::format("  {:<25} {}\n", plot.name, short_number(engine.sample().reading(plot.definition()), 8));
    for (const Reading& logged : run.setup()->with_logged({}).readings)
        text += fmt::format("  {:<25} {}\n", logged.definition + " (log)", short_number(logged.value, 8));
    return text + fmt::format("  {:<26}{}\n", "state_hash", hash);
}

} // namespace nanscope
