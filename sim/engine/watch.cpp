#include "sim/engine/watch.h"

#include "sim/engine/kernel_layouts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

namespace nanscope {
namespace {

constexpr cl_uint most_parts = 16;

using ReportHeader = std::array<cl_uint, layout::REPORT_HEADER_WORDS>;

static_assert(static_cast<int>(FaultKind::NonFinite) == layout::NON_FINITE &&
              static_cast<int>(FaultKind::SpeedLimit) == layout::TOO_FAST &&
              static_cast<int>(FaultKind::Escaped) == layout::ESCAPED &&
              BatchReport::fault_kinds == layout::FAULT_KINDS);
static_assert(layout::FAST_MOVER_COUNTS + Watch::longest_batch + 1 <= layout::FAST_MOVERS,
              "each step of a batch, and the next, needs a word of the latch for its count of fast movers");

template <class Real>
StepStatistics statistics_in(std::span<const std::byte> parts, std::size_t part_size) {
    std::array<Real, 16> v{};
    for (std::size_t at = 0; at < parts.size(); at += part_size) {
        std::array<Real, 16> part{};
        std::memcpy(part.data(), &parts[at], part_size);
        v[0] = part[0] > v[0] || std::isnan(part[0]) ? part[0] : v[0];
        for (std::size_t k = 1; k < v.size(); ++k)
            v[k] += part[k];
    }
    return {v[0], v[1], v[2], v[3], {v[4], v[5], v[6]}, v[7], v[8]};
}

} // namespace

Watch::Watch(const State& state)
    : state_(state), groups_(state.groups_of(1)), program_(state.queue().context(), state.source("watch.cl")),
      watch_(program_.kernel("watch")), summarise_(program_.kernel("summarise")), release_(program_.kernel("release")) {
    const Context& context = state.queue().context();

    latch = Buffer(context, "latch", (layout::FAST_MOVERS + MOST_FAST_MOVERS(state.count())) * sizeof(cl_uint));
    state.queue().fill(latch, 0);
    fault_counts = Buffer(context, "fault counts", sizeof(BatchReport::fault_counts));
    ring = Buffer(context, "statistics",
                  entry_size() *
                      std::max<std::size_t>(std::min<std::size_t>(std::size_t{longest_batch} * 4 * groups_, 1 << 21),
                                            std::size_t{16} * groups_));
    report_ = Buffer(context, "report", sizeof(ReportHeader) + entry_size() * longest_batch * most_parts);
    marks_ = state.per_particle("offenders", sizeof(cl_uint));
    release();
}

void Watch::release() {
    state_.launch(release_.with(latch, fault_counts), 1);
}

cl_uint Watch::capacity(cl_uint groups) const {
    return static_cast<cl_uint>(
        std::min<std::size_t>(longest_batch, ring.bytes() / entry_size() / (groups ? groups : groups_)));
}

void Watch::queue_step(cl_uint step) {
    state_.launch(watch_.with(step, state_.count(), state_.world, latch, fault_counts, ring, state_.position,
                              state_.velocity, state_.force, state_.virial, state_.spin, state_.origin));
}

BatchReport Watch::collect(cl_uint steps, cl_uint groups) {
    Queue& queue = state_.queue();
    groups = groups ? groups : groups_;
    const cl_uint parts = std::clamp(groups / 512, 1U, most_parts);
    const std::size_t step_size = entry_size() * parts;
    state_.launch(summarise_.with(groups, parts, latch, fault_counts, ring, report_), steps * parts);
    const auto bytes = queue.read<std::byte>(report_, sizeof(ReportHeader) + step_size * steps);
    ReportHeader header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);

    const cl_uint phase = header[layout::REPORT_LATCH];
    const bool halted = phase != NOT_HALTED;
    BatchReport report{.halted_midway = halted && phase == MOVING(phase / 2)};
    report.relay = {header[layout::REPORT_REBUILDS], header[layout::REPORT_RESUMED_AT]};
    std::copy_n(&header[layout::REPORT_FAULT_COUNTS], BatchReport::fault_kinds, report.fault_counts.begin());
    const auto read = state_.precision() == Precision::Double ? statistics_in<double> : statistics_in<float>;
    for (std::size_t step = 0; step < (halted ? (phase + 1) / 2 : steps); ++step)
        report.steps.push_back(
            read(std::span(bytes).subspan(sizeof header + step * step_size, step_size), entry_size()));
    if (halted)
        release();

    return report;
}

std::vector<Offender> Watch::mark_offenders(FaultKind kind, const std::vector<std::int64_t>& ids) {
    state_.queue().fill(marks_, 0);
    return find_marked(1U << static_cast<unsigned>(kind), ids);
}

std::vector<Offender> Watch::mark_offenders(const std::vector<std::size_t>& indices,
                                            const std::vector<std::int64_t>& ids) {
    std::vector<cl_uint> marks(state_.count());
    for (const std::size_t index : indices)
        marks[index] = 1;
    state_.queue().write(marks_, marks);
    return find_marked(0, ids);
}

std::vector<Offender> Watch::find_marked(cl_uint faults, const std::vector<std::int64_t>& ids) {
    Queue& queue = state_.queue();
    state_.launch(program_.kernel("mark_offenders")
                      .with(state_.count(), faults, state_.world, state_.position, state_.velocity, state_.force,
                            state_.spin, state_.index, marks_));
    const std::vector<cl_uint> slot_plus_one = queue.read<cl_uint>(marks_, state_.count());

    marked_count_ = std::ssize(slot_plus_one) - std::ranges::count(slot_plus_one, 0U);
    std::vector<Offender> offenders;
    std::vector<cl_uint> slots;
    for (std::size_t index = 0; index < slot_plus_one.size() && slots.size() < Fault::most_offenders; ++index)
        if (slot_plus_one[index] != 0) {
            offenders.push_back({.id = ids[index]});
            slots.push_back(slot_plus_one[index] - 1);
        }

    constexpr std::size_t row_length = 16;
    const Buffer found(queue.context(), "offenders' slots", slots.size() * sizeof(cl_uint));
    queue.write(found, slots);
    const Buffer rows(queue.context(), "offenders' values", slots.size() * row_length * real_size(state_.precision()));
    queue.launch(program_.kernel("describe_slots")
                     .with(static_cast<cl_uint>(slots.size()), found, state_.world, state_.position, state_.previous,
                           state_.velocity, state_.force, rows),
                 slots.size(), state_.group_size());
    const Numbers values = read_reals(queue, rows, state_.precision(), slots.size() * row_length);
    for (std::size_t i = 0; i < offenders.size(); ++i) {
        const double* row = &values[i * row_length];
        const auto vector = [&](std::size_t first) { return Vec3(row[first], row[first + 1], row[first + 2]); };
        offenders[i] = {offenders[i].id, vector(0), vector(4), vector(8), vector(12), row[3]};
    }
    return offenders;
}

void Watch::show_observers(cl_uint step_in_batch, std::int64_t step) const {
    for (StepObserver* observer : observers)
        observer->queue(state_, latch, step_in_batch, step);
}

} // namespace nanscope
