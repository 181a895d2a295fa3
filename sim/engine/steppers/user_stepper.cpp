#include "sim/engine/steppers/user_stepper.h"

#include "sim/engine/steppers/user_link.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

namespace nanscope {

namespace {

/// Beginning and ending one takes as long as taking in two steps.
constexpr std::size_t shortest_stretch = 3;

/// The step of the batch at which it halted, if it did.
std::optional<std::size_t> halting_step(const BatchReport& report) {
    if (report.halted_midway)
        return report.steps.size();
    return report.has_fault() ? std::optional(report.steps.size() - 1) : std::nullopt;
}

} // namespace

BatchReport UserStepper::adopt(const Scene&, const StepClock&, const Sample&) {
    if (link_)
        link_->queue_measurement();
    watch_.queue_step(0);
    return watch_.collect(1);
}

BatchReport UserStepper::take(std::span<const Moment> moments, std::size_t stretch) {
    if (stretch > 0)
        link_->queue_stretch(moments.first(stretch));
    for (auto step = static_cast<cl_uint>(stretch); step < moments.size(); ++step) {
        link_->queue_step(step, moments[step]);
        watch_.queue_step(step);
        watch_.show_observers(step, moments[step].step);
    }
    BatchReport report = watch_.collect(static_cast<cl_uint>(moments.size()));
    if (halting_step(report))
        report.kernel_stop = link_->recover();
    return report;
}

BatchReport UserStepper::replay(std::span<const Moment> moments, const BatchReport& first) {
    const std::size_t bad_step = moments.size() - 1;
    BatchReport report = take(moments, bad_step);
    if (halting_step(report) == bad_step)
        return report;

    // Atomics or a race have given another result this time. No later batch may count on a replay.
    is_repeatable_ = false;
    if (halting_step(report))
        report = take(moments, 0);
    if (halting_step(report))
        return report;
    warnings_.push_back(
        fmt::format("step {} was bad, but not when it was taken again: the kernels do not give the same "
                    "result twice. The state that is shown is that of the second time",
                    moments.back().step));
    const auto* counted = std::ranges::find_if(first.fault_counts, [](std::uint32_t count) { return count > 0; });
    report.kernel_stop =
        first.kernel_stop
            ? *first.kernel_stop
            : KernelStop{{.kind = static_cast<FaultKind>(counted - first.fault_counts.begin()), .count = *counted}};
    report.kernel_stop->is_undone = false;
    return report;
}

BatchReport UserStepper::run(const StepClock& clock, const Sample& now, cl_uint most) {
    std::vector<Moment> moments;
    for (std::int64_t number = now.step + 1; number <= now.step + std::min(most, watch_.capacity()); ++number)
        moments.push_back({number, clock.time_at(number - 1)});
    // Observers read the engine's state at every step.
    const bool has_stretch =
        moments.size() > shortest_stretch && is_repeatable_ && watch_.observers.empty() && link_->suits_stretches();
    const std::size_t stretch = has_stretch ? moments.size() - 1 : 0;
    BatchReport report = take(moments, stretch);
    if (const std::size_t bad_step = halting_step(report).value_or(stretch); bad_step < stretch)
        return replay(std::span(moments).first(bad_step + 1), report);
    return report;
}

} // namespace nanscope
