#include "sim/core/sample_history.h"

#include <cmath>

namespace nanscope {
namespace {

double Sample::*field_number(std::size_t number) {
    return number < observables.size() ? observables[number].field : &Sample::speed_limit;
}

bool is_higher(double a, double b) {
    return a > b || (std::isnan(a) && !std::isnan(b));
}

} // namespace

void SampleHistory::add(const Sample& sample) {
    // A change of parameters measures the current step again.
    if (!recent_.empty() && recent_.back().step == sample.step)
        recent_.pop_back();
    recent_.push_back(sample);
    if (recent_.size() > recent_capacity) {
        thin(recent_.front());
        recent_.pop_front();
    }
}

void SampleHistory::merge(Stretch& into, const Stretch& later) {
    for (std::size_t field = 0; field < field_count; ++field) {
        if (is_higher(into[field].lowest.value, later[field].lowest.value))
            into[field].lowest = later[field].lowest;
        if (is_higher(later[field].highest.value, into[field].highest.value))
            into[field].highest = later[field].highest;
    }
}

void SampleHistory::thin(const Sample& sample) {
    Stretch single;
    for (std::size_t field = 0; field < field_count; ++field) {
        const PlotPoint point{sample.step, sample.*field_number(field)};
        single[field] = {point, point};
    }
    if (thinned_++ % stretch_length_ != 0)
        return merge(stretches_.back(), single);

    if (stretches_.size() == stretch_capacity) {
        for (std::size_t i = 0; i < stretch_capacity / 2; ++i) {
            stretches_[i] = stretches_[2 * i];
            merge(stretches_[i], stretches_[2 * i + 1]);
        }
        stretches_.resize(stretch_capacity / 2);
        stretch_length_ *= 2;
    }
    stretches_.push_back(single);
}

std::vector<PlotPoint> SampleHistory::points(double Sample::*field, std::int64_t from_step) const {
    std::size_t number = 0;
    while (number + 1 < field_count && field_number(number) != field)
        ++number;

    std::vector<PlotPoint> points;
    const auto append = [&](const PlotPoint& point) {
        if (point.step >= from_step && (points.empty() || point.step > points.back().step))
            points.push_back(point);
    };
    for (const Stretch& stretch : stretches_) {
        const auto& [lowest, highest] = stretch[number];
        append(lowest.step < highest.step ? lowest : highest);
        append(lowest.step < highest.step ? highest : lowest);
    }
    for (const Sample& sample : recent_)
        append({sample.step, sample.*field});
    return points;
}

} // namespace nanscope
