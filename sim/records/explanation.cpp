#include "sim/records/explanation.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 25> classes{
    {{"bad_input", "Bad input"},
     {"overlap", "Particles start inside each other"},
     {"time_step", "The time step is too large"},
     {"boundary", "A faulty wall rule"},
     {"division_by_zero", "Division by zero"},
     {"domain_error", "A function outside its domain"},
     {"range", "A value does not fit its type"},
     {"masked_nan", "A hidden NaN"},
     {"out_of_bounds", "An access out of bounds"},
     {"uninitialized", "A read of what was never written"},
     {"race", "A race between work-items"},
     {"endless_loop", "An endless loop"},
     {"assertion", "An assertion has failed"},
     {"fast_math", "Relaxed math"},
     {"integrator", "The update adds energy"},
     {"energy_source", "A force adds energy"},
     {"momentum", "Action and reaction differ"},
     {"symmetry", "Direction or place matters"},
     {"neighbours", "Neighbours are missed"},
     {"stale_value", "A value is stale, or a statement is missing"},
     {"integer", "Integer arithmetic goes wrong"},
     {"precision", "Increments are lost in rounding"},
     {"barrier", "A barrier that only some reach"},
     {"growth", "The motion outgrows its past"},
     {"unknown", "The cause is unknown"}}};

} // namespace

std::string_view name_of(CauseClass kind) {
    return classes[static_cast<std::size_t>(kind)].first;
}

std::string_view title_of(CauseClass kind) {
    return classes[static_cast<std::size_t>(kind)].second;
}

std::string_view name_of(Experiment::Outcome outcome) {
    constexpr std::array<std::string_view, 5> names{"held", "failed", "ran_away", "unfinished", "refused"};
    return names[static_cast<std::size_t>(outcome)];
}

std::string_view name_of(Coverage::Outcome outcome) {
    constexpr std::array<std::string_view, 4> names{"found", "clear", "partial", "not_checked"};
    return names[static_cast<std::size_t>(outcome)];
}

std::string_view title_of(Coverage::Outcome outcome) {
    constexpr std::array<std::string_view, 4> titles{"found", "not found", "checked in part", "not checked"};
    return titles[static_cast<std::size_t>(outcome)];
}

std::string headline_without_cause(const Explanation& explanation) {
    if (explanation.findings.empty() && !explanation.untested_laws.empty())
        return "The checks below found nothing, but could not test " + join(explanation.untested_laws, " or ");
    return explanation.findings.empty() ? "The checks below found nothing"
                                        : fmt::format("The checks below found no cause, but {}",
                                                      counted(std::ssize(explanation.findings), "finding"));
}

std::vector<Coverage> coverage_rows(const Explanation& explanation) {
    std::vector<Coverage> rows;
    for (const Coverage& check : explanation.checked) {
        if (!rows.empty() && rows.back().outcome == check.outcome && rows.back().detail == check.detail)
            rows.back().title += "; " + check.title;
        else
            rows.push_back(check);
    }
    return rows;
}

std::string lanes_text(const Numbers& lanes) {
    Texts numbers;
    for (const double lane : lanes)
        numbers.push_back(short_number(lane, 5));
    return lanes.size() == 1 ? numbers[0] : '(' + join(numbers, ", ") + ')';
}

std::string values_text(const TraceRecord& record) {
    if (record.site.operation == "call")
        return "is called";
    if (!record.buffer.empty())
        return fmt::format("{}[{}]", record.buffer, record.index);
    Texts operands;
    std::ranges::transform(record.operands, std::back_inserter(operands), lanes_text);
    if (record.site.operation == "comparison")
        return join(operands, ", ") + (record.result.at(0) != 0 ? " → true" : " → false");
    const bool has_result = record.site.operation != "test" && record.site.operation != "cast";
    return join(operands, ", ") + (has_result ? " → " + lanes_text(record.result) : "");
}

std::string event_text(const TraceRecord& record) {
    switch (record.event) {
    case TraceEvent::Evaluation:
        return record.count > 1 ? fmt::format("one of {}", counted(static_cast<std::int64_t>(record.count), "time"))
                                : "";
    case TraceEvent::Birth:
        return std::ranges::any_of(record.result, [](double x) { return std::isnan(x); }) ? "makes a NaN"
                                                                                          : "makes an Inf";
    case TraceEvent::Turn: return "turns an Inf into a NaN";
    case TraceEvent::Underflow: return "underflows to zero";
    case TraceEvent::Swallow: return "swallows a NaN";
    case TraceEvent::Tested: return "tests for the NaN";
    case TraceEvent::Overflow: return "overflows";
    case TraceEvent::ZeroDivisor: return "divides by zero";
    case TraceEvent::Truncation: return "loses its fraction";
    case TraceEvent::Unwritten: return "reads what was never written";
    case TraceEvent::Race: return "writes what another work-item uses";
    }
    return {};
}

std::string particles_text(const std::vector<std::int64_t>& ids) {
    switch (ids.size()) {
    case 0: return "no particle";
    case 1: return fmt::format("particle {}", ids[0]);
    case 2: return fmt::format("particles {} and {}", ids[0], ids[1]);
    case 3: return fmt::format("particles {}, {} and {}", ids[0], ids[1], ids[2]);
    default: return fmt::format("particles {}, {}, {} and others", ids[0], ids[1], ids[2]);
    }
}

} // namespace nanscope
