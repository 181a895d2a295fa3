#pragma once

#include "sim/diagnose/text/phrases.h"

#include <cstdint>

namespace nanscope {

/// A simple statement, or the head of one that has others within it. An empty statement is left out.
struct Statement {
    enum class Kind { Simple, Test, Loop, Block };
    static constexpr std::size_t none = SIZE_MAX;

    Kind kind = Kind::Simple;
    std::span<const Word> words; ///< without the semicolon
    std::size_t parent = none;
    std::size_t end = 0;         ///< the number of the first statement that is not within it
    int line = 0, last_line = 0; ///< the second is that of all that is within it
    const Word* after = nullptr; ///< the first word that is not of it, or within it
    bool has_braces = false;     ///< around what is within it

    bool mentions(std::string_view name) const;
    bool is_a_declaration() const;
};

/// The outline of a function. Only brackets and keywords are parsed, so any dialect will do.
struct FunctionText {
    std::string_view name;
    std::vector<std::span<const Word>> parameters; ///< each ends with its name
    std::vector<Statement> statements;             ///< in the order of the text
    int first_line = 0, last_line = 0;             ///< of its braces

    /// Whether a statement stands within another, at any depth.
    bool is_within(std::size_t statement, std::size_t outer) const {
        return outer == Statement::none || (outer < statement && statement < statements[outer].end);
    }
    /// The innermost loop around a statement, or none.
    std::size_t loop_around(std::size_t statement) const;
    /// The end of the block that a statement stands in.
    std::size_t end_of_scope(std::size_t statement) const;
    /// The statement itself, or the one around it that stands directly in `scope`.
    std::size_t outermost_around(std::size_t statement, std::size_t scope = Statement::none) const;
};

/// `words` are those of the source.
std::vector<FunctionText> functions_in(std::string_view source, std::span<const Word> words);

bool is_barrier(const Statement& statement);

/// Whether this word is that variable, and not a member of the same name.
bool is_variable(std::span<const Word> words, std::size_t at, std::string_view name);

/// At the commas that stand in no bracket.
std::vector<std::span<const Word>> split_at_commas(std::span<const Word> words);

} // namespace nanscope
