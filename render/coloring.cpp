#include "render/coloring.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

void Coloring::follow(const Sample& sample) {
    const double wanted = std::fmin(sample.max_speed, 2 * sample.rms_speed);
    if (!std::isnormal(wanted) || (wanted > 0.55 * top_speed && wanted < 1.2 * top_speed))
        return;
    const double decade = std::pow(10, std::floor(std::log10(wanted)));
    for (const double round : {10.0, 8.0, 6.0, 5.0, 4.0, 3.0, 2.0, 1.5, 1.0})
        if (round * decade >= 0.95 * wanted)
            top_speed = round * decade;
}

} // namespace nanscope
