#pragma once

namespace nanscope {

/// The nearest number that a float holds. GCC 12 drops two plain casts where it takes several numbers at once.
inline double rounded_to_float(double number) {
    const volatile auto rounded = static_cast<float>(number);
    return rounded;
}

} // namespace nanscope
