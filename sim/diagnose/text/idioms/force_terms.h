#pragma once

#include "sim/diagnose/text/quantities.h"

#include <cstdint>

namespace nanscope {

/// One product in a sum, of which only so much is kept as tells the way that it pushes. A separation points from the
/// partner to the particle, and a velocity is the particle's own; the reverse of either has the other sign.
struct ForceTerm {
    enum class Owner { Nobody, Self, Partner };

    int sign = 1;
    /// Each factor of unknown sign has a random number here, joined by XOR. So a square of one drops out.
    std::uint64_t unknowns = 0;
    int separations = 0, velocities = 0;
    Owner place = Owner::Nobody; ///< of a position, which is in no product
    int axis = -1;               ///< of a lane
    double power = 0;            ///< of the distance, as that goes to 0
    bool is_bare = true;         ///< nothing has scaled it
    bool is_timed = false;       ///< by dt
    bool fades = false;          ///< as an overlap, a stretch, a well and a decay do
    bool is_a_stretch = false;   ///< a distance less a length, as a spring has
    bool has_mass = false;
    bool is_gravity = false; ///< it has the g of free fall

    bool is_a_scalar() const { return velocities == 0 && separations % 2 == 0 && place == Owner::Nobody; }
    bool is_a_velocity() const { return velocities == 1 && separations == 0 && unknowns == 0 && !is_timed; }
    bool operator==(const ForceTerm&) const = default;
};

/// A sum. It is empty for 0.
using ForceTerms = std::vector<ForceTerm>;

ForceTerms negated(ForceTerms terms);
/// Two positions make a separation. Of scalars, the one is kept that rules at short range, and `unknown` stands for
/// two that are too close to call.
ForceTerms sum_of(ForceTerms left, const ForceTerms& right, std::uint64_t unknown);
ForceTerms product_of(const ForceTerms& left, const ForceTerms& right, std::uint64_t unknown);
/// Of the term that rules a scalar.
ForceTerms power_of(const ForceTerms& base, double exponent, std::uint64_t unknown);
/// Those that have a part along an axis, which is -1 for all.
ForceTerms along(ForceTerms terms, int axis);
/// The terms of one lane as those of the whole vector. Any from another axis turn the vector, and are left out.
ForceTerms from_lane(ForceTerms terms, int axis);

} // namespace nanscope
