#include "sim/diagnose/physics/questions.h"

#include "sim/base/text.h"
#include "sim/diagnose/lines/ranking_of_lines.h"
#include "sim/diagnose/physics/responses.h"
#include "sim/diagnose/physics/state_columns.h"
#include "sim/diagnose/time_step_ladder.h"
#include "sim/diagnose/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

constexpr std::size_t most_other_suspects = 2;

} // namespace

double percent_of(const std::vector<std::size_t>& particles, const Investigation& investigation) {
    return 100 * static_cast<double>(particles.size()) / static_cast<double>(investigation.setup().particles.size());
}

std::string listed_steps(const std::vector<std::int64_t>& steps) {
    Texts earlier;
    for (std::size_t i = 0; i + 1 < steps.size(); ++i)
        earlier.push_back(with_commas(steps[i]));
    return (earlier.empty() ? "step " : "steps " + join(earlier, ", ") + " and ") + with_commas(steps.back());
}

Needs needs_of_a_whole_step() {
    return {.symptoms = {Symptom::NoFault, Symptom::BadMotion}, .kernels = true, .particles = true};
}

Needs needs_of_a_question() {
    Needs needs = needs_of_a_whole_step();
    needs.variants = true;
    return needs;
}

Detection ask_in_each_state(Investigation& investigation, std::int64_t lab_steps, const std::string& kept,
                            const std::function<Answer(StepLab&, const StoredState&)>& ask) {
    const std::int64_t affordable = StepLab::allowance(investigation) / lab_steps;
    if (steps_to_question(investigation).empty())
        return Detection::not_checked("The run has no step to question.");
    if (affordable == 0)
        return Detection::not_checked("That would take more work than is allowed; try it with fewer particles.");
    StepLab* lab = investigation.lab();
    if (!lab)
        return Detection::not_checked("The step could not be taken from other states.");

    std::vector<std::int64_t> answered;
    std::vector<PlotPoint> readings;
    std::optional<Cause> cause;
    std::string obstacle;
    const std::int64_t count = std::ssize(lab->states()), stride = (count - 1) / affordable + 1;
    for (std::int64_t number = 0; number < count; number += stride) {
        const StoredState& state = lab->states()[static_cast<std::size_t>(number)];
        try {
            const Answer answer = ask(*lab, state);
            if (!answer.obstacle.empty() && !answer.describe) {
                obstacle = answer.obstacle;
                continue;
            }
            if (answer.describe && !cause) {
                // Any law would then seem broken, and any change might seem to mend it.
                if (!answer.is_of_timing && depends_on_timing(*lab, NearbyStates::around(*lab, state))) {
                    obstacle = "The step does not repeat its own result.";
                    continue;
                }
                cause = answer.describe();
                if (!cause)
                    return Detection::not_checked(answer.obstacle);
                cause->step = state.sample.step + 1;
            }
            answered.push_back(state.sample.step + 1);
            readings.push_back({answered.back(), answer.reading});
        } catch (const LabFault&) {
            obstacle = investigation.setup().program
                           ? "An edited state led the kernels into a fault, or they sort the particles."
                           : "An edited state led the kernels into a fault.";
        } catch (const InputError& error) {
            obstacle = "The kernels could not be traced: " + describe(error);
        }
    }
    if (answered.empty())
        return Detection::not_checked(obstacle);
    const std::string detail = fmt::format("{} at {}.", kept, listed_steps(answered));
    Detection detection = cause              ? Detection::finding(std::move(*cause))
                          : obstacle.empty() ? Detection::clear(detail)
                                             : Detection::partial(detail + " Other steps could not tell. " + obstacle);
    detection.readings = std::move(readings);
    return detection;
}

std::optional<Detection> unless_a_line_is_named(const Investigation& investigation) {
    if (std::ranges::none_of(investigation.explanation.findings, [&](const Cause& finding) {
            return is_borne_out(investigation, finding.where) &&
                   (finding.kind == CauseClass::Symmetry || finding.kind == CauseClass::Momentum ||
                    finding.kind == CauseClass::Neighbours);
        }))
        return std::nullopt;
    return Detection::not_checked("Another law is broken, on a line that may break this one too.");
}

double least_likelihood_in_text(const Investigation& investigation) {
    const bool is_wrong_in_a_step =
        std::ranges::any_of(investigation.explanation.findings, [](const Cause& finding) { return finding.step > 0; });
    const std::optional<Cause>& cause = investigation.explanation.cause;
    return is_wrong_in_a_step || (investigation.given.fault && (!cause || cause->where.line == 0)) ? plausible_slip
                                                                                                   : likely_slip;
}

bool is_binding(const Investigation& investigation, std::string_view law) {
    return std::ranges::count(investigation.given.binding_laws, law) > 0;
}

Detection judged(Investigation& investigation, Detection detection, std::string_view law,
                 const std::function<bool(const Cause&)>& accounts_for_fault) {
    if (detection.evidence)
        detection.may_be_the_cause = investigation.given.fault && investigation.abilities().can_be_varied
                                         ? accounts_for_fault(*detection.evidence)
                                         : is_binding(investigation, law);
    return detection;
}

bool is_cured_by_a_smaller_step(Investigation& investigation) {
    return try_smaller_time_steps(investigation, Effort::Brief).cure.has_value();
}

std::string blame_first(const Investigation& investigation, const std::vector<TraceRecord>& suspects, Cause& cause) {
    if (suspects.empty())
        return {};
    cause.where = suspects[0].site.where;
    cause.expression = suspects[0].site.expression;
    cause.chain = {suspects[0]};
    if (!suspects[0].site.is_access() && !suspects[0].operands.empty())
        cause.operands = culprit_operands(suspects[0]);
    else
        cause.chain.clear();
    Texts lines;
    for (const TraceRecord& suspect : suspects)
        if (const Location& where = suspect.site.where; where != cause.where && lines.size() < most_other_suspects &&
                                                        std::ranges::count(cause.other_suspects, where) == 0) {
            cause.other_suspects.push_back(where);
            lines.push_back(line_text(investigation, where));
        }
    return lines.empty() ? "" : fmt::format(" If that is right, look at {}.", join(lines, " and "));
}

std::string operation_text(const Investigation& investigation, const TraceSite& site) {
    return fmt::format("{} on {}", in_quotes(site.expression), line_text(investigation, site.where));
}

Texts changed_arrays(const StoredState& before, const StoredState& after) {
    Texts names;
    for (const Array& array : after.arrays)
        if (const Array* earlier = before.find(array.name);
            is_kernel_array(array.name) && earlier && earlier->bytes != array.bytes)
            names.push_back(array.name);
    return names;
}

} // namespace nanscope
