#pragma once

#include "sim/diagnose/text/functions.h"

#include <functional>
#include <optional>

namespace nanscope {

/// A tree of operators. Casts and brackets leave no node, and whatever is not understood is a leaf.
struct Subexpression {
    enum class Kind { Other, Number, Access, Call, Unary, Binary };

    Kind kind = Kind::Other;
    std::span<const Word> words;
    std::string_view name;            ///< the operator, the function, or the variable that an access starts from
    std::vector<Subexpression> parts; ///< the operands, the arguments or the subscripts

    /// Whether it joins two operands by one of these.
    bool is(std::initializer_list<std::string_view> operators) const;
    bool calls(std::initializer_list<std::string_view> functions) const;
    bool is_negation() const { return kind == Kind::Unary && name == "-"; }
    /// A variable or a macro, with no member and no subscript.
    bool is_a_name() const { return kind == Kind::Access && words.size() == 1; }
    /// Of a literal, with its sign.
    std::optional<double> value() const;
    /// The same for one that is written as an integer.
    std::optional<long> integer() const;
    /// That of an access such as `p[i].y`, `fy` or `r[1]`; else -1.
    int axis() const;
    /// The last member of an access that is not a lane, as the `vel` of `grain[i].vel.xy`; else its name.
    std::string_view field() const;
    /// Whether the two are spelled alike.
    bool operator==(const Subexpression& other) const;
    /// As it stands in the source.
    std::string_view text() const;
};

Subexpression expression_of(std::span<const Word> words);
/// A declaration is taken as an assignment, and a test as its condition. The head of a `for` has its parts joined by
/// semicolons.
Subexpression expression_of(const Statement& statement);

/// The operands of a chain of `*` and `/`, without the divisors. Anything else is its own factor.
std::vector<const Subexpression*> factors_of(const Subexpression& product);

/// An expression, and those that it stands in. The outermost is first, and it is itself last.
using ExpressionPath = std::vector<const Subexpression*>;
void for_each_part(const Subexpression& whole, const std::function<void(const ExpressionPath&)>& visit);

using ExpressionTest = std::function<bool(const Subexpression&)>;
/// The whole is one of its parts.
bool any_part(const Subexpression& whole, const ExpressionTest& matches);

} // namespace nanscope
