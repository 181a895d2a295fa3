#pragma once

#include "sim/diagnose/text/openings.h"
#include "sim/diagnose/text/quantities.h"

namespace nanscope {

/// One sign that a function has lost a statement.
struct LooseEnd {
    enum class Weight {
        Telling,
        Spare, ///< sound code has such signs too, as it has arguments that are not used
        Hint,  ///< it is only a habit that is broken, which counts once something is known to be wrong
        Aside, ///< it only helps to place what another sign shows
    };

    Weight weight = Weight::Telling;
    std::string_view name; ///< of the variable
    std::string text;      ///< a sentence
    OpeningFit fit;        ///< which refers to the function
};

/// A function, and what is known around it.
struct FunctionInContext {
    const ParsedFunction& parsed;
    const QuantityFlow& quantities;
    const KernelUses& uses;
    const std::set<std::string_view>& in_macros;   ///< names whose uses cannot be seen
    const std::set<std::string_view>& in_comments; ///< those of code that has been commented out
    bool has_references;                           ///< so any call may change a variable
};

std::vector<LooseEnd> loose_ends_of(const FunctionInContext& context);

// Those come from these, which each have a file.

/// A statement that usually comes with another: of a wall, a chain, a list or a layout.
void add_lone_halves(const FunctionInContext& context, std::vector<LooseEnd>& ends);
/// A value that nothing takes, a sum that nothing feeds, and a copy that is not stored.
void add_loose_variables(const FunctionInContext& context, std::vector<LooseEnd>& ends);
/// An argument that nothing needs.
void add_loose_arguments(const FunctionInContext& context, std::vector<LooseEnd>& ends);

/// Names that are declared side by side are used side by side. Either statement may be none.
OpeningFit between_uses(const FunctionText& function, std::size_t earlier, std::size_t later, double gain);
/// A pointer that is not to const.
bool is_writable(std::span<const Word> parameter);

} // namespace nanscope
