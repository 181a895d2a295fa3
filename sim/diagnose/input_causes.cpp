#include "sim/core/close_pairs.h"
#include "sim/core/text.h"
#include "sim/diagnose/causes.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>

namespace nanscope {

namespace {

/// The particles with a first value that passes the test, and the name of one such value.
std::pair<std::vector<std::size_t>, std::string> particles_where(const Particles& particles,
                                                                 const std::function<bool(double)>& test) {
    std::pair<std::vector<std::size_t>, std::string> found;
    const auto any = [&](const Vec3& v) { return test(v.x) || test(v.y) || test(v.z); };
    for (std::size_t i = 0; i < particles.size(); ++i) {
        const char* field = any(particles.positions[i])    ? "position"
                            : any(particles.velocities[i]) ? "velocity"
                            : test(particles.masses[i])    ? "mass"
                            : test(particles.radii[i])     ? "radius"
                                                           : nullptr;
        if (field && found.first.empty())
            found.second = field;
        if (field)
            found.first.push_back(i);
    }
    return found;
}

} // namespace

std::optional<Cause> find_bad_input(Investigation& investigation) {
    const Setup& setup = *investigation.given.recording.setup;
    const Fault& fault = investigation.given.fault.value();
    if (!fault.parameter.empty())
        return Cause{.kind = CauseClass::BadInput,
                     .step = fault.step,
                     .where = investigation.scene.origin(fault.parameter),
                     .summary = fmt::format(
                         "The parameter {} is {} before the first step. Nothing that uses it can stay finite.",
                         fault.parameter, lanes_text(numbers_in(investigation.scene.find(fault.parameter).value()))),
                     .advice = fmt::format("Give {} a finite value.", fault.parameter)};
    if (fault.step > 0)
        return std::nullopt;

    Cause cause{.kind = CauseClass::BadInput, .advice = "Repair the starting state, or the program that wrote it."};
    if (const auto [indices, field] = particles_where(setup.particles, [](double x) { return !std::isfinite(x); });
        !indices.empty()) {
        cause.particles = investigation.ids_of(indices);
        cause.summary = fmt::format("The {} of {} is NaN or Inf in the input. No step has been taken.", field,
                                    particles_text(cause.particles));
        return cause;
    }
    const auto overflows = [&](double x) {
        return investigation.run.engine().precision() == Precision::Single &&
               std::abs(x) > std::numeric_limits<float>::max();
    };
    if (const auto [indices, field] = particles_where(setup.particles, overflows); !indices.empty()) {
        cause.kind = CauseClass::Range;
        cause.particles = investigation.ids_of(indices);
        cause.summary = fmt::format("The {} of {} is beyond 3.4e38, the largest float. It becomes Inf as it is loaded.",
                                    field, particles_text(cause.particles));
        cause.advice = "Choose units that bring the values near 1, or set precision = \"double\".";
        return cause;
    }
    const bool has_init = setup.kernel && !std::get<Texts>(setup.scene.find("kernel.init").value()).empty();
    const bool limit_is_stated = as_number(investigation.scene.find("watch.max_speed").value()).has_value();
    if (fault.kind != FaultKind::Escaped && !(fault.kind == FaultKind::SpeedLimit && limit_is_stated))
        return std::nullopt;
    cause.particles = offender_ids(fault);
    cause.summary = fmt::format("Before the first step, {}. That is how {} left them.", what_happened(fault),
                                has_init ? "the init kernels" : "the input");
    cause.advice = fault.kind == FaultKind::Escaped ? "Move them into the box, or make the box larger."
                                                    : "Slow them down, or raise watch.max_speed.";
    return cause;
}

std::optional<Cause> find_bad_argument_file(const Setup& setup) {
    for (const auto& [argument, array] : setup.argument_files)
        for (std::size_t i = 0; i < array.length() && !array.type.members.empty(); ++i)
            if (const double value = as_number(array.at(i, array.type.members[0])).value(); !std::isfinite(value))
                return Cause{.kind = CauseClass::BadInput,
                             .where = {array.name},
                             .summary =
                                 fmt::format("Number {} of {} is {} before the first step. The kernels get it as {}.",
                                             i, array.name, short_number(value), argument),
                             .advice = "Repair the file, or the program that wrote it."};
    return std::nullopt;
}

std::optional<Cause> find_overlap(Investigation& investigation, Experiments& experiments) {
    const Setup& setup = *investigation.given.recording.setup;
    const Fault& fault = investigation.given.fault.value();
    const Particles& start = setup.particles;
    if (start.size() < 2 || experiments.from_step() > 0)
        return std::nullopt;

    // An overlap shows at once: in the fault itself, or in who is fastest after a step.
    std::set<std::size_t> suspects;
    if (fault.step <= 2)
        for (const Offender& offender : fault.offenders)
            suspects.insert(investigation.index_of(offender.id));
    if (fault.step >= 1) {
        const Particles moved = investigation.particles_at(1);
        if (const std::size_t fastest = fastest_of(moved);
            !(glm::length(moved.velocities[fastest]) < 3 * glm::length(start.velocities[fastest_of(start)])))
            suspects.insert(fastest);
    }
    std::set<std::size_t> inside;
    std::pair<std::size_t, std::size_t> deepest;
    double least_share = 0.85;
    for_each_close_pair(start.positions, setup.box, 2 * std::ranges::max(start.radii),
                        [&](std::size_t i, std::size_t j, const Vec3& apart) {
                            const double share = glm::length(apart) / (start.radii[i] + start.radii[j]);
                            if (share >= 0.85 || !(suspects.contains(i) || suspects.contains(j)))
                                return;
                            inside.insert({i, j});
                            if (share < least_share)
                                std::tie(least_share, deepest) = std::pair(share, std::pair(i, j));
                        });
    if (inside.empty())
        return std::nullopt;
    const Experiment trial = experiments.pushed_apart();
    const bool held = trial.outcome == Experiment::Outcome::Held;
    if (!held && !(trial.outcome == Experiment::Outcome::Failed && trial.steps > 10 * fault.step + 20))
        return std::nullopt;

    const auto [i, j] = deepest;
    const double contact = start.radii[i] + start.radii[j];
    Cause cause{.kind = CauseClass::Overlap,
                .particles = investigation.ids_of({inside.begin(), inside.end()}),
                .summary = fmt::format("Particles {} and {} start {:.3g} apart, though they touch at {:.3g}. With the "
                                       "overlaps pushed apart the run {}.",
                                       start.ids[i], start.ids[j], least_share * contact, contact,
                                       held ? "holds" : "lasts far longer"),
                .advice = "Remove the overlap from the starting state, or set separate_overlaps = true."};
    if (held)
        cause.remedy = Remedy{"Push them apart", trial.settings[0]};
    return cause;
}

} // namespace nanscope
