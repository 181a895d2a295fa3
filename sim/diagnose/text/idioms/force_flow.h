#pragma once

#include "sim/diagnose/text/idioms/force_terms.h"

namespace nanscope {

/// A place where the text has a sign, or could have a minus.
struct SignSite {
    const Subexpression* expression; ///< a sum, a negation, or the product that a minus would stand before
    const Subexpression* statement;
    std::string_view function;

    bool operator==(const SignSite&) const = default;
};

/// What a step adds to a particle's velocity or position, with helpers put in and buffers followed between kernels.
/// Every statement is taken once, whatever its tests and loops say.
struct ForceFlow {
    ForceTerms pushes;
    std::vector<SignSite> sites; ///< on the way

    /// With the sign at one site changed, if any is given. `uses` has the signs of macros and constants too.
    static ForceFlow of(const QuantityFlow& quantities, const KernelUses& uses, const Subexpression* flipped = nullptr);
};

} // namespace nanscope
