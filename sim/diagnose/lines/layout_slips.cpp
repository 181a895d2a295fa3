#include "sim/diagnose/lines/lines.h"
#include "sim/diagnose/physics/questions.h"
#include "sim/diagnose/physics/repairs.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {

namespace {

/// Each try starts the run anew.
constexpr int most_layouts_tried = 40;

} // namespace

void find_slip_in_layout(Investigation& investigation, Cause& cause) {
    if (cause.kind != CauseClass::BadInput || cause.where.line > 0 ||
        investigation.fault().kind != FaultKind::Escaped || !investigation.has_kernels() ||
        investigation.scene.get(keys::kernel::init).empty() || !investigation.replay())
        return;
    TracedReplay& replay = *investigation.replay();
    const Offender& offender = investigation.fault().offenders.at(0);
    std::vector<TraceRecord> operations =
        replay.run(replay.earliest(), 0, {.focus = investigation.index_of(offender.id)}).all(TraceEvent::Evaluation);
    std::ranges::sort(operations, {}, [](const TraceRecord& seen) { return std::pair(seen.moment, seen.order); });
    const Box& box = investigation.setup().box;
    const auto source = std::ranges::find_if(operations, [&](const TraceRecord& seen) {
        for (int axis = 0; axis < 3; ++axis)
            if (const double place = offender.position[axis];
                (place < box.lo[axis] || place > box.hi[axis]) && std::ranges::count(seen.result, place) > 0)
                return seen.site.is_of_reals();
        return false;
    });
    // Then it is the input that has it there.
    if (source == operations.end())
        return;
    // The nearer a sum is to the result, the likelier. An index that is wrong shows in those before.
    std::vector<TraceRecord> makers(std::reverse_iterator(source + 1), operations.rend());
    std::erase_if(makers,
                  [&](const TraceRecord& seen) { return seen.moment != source->moment || seen.site.is_access(); });
    std::vector<Repair> repairs;
    for (int tries = 0; const TraceRecord& seen : makers)
        if (const Alteration alteration{seen.site_number, Alteration::Kind::OtherSign};
            suits(alteration.kind, seen.site) && ++tries <= most_layouts_tried &&
            !replay.run(replay.earliest(), 0, {.alteration = alteration}).fault)
            repairs.push_back({seen, alteration});
    drop_unusual(investigation, repairs);
    if (repairs.empty())
        cause.summary += fmt::format(" Its place comes from {}.{}", operation_text(investigation, source->site),
                                     blame_first(investigation, makers, cause));
    else
        cause.summary += blame_repairs(investigation, repairs, "all start inside", cause);
}

} // namespace nanscope
