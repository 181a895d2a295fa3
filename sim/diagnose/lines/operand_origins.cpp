// A number is taken to come from the latest operation of the same work-item whose result had its very bits. That holds
// through variables, buffers, kernels and steps alike.

#include "sim/base/text.h"
#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/physics/questions.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// The tape starts so many steps before the operation.
constexpr std::int64_t steps_followed = 2;

using Place = std::vector<TraceRecord>::const_iterator;

/// The operand that was bad already: the same number, or the negative term of a negative sum.
std::optional<double> bad_operand_of(const TraceRecord& record, double value) {
    const auto lane = static_cast<std::size_t>(std::ranges::find(record.result, value) - record.result.begin());
    for (const Numbers& lanes : record.operands)
        if (const double operand = lanes[std::min(lane, lanes.size() - 1)];
            operand == value || (value < 0 && operand < 0 && record.site.operation == "+"))
            return operand;
    return std::nullopt;
}

/// The operation that first made it bad, or `end`.
Place origin_of(double value, Place begin, Place end) {
    Place origin = end;
    for (Place at = end; at != begin;) {
        if (!(--at)->site.is_of_reals() || std::ranges::count(at->result, value) == 0)
            continue;
        origin = at;
        const std::optional<double> earlier = bad_operand_of(*at, value);
        if (!earlier)
            break;
        value = *earlier;
    }
    return origin;
}

} // namespace

void follow_bad_operand(Investigation& investigation, Cause& cause) {
    if ((cause.kind != CauseClass::DomainError && cause.kind != CauseClass::DivisionByZero) || cause.chain.empty() ||
        cause.operands.empty() || !investigation.kernel_replay())
        return;
    TracedReplay& replay = *investigation.replay();
    const TraceRecord birth = cause.chain[0];
    const TraceOrders orders{.focus = birth.item, .tapes = true};
    std::vector<TraceRecord> tape =
        replay.run(std::max(replay.earliest(), birth.step - steps_followed), birth.step, orders).tape;
    if (tape.empty())
        tape = replay.run_step(birth.step, orders).tape;
    const Place end = std::ranges::find_if(tape, [&](const TraceRecord& seen) {
        return seen.site_number == birth.site_number && seen.operands == birth.operands && seen.step == birth.step;
    });
    const bool is_divisor = cause.kind == CauseClass::DivisionByZero && cause.operands.back() == 0;
    const double value = is_divisor ? 0 : cause.operands[0];
    const Place origin = end == tape.end() ? end : origin_of(value, tape.begin(), end);
    if (origin == end || origin->site.where == cause.where)
        return;
    if (std::ranges::count(cause.other_suspects, origin->site.where) == 0)
        cause.other_suspects.push_back(origin->site.where);
    cause.summary +=
        fmt::format(" The operand goes back to {}{}: {}.", operation_text(investigation, origin->site),
                    origin->step == birth.step ? "" : " in step " + with_commas(origin->step), values_text(*origin));
    // A test for the bad case belongs before the last step of its making.
    const auto maker = std::find_if(std::reverse_iterator(end), tape.crend(), [&](const TraceRecord& seen) {
        return seen.site.is_of_reals() && seen.site.where != cause.where && std::ranges::count(seen.result, value) > 0;
    });
    if (maker != tape.crend() && std::ranges::count(cause.other_suspects, maker->site.where) == 0)
        cause.other_suspects.push_back(maker->site.where);
}

} // namespace nanscope
