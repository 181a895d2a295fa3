#pragma once

#include "sim/base/array.h"
#include "sim/scene/scene.h"

namespace nanscope::layout {
#include "kernels/neighbours/contact_layout.h"
#include "kernels/neighbours/giant_layout.h"
} // namespace nanscope::layout

namespace nanscope {

// The types of the arrays in a StoredState.

inline Scalar real_scalar(Precision precision) {
    return {'f', precision == Precision::Double ? 8U : 4U};
}

inline ValueType field_type(Precision precision) {
    const Scalar real = real_scalar(precision);
    return {real.size == 8 ? "double4" : "float4", 4 * real.size, {{.scalar = real, .count = 4}}};
}

inline constexpr std::size_t fixed_contacts = layout::FIXED_CONTACTS;

/// Contact in kernels/neighbours/contacts.h.
inline ValueType contact_type(Precision precision) {
    const Scalar real = real_scalar(precision);
    return {"Contact", 4 * real.size, {{"shear", real, 0, 3}, {"partner", {'u', 4}, 3 * real.size}}};
}

/// Descent in kernels/step/step_layout.h.
inline ValueType descent_type(Precision precision) {
    const Scalar real = real_scalar(precision);
    return {"Descent", 6 * real.size, {{.scalar = real, .count = 6}}};
}

} // namespace nanscope
