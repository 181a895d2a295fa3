#include "sim/diagnose/detectors/ranking.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// Racing or atomic sums differ from one replay to the next anyway. With those, garbage must change the kinetic energy
/// by this share to count, and by so many times what two plain replays differ by.
constexpr double telling_energy_change = 1e-3, telling_noise_ratio = 10;

/// A read whose garbage changes the run.
struct UnwrittenRead {
    std::size_t site = 0;
    const TraceRecord* of_memory = nullptr; ///< null for a private variable
    TracedReplay::Pass poisoned;
};

/// Garbage is put where nothing was written. Where that changes nothing, as with an unused w, the read is harmless.
std::optional<UnwrittenRead> find_unwritten_read(TracedReplay& replay, const TracedReplay::Pass& plain) {
    std::vector<std::size_t> suspects;
    for (const TraceRecord& seen : plain.records)
        if (seen.event == TraceEvent::Unwritten)
            suspects.push_back(seen.site_number);
    for (std::size_t site = 0; site < replay.tracer().sites().size(); ++site)
        if (replay.tracer().sites()[site].operation == "declare")
            suspects.push_back(site);
    const auto poisoning = [&](std::vector<std::size_t> sites) {
        TraceOrders orders = replay.memory_orders();
        orders.poisoned = std::move(sites);
        return replay.run(plain.from, plain.fault ? plain.fault->step : plain.reached(), orders);
    };
    if (suspects.empty() || end_alike(plain, poisoning(suspects)))
        return std::nullopt;
    const TracedReplay::Pass again = poisoning({});
    const bool repeats_itself = end_alike(plain, again);
    const double energy = plain.end.sample.kinetic_energy;
    const double noise = std::abs(again.end.sample.kinetic_energy - energy);
    for (const std::size_t site : suspects) {
        const TraceRecord* read = plain.find(site, TraceEvent::Unwritten);
        TracedReplay::Pass poisoned = poisoning({site});
        if (end_alike(plain, poisoned, read ? read->buffer : ""))
            continue;
        const double change = std::abs(poisoned.end.sample.kinetic_energy - energy);
        if (repeats_itself || !(change <= std::max(telling_energy_change * energy, telling_noise_ratio * noise)))
            return UnwrittenRead{site, read, std::move(poisoned)};
    }
    return std::nullopt;
}

/// What a run cannot measure is a NaN in both.
bool measure_alike(const Sample& a, const Sample& b) {
    return std::ranges::all_of(observables, [&](const auto& observable) {
        const auto& [name, field] = observable;
        return a.*field == b.*field || (std::isnan(a.*field) && std::isnan(b.*field));
    });
}

Cause describe_unset_variable(Investigation& investigation, const TracedReplay::Pass& plain,
                              const UnwrittenRead& read) {
    TracedReplay& replay = *investigation.replay();
    const TraceSite site = replay.tracer().sites()[read.site];
    const auto differing = std::ranges::mismatch(plain.samples, read.poisoned.samples, measure_alike).in1;
    Cause cause{.kind = CauseClass::Uninitialized,
                .step = differing != plain.samples.end() ? differing->step : plain.reached(),
                .where = site.where,
                .expression = site.expression};
    const StoredState a = replay.run(plain.from, cause.step).end;
    const StoredState b = replay.run(plain.from, cause.step, {.poisoned = {read.site}}).end;
    const Vectors positions = a.vectors("position"), velocities = a.vectors("velocity");
    const Vectors other_positions = b.vectors("position"), other_velocities = b.vectors("velocity");
    std::vector<std::size_t> affected;
    for (std::size_t i = 0; i < positions.size(); ++i)
        if (positions[i] != other_positions[i] || velocities[i] != other_velocities[i])
            affected.push_back(i);
    cause.particles = investigation.ids_of(affected);
    cause.summary = fmt::format("The variable {} is declared without a value, and can be read on {} before it has one. "
                                "What it happens to hold changes step {}{}.",
                                site.expression, line_text(investigation, site.where), cause.step, for_whom(cause));
    cause.advice = fmt::format("Give {} a value where it is declared.", site.expression);
    return cause;
}

Cause describe_unwritten_memory(Investigation& investigation, const TraceRecord& read) {
    TracedReplay& replay = *investigation.replay();
    Cause cause{.kind = CauseClass::Uninitialized, .chain = {read}};
    replay.describe(read, cause, replay.earliest(), replay.memory_orders());
    cause.summary =
        fmt::format("In step {}, {} of {} reads {}{} before any kernel has written it. Here that reads as "
                    "zero, but in your own program it holds whatever was there, and other values change "
                    "the run.",
                    read.step, line_text(investigation, read.site.where), read.kernel, read.buffer, for_whom(cause));
    cause.advice =
        fmt::format("Write {} before it is read, for example {}. A sum must be cleared in every step.", read.buffer,
                    investigation.setup().program ? "with clEnqueueFillBuffer" : "in a kernel that kernel.init names");
    return cause;
}

/// Whether an operation makes the same NaN at the same step, whatever the read gives.
bool is_beside_the_fault(Investigation& investigation, const UnwrittenRead& read) {
    const std::optional<Fault>& again = read.poisoned.fault;
    return symptom_of(investigation) == Symptom::BadNumber && again && again->step == investigation.fault().step &&
           offender_ids(*again) == offender_ids(investigation.fault()) && investigation.bad_operation();
}

Detection look_for_unwritten_read(Investigation& investigation) {
    TracedReplay& replay = *investigation.replay();
    const TracedReplay::Pass& pass = replay.memory_survey();
    if (const std::optional<UnwrittenRead> read = find_unwritten_read(replay, pass))
        return (is_beside_the_fault(investigation, *read) ? Detection::finding : Detection::found)(
            read->of_memory ? describe_unwritten_memory(investigation, *read->of_memory)
                            : describe_unset_variable(investigation, pass, *read));
    Detection detection = Detection::clear_in(investigation, pass, "No unwritten value changed the run");
    if (!replay.tracer().can_watch_memory()) {
        detection.outcome = Coverage::Outcome::Partial;
        detection.detail += " Only private variables were tested, as the buffers are too large for shadow memory.";
    } else if (!replay.memory_orders().knows_writes) {
        detection.detail += " So global buffers were not tested, as it is unknown what those steps wrote.";
    }
    return detection;
}

} // namespace

Detector unwritten_read_detector() {
    return {.name = "uninitialized",
            .title = "Reads of what was never written",
            .needs = {.kernels = true, .tracing = true},
            .looks_beyond_the_cause = true,
            .look = look_for_unwritten_read};
}

} // namespace nanscope
