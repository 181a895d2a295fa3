#include "sim/device/reals.h"

namespace nanscope {

void write_reals(Queue& queue, const Buffer& to, Precision precision, const Numbers& values, std::size_t first) {
    if (precision == Precision::Double)
        queue.write(to, values, first);
    else
        queue.write(to, std::vector<float>(values.begin(), values.end()), first);
}

Numbers read_reals(Queue& queue, const Buffer& from, Precision precision, std::size_t count, std::size_t first) {
    if (precision == Precision::Double)
        return queue.read<double>(from, count, first);
    const std::vector<float> values = queue.read<float>(from, count, first);
    return {values.begin(), values.end()};
}

} // namespace nanscope
