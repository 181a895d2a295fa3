#include "sim/diagnose/text/dead_branches.h"

#include "sim/diagnose/text/expressions.h"

#include <algorithm>

namespace nanscope {

namespace {

/// Nothing unless the switches decide it.
std::optional<bool> outcome_of(const Subexpression& test, const KernelUses& uses) {
    if (test.is({"&&", "||"})) {
        const std::optional<bool> left = outcome_of(test.parts[0], uses), right = outcome_of(test.parts[1], uses);
        const bool decisive = test.is({"||"});
        return left == decisive || right == decisive ? std::optional(decisive) : left ? right : std::nullopt;
    }
    const bool is_negated = test.kind == Subexpression::Kind::Unary && test.name == "!";
    const Subexpression& subject = is_negated || test.is({"==", "!="}) ? test.parts[0] : test;
    const auto known = subject.is_a_name() ? uses.switches.find(subject.name) : uses.switches.end();
    const std::optional<long> other = test.is({"==", "!="}) ? test.parts[1].integer() : 0;
    if (known == uses.switches.end() || !other)
        return std::nullopt;
    return (known->second == *other) == (is_negated || test.is({"=="}));
}

} // namespace

SourceFile without_dead_branches(SourceFile file, const KernelUses& uses) {
    const std::string text = file.text;
    const std::vector<Word> words = uses.switches.empty() ? std::vector<Word>() : words_of(text);
    const auto blank = [&](const Word* first, const Word* end) {
        const auto place_of = [&](const Word* word) {
            return word < words.data() + words.size() ? file.text.begin() + (word->text.data() - text.data())
                                                      : file.text.end();
        };
        std::replace_if(
            place_of(first), place_of(end), [](char letter) { return letter != '\n'; }, ' ');
    };
    for (const FunctionText& function : functions_in(text, words))
        for (std::size_t number = 0; number < function.statements.size(); ++number) {
            const Statement& test = function.statements[number];
            const bool is_an_if = test.kind == Statement::Kind::Test && test.words[0].text == "if";
            const std::optional<bool> outcome = is_an_if ? outcome_of(expression_of(test), uses) : std::nullopt;
            const Statement* other = test.end < function.statements.size() &&
                                             function.statements[test.end].mentions("else") &&
                                             function.statements[test.end].parent == test.parent
                                         ? &function.statements[test.end]
                                         : nullptr;
            // An `if` that is all the body of another statement must leave something behind.
            if (outcome == false && other)
                blank(test.words.data(), other->words.data() + 1);
            else if (outcome == false &&
                     (test.parent == Statement::none || function.statements[test.parent].has_braces))
                blank(test.words.data(), test.after);
            else if (outcome == true && other)
                blank(other->words.data(), other->after);
        }
    return file;
}

} // namespace nanscope
