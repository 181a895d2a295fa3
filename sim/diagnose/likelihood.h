#pragma once

namespace nanscope {

// How likely a line is to be the slip, on one piece of evidence. These are rough, and only put lines in order.

/// Sound code is hardly ever like this.
inline constexpr double sure_slip = 0.9;
/// Sound code is seldom like this. From here on, the text alone gives a finding.
inline constexpr double likely_slip = 0.7;
/// Sound code is like this now and then, but less often than it breaks a law.
inline constexpr double plausible_slip = 0.55;
/// It is as often meant as not, as a broken law is.
inline constexpr double possible_slip = 0.45;
/// It is mostly meant, but worth a look once something is known to be wrong.
inline constexpr double unlikely_slip = 0.25;

/// On two pieces of evidence that do not follow from each other.
constexpr double joint_likelihood(double one, double other) {
    return 1 - (1 - one) * (1 - other);
}

} // namespace nanscope
