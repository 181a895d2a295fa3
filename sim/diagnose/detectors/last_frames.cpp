// A trajectory cannot be replayed. But what loses an atom mostly shows in the last frames before it is lost.

#include "sim/base/text.h"
#include "sim/diagnose/detectors/ranking.h"
#include "sim/system/close_pairs.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// So many frames are read at most, with so many particles in all.
constexpr std::int64_t most_frames = 200, least_frames = 3, most_particles = 2'000'000;
/// What shows within so many frames of a fault accounts for it.
constexpr std::int64_t frames_to_a_fault = 3;
constexpr double telling_force_ratio = 30;
/// A move is too long if it passes the next particle, and is so many times any earlier one.
constexpr double telling_move_ratio = 10;

/// What is ordinary in the frames so far.
struct Past {
    double spacing = 0, core = 0, force = 0, move = 0;
};

/// The index and the length of the longest that is finite.
std::pair<std::size_t, double> longest_of(const Vectors& vectors) {
    std::pair<std::size_t, double> longest{0, 0};
    for (std::size_t i = 0; i < vectors.size(); ++i)
        if (const double length = glm::length(vectors[i]); std::isfinite(length) && length > longest.second)
            longest = {i, length};
    return longest;
}

/// Of the particles that were there before. A file need not say that it is periodic, so what looks like a wrap is none.
Vectors moves_into(const Setup& frame, const Setup& before) {
    const Particles& now = frame.particles;
    Vectors moves(now.size(), Vec3(0));
    const bool can_be_paired = frame.trajectory.value().has_ids || now.size() == before.particles.size();
    for (std::size_t i = 0; i < now.size() && can_be_paired && !frame.skewed_cell(); ++i)
        if (const std::optional<std::size_t> old = index_of_id(before.particles.ids, now.ids[i])) {
            moves[i] = frame.box.nearest_image(now.positions[i] - before.particles.positions[*old]);
            for (int axis = 0; axis < 3; ++axis)
                if (const double share = std::abs(moves[i][axis]) / before.box.size()[axis]; share > 0.6 && share < 1.1)
                    moves[i][axis] = 0;
        }
    return moves;
}

std::optional<Cause> overlap_in(const Setup& frame, const std::optional<Setup>& before, const Past& past) {
    const std::optional<ContactSurvey::Pair> pair = deepest_within_core(frame.particles, frame.box, past.core);
    if (!pair)
        return std::nullopt;
    const std::vector<std::int64_t> ids{pair->a, pair->b};
    const bool is_new = before && !index_of_id(before->particles.ids, ids[1]);
    return Cause{.kind = CauseClass::Overlap,
                 .particles = ids,
                 .summary = fmt::format("particle {} {} {:.3g} from particle {}. Others keep {:.3g} apart.", ids[1],
                                        is_new ? "appears" : "is only", pair->distance, ids[0], past.core),
                 .advice = is_new || !before
                               ? "Place particles no nearer to others than that, or minimise the energy first."
                               : "Something let them run into each other: look for a time step that is too long, a "
                                 "stale neighbour list, or a pair of types without repulsion."};
}

/// Also takes the frame into the past.
std::optional<Cause> sign_in(const Setup& frame, const std::optional<Setup>& before, Past& past) {
    const auto [pushed, force] = longest_of(frame.particles.forces);
    const auto [moved, move] = before ? longest_of(moves_into(frame, *before)) : std::pair<std::size_t, double>();
    std::optional<Cause> sign = overlap_in(frame, before, past);
    // Particles that start on a wide lattice come to keep a smaller distance.
    if (sign && before) {
        past.core = std::min(past.core, core_distance(before->particles.positions, before->box));
        sign = overlap_in(frame, before, past);
    }
    if (!sign && past.force > 0 && force > telling_force_ratio * past.force)
        sign = Cause{.kind = CauseClass::Growth,
                     .particles = {frame.particles.ids[pushed]},
                     .summary = fmt::format("the force on particle {} is {:.3g}. None before was above {:.3g}.",
                                            frame.particles.ids[pushed], force, past.force),
                     .advice = "Look at its bonds, at the walls beside it, and at what the run changes there."};
    if (!sign && past.move > 0 && move > past.spacing && move > telling_move_ratio * past.move)
        sign = Cause{
            .kind = CauseClass::Growth,
            .particles = {frame.particles.ids[moved]},
            .summary = fmt::format("particle {} has moved by {:.3g}, though neighbours are {:.3g} apart and no "
                                   "earlier move was above {:.3g}.",
                                   frame.particles.ids[moved], move, past.spacing, past.move),
            .advice = "It may have passed through others. Try a shorter time step, and write every step just before."};
    past.force = std::max(past.force, force);
    past.move = std::max(past.move, move);
    return sign;
}

/// An overlap throws out the pair itself. If all the offenders are known and are others, it is a matter of its own.
bool may_account_for(const Fault& fault, const Cause& sign) {
    const std::vector<std::int64_t> offenders = offender_ids(fault);
    return sign.kind != CauseClass::Overlap || offenders.empty() || std::ssize(offenders) < fault.count ||
           std::ranges::find_first_of(offenders, sign.particles) != offenders.end();
}

Detection look_at_last_frames(Investigation& investigation) {
    const std::int64_t last = investigation.given.step,
                       count = std::clamp(most_particles / std::ssize(investigation.setup().particles.ids),
                                          least_frames, most_frames);
    const StepRange frames{std::max<std::int64_t>(0, last + 1 - count), last};
    const std::unique_ptr<FrameSource> source = investigation.setup().trajectory.value().open();
    std::optional<Setup> before;
    std::optional<Cause> first;
    Past past;
    for (std::int64_t number = frames.first; number <= frames.last; ++number) {
        investigation.progress.check();
        std::optional<Setup> frame = source->frame(number);
        if (!frame)
            return Detection::not_checked("The file has lost frames since they were read.");
        if (!before) {
            past.spacing = typical_spacing(frame->particles.positions);
            past.core = core_distance(frame->particles.positions, frame->box);
        }
        if (std::optional<Cause> sign = sign_in(*frame, before, past)) {
            sign->step = number;
            sign->summary = fmt::format("In frame {}, {}", with_commas(number), sign->summary);
            if (investigation.given.fault && number + frames_to_a_fault >= last &&
                may_account_for(investigation.fault(), *sign))
                return Detection::found(std::move(*sign));
            first = first ? first : sign;
        }
        before = std::move(frame);
    }
    if (first)
        return Detection::finding(std::move(*first));
    const std::string detail =
        fmt::format("In frames {} to {}, no move stood out.{}{}", with_commas(frames.first), with_commas(frames.last),
                    past.force > 0 ? " Nor did a force." : " The file holds no forces.",
                    past.core > 0 ? " No pair overlapped."
                                  : " The particles keep no least distance, so no pair counts as too close.");
    Detection detection = frames.first == 0 ? Detection::clear(detail)
                                            : Detection::partial(detail + " Earlier frames were not searched.");
    detection.steps = frames;
    return detection;
}

} // namespace

Detector last_frames_detector() {
    return {.name = "last_frames",
            .title = "Overlaps, spikes of force and long moves in the frames",
            .needs = {.replay = false, .unseen_steps = true, .particles = true},
            .look = look_at_last_frames};
}

} // namespace nanscope
