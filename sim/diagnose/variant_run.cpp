#include "sim/diagnose/variant_run.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <vector>

namespace nanscope {

namespace {

double ulps_between(double a, double b, bool in_single) {
    if (!std::isfinite(a) || !std::isfinite(b))
        return HUGE_VAL;
    const auto rank = [in_single](double x) {
        const auto size =
            static_cast<long double>(in_single ? std::bit_cast<std::uint32_t>(static_cast<float>(std::abs(x)))
                                               : std::bit_cast<std::uint64_t>(std::abs(x)));
        return x < 0 ? -size : size;
    };
    return static_cast<double>(std::abs(rank(a) - rank(b)));
}

void compare_field(const Array& a, const Array& b, const Setup& setup, bool in_single, Discrepancy& found) {
    const bool is_field = setup.particles.size() > 0;
    std::vector<Member> mine = a.type.scalars();
    const std::vector<Member> other = b.type.scalars();
    if (mine.size() != other.size() || a.length() != b.length())
        return;
    mine.resize(is_field ? 3 : mine.size());
    const auto number = [in_single](const Array& array, std::size_t i, const Member& lane) {
        const double value = as_number(array.at(i, lane)).value();
        return in_single && lane.scalar.is_floating() ? static_cast<float>(value) : value;
    };
    long double squares = 0;
    for (std::size_t i = 0; i < a.length(); ++i)
        for (const Member& lane : mine)
            if (const long double x = number(a, i, lane); std::isfinite(x))
                squares += x * x;
    const auto scale = static_cast<double>(std::sqrt(squares / static_cast<long double>(a.length())));

    for (std::size_t i = 0; i < a.length(); ++i)
        for (std::size_t lane = 0; lane < mine.size(); ++lane) {
            const double x = number(a, i, mine[lane]);
            const double y = number(b, i, other[lane]);
            if (x == y || (std::isnan(x) && std::isnan(y)))
                continue;
            double gap = std::isnan(x - y) ? HUGE_VAL : std::abs(x - y);
            if (const auto axis = static_cast<int>(lane); a.name == "position" && std::isfinite(gap)) {
                if (setup.box.is(axis, Boundary::Periodic))
                    gap = std::abs(std::remainder(gap, setup.box.size()[axis]));
                found.separations[i] = std::hypot(found.separations[i], gap);
            }
            const std::int64_t id = is_field ? setup.particles.ids[i] : static_cast<std::int64_t>(i);
            const bool is_first = !found.first || id < found.first->particle;
            const bool is_worst = !found.worst || gap / scale > found.worst->relative;
            if (!is_first && !is_worst)
                continue;
            const Difference difference{0,          id, a.name + (mine[lane].name.empty() ? "" : '.' + mine[lane].name),
                                        x,          y,  ulps_between(x, y, in_single),
                                        gap / scale};
            found.first = is_first ? difference : found.first;
            found.worst = is_worst ? difference : found.worst;
        }
}

} // namespace

VariantRun::VariantRun(const Variant& variant) {
    if (variant.context)
        engine_ = std::make_unique<Engine>(variant.context, variant.setup);
    else
        reference_.emplace(variant.setup);
    if (variant.start)
        load(*variant.start);
}

void VariantRun::advance(std::int64_t steps) {
    if (engine_)
        engine_->advance(steps);
    for (; reference_ && steps > 0; --steps)
        reference_->step();
}

StoredState VariantRun::store() const {
    return engine_ ? engine_->store() : reference_->store();
}

void VariantRun::load(const StoredState& state) {
    engine_ ? engine_->load(state) : reference_->load(state);
}

Discrepancy discrepancy(const StoredState& a, const StoredState& b, const Setup& setup, bool in_single) {
    Discrepancy found{.separations = Numbers(setup.particles.size())};
    for (const Array& array : a.arrays) {
        const auto other = std::ranges::find(b.arrays, array.name, &Array::name);
        if (a.is_outcome(array) && other != b.arrays.end() &&
            (array.bytes != other->bytes || array.type != other->type))
            compare_field(array, *other, setup, in_single, found);
    }
    for (std::optional<Difference>* difference : {&found.first, &found.worst})
        if (*difference)
            (*difference)->step = std::max(a.sample.step, b.sample.step);
    return found;
}

} // namespace nanscope
