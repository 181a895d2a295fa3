#pragma once

#include "sim/diagnose/likelihood.h"
#include "sim/diagnose/text/quantities.h"
#include "sim/records/explanation.h"

#include <memory>

namespace nanscope {

/// One word of the source, and what the idiom has there.
struct IdiomSlip {
    std::string_view context; ///< the expression around the word
    std::string_view word;    ///< a view of the source. An empty one stands where something is to be added
    std::string wanted;
    double likelihood = 0;
    CauseClass effect = CauseClass::EnergySource;
    std::string reason; ///< a sentence
};
using IdiomSlips = std::vector<IdiomSlip>;

/// Why a word is odd.
struct Oddity {
    const char* reason; ///< a sentence
    CauseClass effect = CauseClass::EnergySource;
    double likelihood = likely_slip;

    Oddity with(double other_likelihood) const { return {reason, effect, other_likelihood}; }
};

/// A regular expression that ignores case. It keeps <regex> out of the rules, which would compile slowly.
class NamePattern {
public:
    explicit NamePattern(const char* pattern);

    bool is_in(std::string_view text) const;
    bool is_in(const Subexpression& expression) const { return is_in(expression.text()); }

private:
    struct Pattern;
    std::shared_ptr<const Pattern> pattern_;
};

/// Walks through one function for the rules, answers their questions about it, and takes down what they find.
class IdiomReader {
public:
    using Rule = void (*)(IdiomReader&, const ExpressionPath&);

    IdiomReader(const QuantityFlow& flow, const KernelUses& kernel_uses, const ParsedFunction& parsed,
                IdiomSlips& slips);

    /// Each of these sets the statement that the questions below are about.
    void for_each_statement(const std::function<void(const Subexpression&)>& visit);
    void apply(std::initializer_list<Rule> rules);

    std::size_t number() const { return number_; }
    const Statement& statement() const { return function.outline.statements[number_]; }
    bool is_in_a_starter() const { return uses.starters.contains(function.outline.name); }

    QuantityKind quantity_of(const Subexpression& expression) const { return quantities.of(expression, function); }
    bool is_one_of(const Subexpression& expression, std::initializer_list<QuantityKind> wanted) const;
    /// Whether it holds for any part of the function, or of a long one for any near this statement.
    bool has_part(const ExpressionTest& matches) const;
    /// The same for the statements that stand within this one.
    bool body_has(const ExpressionTest& matches) const;

    /// What a variable was last set to before this statement. Anything else is its own meaning.
    const Subexpression& meaning_of(const Subexpression& expression) const;
    /// Whether it holds for a part of the expression, or of what its variables were set to.
    bool is_made_of(const Subexpression& expression, const ExpressionTest& matches) const;
    /// Whether the last of the path is divided by, here or through the variable that it sets.
    bool ends_as_a_divisor(const ExpressionPath& path) const;
    /// Whether it is in a subscript, here or through the variable that it sets.
    bool ends_as_a_subscript(const ExpressionPath& path) const;
    bool is_an_integer_variable(const Subexpression& expression) const;
    bool is_an_argument(const Subexpression& expression) const;
    /// Whether it is a variable that this function sets to 0.
    bool starts_as_zero(const Subexpression& variable) const;

    /// The tests around this statement, and those that may leave before it.
    std::vector<const Subexpression*> comparisons_on_the_way() const;
    /// Whether it is done only where some place, speed or distance calls for it, as at a wall.
    bool is_conditional() const;

    void add(const Subexpression& context, std::string_view word, std::string wanted, const Oddity& oddity);
    void add_other_sign(const Subexpression& sum, const Oddity& oddity);
    void add_minus(const Subexpression& context, const Subexpression& before, const Oddity& oddity);
    void add_number(const Subexpression& context, const Subexpression& literal, long wanted, const Oddity& oddity);

    const QuantityFlow& quantities;
    const KernelUses& uses;
    const ParsedFunction& function;

private:
    using PathTest = bool (*)(const ExpressionPath&);
    bool ends_as(const ExpressionPath& path, PathTest is_there) const;

    std::size_t first_in_sight() const;
    std::size_t end_of_sight() const;

    IdiomSlips& slips_;
    std::set<std::string_view> integers_;
    /// For each variable, the statements that set it, with the values.
    std::map<std::string_view, std::vector<std::pair<std::size_t, const Subexpression*>>> settings_;
    std::size_t number_ = 0;
};

/// The one that the last of a path stands in, or else a leaf.
const Subexpression& parent_in(const ExpressionPath& path);
/// The outermost product that the last of a path is a factor or a divisor of, or else itself.
const Subexpression& product_around(const ExpressionPath& path);
/// Within its own statement.
bool is_a_divisor(const ExpressionPath& path);
/// As are `0.5f * n` and `n / 2`.
bool is_half_of_a_name(const Subexpression& product);
bool any_factor(const Subexpression& product, const ExpressionTest& matches);

} // namespace nanscope
