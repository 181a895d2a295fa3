#pragma once

#include "sim/diagnose/text/expressions.h"
#include "sim/diagnose/text/kernel_uses.h"

#include <map>

namespace nanscope {

/// What a number is, physically.
enum class QuantityKind {
    Unknown,
    Place,
    Separation, ///< of two places
    Velocity,
    ScaledVelocity, ///< as `0.99f * v` is
    Force,          ///< which only its name tells
    Square,         ///< or a sum of squares
    Distance,       ///< the length of any vector
    ScaledDistance, ///< as `r / h` is
    Decay,          ///< an exponential, or its square
    Timed,          ///< dt, or a product with it that is neither of the next two
    Move,           ///< a velocity times dt
    Impulse,        ///< a force times dt
    Mixed,          ///< an argument of a helper that is given several of these
};

bool is_named_as_a_force(std::string_view name);
/// That of a member of a struct, as binding tells it by the name.
QuantityKind quantity_of_member(std::string_view name);
bool has_time_step(QuantityKind quantity);

/// A function with its statements parsed.
struct ParsedFunction {
    FunctionText outline;
    std::vector<Subexpression> expressions; ///< one for each statement
    std::map<std::string_view, QuantityKind> variables;
    QuantityKind result = QuantityKind::Unknown;
};

/// Follows the positions, the velocities and dt from the arguments of the kernels through variables and helpers. A
/// variable keeps the first quantity that it is given.
class QuantityFlow {
public:
    QuantityFlow(std::vector<FunctionText> outlines, const KernelUses& uses);

    const std::vector<ParsedFunction>& functions() const { return functions_; }
    QuantityKind of(const Subexpression& expression, const ParsedFunction& function) const;
    /// Whether an access is to the particles' own positions or velocities, and not to a copy or a guess.
    bool is_bound(const Subexpression& access) const;

private:
    QuantityKind bound_to(std::string_view name) const;
    QuantityKind of_access(const Subexpression& access, const ParsedFunction& function) const;
    QuantityKind of_call(const Subexpression& call, const ParsedFunction& function) const;
    QuantityKind of_product(const Subexpression& product, const ParsedFunction& function) const;
    QuantityKind of_sum(const Subexpression& sum, const ParsedFunction& function) const;
    void learn_from(const Subexpression& expression, ParsedFunction& function);

    const KernelUses& uses_;
    std::vector<ParsedFunction> functions_;
    std::map<std::string_view, QuantityKind> buffers_; ///< what one kernel stores in a buffer that is bound to nothing
};

} // namespace nanscope
