#pragma once

#include "sim/diagnose/text/functions.h"

namespace nanscope {

/// Where a local variable is given values, and where it is used. The numbers are those of its function's statements.
struct LocalVariable {
    std::string_view name;
    std::size_t declaration = 0;
    std::span<const Word> type, first_value;
    std::vector<std::size_t> changes;  ///< statements that do nothing else
    std::vector<std::size_t> reads;    ///< all others that mention it
    bool may_change_elsewhere = false; ///< through a pointer, a reference or a macro, or within an expression

    std::size_t last_write() const { return changes.empty() ? declaration : changes.back(); }
    bool never_changes() const { return changes.empty() && !may_change_elsewhere; }
};

/// Arrays, pointers, references and the counters of loops are left out. With `has_references`, any function may change
/// a variable that it is given.
std::vector<LocalVariable> variables_of(const FunctionText& function, bool has_references);

/// Whether anything can read the value that it is given last.
bool is_last_value_used(const FunctionText& function, const LocalVariable& variable);

/// Such as `uint` or `int3`, among these words.
bool is_whole_number_type(std::span<const Word> type);
/// As are `0`, `(float4)(0.0f)` and `make_float2(0, 0)`.
bool is_zero(std::span<const Word> value);

/// The place of the first `=`, `+=`, `++` or the like, or the number of words.
std::size_t assignment_in(std::span<const Word> words);

} // namespace nanscope
