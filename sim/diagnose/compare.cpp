#include "sim/diagnose/compare.h"

#include "sim/core/random.h"
#include "sim/core/text.h"
#include "sim/diagnose/variant_run.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace nanscope {

namespace {

/// Two free runs in lockstep, and two more that are put into a common state for one step at a time.
class Comparer {
public:
    Comparer(const Variant& a, const Variant& b, std::optional<double> tolerance, const Progress& progress)
        : setup_(a.setup),
          progress_(progress), free_{VariantRun(a), VariantRun(b)}, probes_{VariantRun(a), VariantRun(b)},
          in_single_(free_[0].is_single() || free_[1].is_single()) {
        result_.tolerance = tolerance.value_or(in_single_ ? 1e-4 : 1e-12);
        for (std::size_t side = 0; const Variant* variant : {&a, &b}) {
            if (variant->context && !variant->setup.kernel &&
                setup_.particles.size() <= (variant->setup.scene.has_table("self_gravity") ? 10'000 : 300'000))
                references_[side].emplace(Variant{.setup = variant->setup});
            ++side;
        }
    }

    Comparison run(std::int64_t steps) {
        states_ = {free_[0].store(), free_[1].store()};
        const std::int64_t first = free_[0].step();
        if (const Discrepancy start = measure(); start.worst && start.worst->relative > result_.tolerance)
            result_.worst_step = start.worst;

        // Every step is checked unless that would take long; then the stretches in which something happens still are.
        const auto stride = static_cast<std::int64_t>(
            std::ceil(static_cast<double>(steps) * static_cast<double>(setup_.particles.size() + 2000) / 1e7));
        std::int64_t single_until = first + 3;
        while (step() < first + steps && !free_[0].fault() && !free_[1].fault()) {
            progress_.check();
            progress_.report("Comparing", static_cast<double>(step() - first) / static_cast<double>(steps));
            const std::array<StoredState, 2> before = states_;
            const std::int64_t leap = step() < single_until ? 1 : std::min(stride, first + steps - step());
            for (std::size_t side = 0; side < 2; ++side) {
                free_[side].advance(leap);
                states_[side] = free_[side].store();
            }
            const double gap = worst_of(discrepancy(states_[0], states_[1], setup_, in_single_));
            const bool is_news = (gap > 0 && !result_.first_difference) ||
                                 (gap > result_.tolerance && gap > 30 * last_gap_) || free_[0].fault() ||
                                 free_[1].fault();
            if (leap > 1 && is_news) {
                single_until = before[0].sample.step + leap;
                states_ = before;
                free_[0].load(before[0]);
                free_[1].load(before[1]);
                continue;
            }
            measure();
            if (result_.first_difference && !is_different())
                check_one_step(before, free_[1].fault() && !free_[0].fault() ? 1 : 0);
            if (before[0].sample.step == first || step() == first + steps)
                measure_against_reference(before);
        }
        return conclude();
    }

private:
    static double worst_of(const Discrepancy& found) { return found.worst ? found.worst->relative : 0; }
    std::int64_t step() const { return free_[0].step(); }
    bool is_different() const { return result_.worst_step && result_.worst_step->relative > result_.tolerance; }

    Discrepancy measure() {
        Discrepancy found = discrepancy(states_[0], states_[1], setup_, in_single_);
        last_gap_ = worst_of(found);
        if (!result_.first_difference)
            result_.first_difference = found.first;
        const double squares =
            std::inner_product(found.separations.begin(), found.separations.end(), found.separations.begin(), 0.0);
        result_.divergence.push_back(
            {step(), found.separations.empty() ? last_gap_
                                               : std::sqrt(squares / static_cast<double>(found.separations.size()))});
        result_.separations = found.separations;
        return found;
    }

    Discrepancy step_both(StoredState common, const std::array<StoredState, 2>& own) {
        // The coarser side takes it first, so that both start from numbers that both can hold.
        const std::size_t coarse = probes_[0].is_single() ? 0 : 1;
        for (const std::size_t side : {coarse, 1 - coarse}) {
            for (const Array& array : own[side].arrays)
                if (array.name.starts_with("kernel.") && !common.find(array.name))
                    common.arrays.push_back(array);
            common.forget_anchors();
            probes_[side].load(common);
            if (side == coarse)
                for (const Array& array : probes_[side].store().arrays)
                    if (Array* shared = common.find(array.name))
                        *shared = array;
            probes_[side].advance(1);
        }
        return discrepancy(probes_[0].store(), probes_[1].store(), setup_, in_single_);
    }

    void check_one_step(const std::array<StoredState, 2>& before, std::size_t from) {
        ++result_.steps_checked;
        Discrepancy found = step_both(before[from], before);
        // A particle within rounding of a wall or a cutoff falls on either side. Nudged a little, it no longer does.
        const bool may_be_a_tie =
            worst_of(found) > result_.tolerance && std::isfinite(worst_of(found)) && setup_.particles.size() > 0;
        for (std::uint32_t attempt = 0; may_be_a_tie && attempt < 3; ++attempt) {
            StoredState nudged = before[from];
            const Vectors positions = nudged.vectors("position");
            for (std::size_t i = 0; i < positions.size(); ++i)
                nudged.set_vector("position", i,
                                  positions[i] * (1.0 - uniform_vector(1, RandomStream::Position, i, attempt) *
                                                            (in_single_ ? 0x1p-19 : 0x1p-48)));
            if (Discrepancy again = step_both(nudged, before); worst_of(again) <= result_.tolerance) {
                found = std::move(again);
                ++result_.ties;
                break;
            }
        }
        if (found.worst && (!result_.worst_step || found.worst->relative > result_.worst_step->relative))
            result_.worst_step = found.worst;
    }

    void measure_against_reference(const std::array<StoredState, 2>& before) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (!references_[side])
                continue;
            for (VariantRun* stepped : {&probes_[side], &*references_[side]}) {
                stepped->load(before[side]);
                stepped->advance(1);
            }
            const double error =
                worst_of(discrepancy(references_[side]->store(), probes_[side].store(), setup_, false));
            result_.reference_errors[side] = std::max(error, result_.reference_errors[side].value_or(0));
        }
    }

    Comparison conclude() {
        result_.last_step = std::max(free_[0].step(), free_[1].step());
        result_.faults = {free_[0].fault(), free_[1].fault()};
        result_.end = {
            .ids = setup_.particles.ids, .positions = states_[0].vectors("position"), .radii = setup_.particles.radii};
        const auto place = [&](const Difference& at) {
            return fmt::format("{} of {} {} ({} against {})", at.field,
                               setup_.particles.size() > 0 ? "particle" : "element", at.particle,
                               short_number(at.a, in_single_ ? 9 : 17), short_number(at.b, in_single_ ? 9 : 17));
        };
        if (!result_.first_difference) {
            result_.summary = fmt::format("The two agree in every bit up to step {}.", with_commas(result_.last_step));
            return result_;
        }
        const Difference& first = *result_.first_difference;
        result_.verdict = is_different() ? Comparison::Verdict::Different : Comparison::Verdict::Rounding;
        result_.summary = fmt::format("They first differ at step {}, in {}. ", with_commas(first.step), place(first));
        if (is_different())
            result_.summary += fmt::format("That is more than rounding: from a common state, step {} gives a "
                                           "difference of {:.2g} times the field's size in {}.",
                                           with_commas(result_.worst_step->step), result_.worst_step->relative,
                                           place(*result_.worst_step));
        else
            result_.summary += fmt::format(
                "That is rounding: in {} from a common state they agree to {:.2g}, however far apart they then drift.",
                counted(result_.steps_checked, "single step"), result_.worst_step ? result_.worst_step->relative : 0);
        return result_;
    }

    const Setup& setup_;
    const Progress& progress_;
    std::array<VariantRun, 2> free_;
    std::array<VariantRun, 2> probes_;
    std::array<std::optional<VariantRun>, 2> references_;
    bool in_single_;
    std::array<StoredState, 2> states_;
    double last_gap_ = 0;
    Comparison result_;
};

} // namespace

std::string_view name_of(Comparison::Verdict verdict) {
    constexpr std::array<std::string_view, 3> names{"identical", "rounding", "different"};
    return names[static_cast<std::size_t>(verdict)];
}

Comparison compare(const Variant& a, const Variant& b, std::int64_t steps, std::optional<double> tolerance,
                   const Progress& progress) {
    if (a.setup.particles.ids != b.setup.particles.ids)
        throw InputError("the two variants must have the same particles");
    if ((!a.context && a.setup.kernel) || (!b.context && b.setup.kernel))
        throw InputError(
            "the reference knows only the built-in models; for your own kernels compare with precision=double");
    return Comparer(a, b, tolerance, progress).run(steps);
}

} // namespace nanscope
