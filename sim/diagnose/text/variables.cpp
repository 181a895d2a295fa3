#include "sim/diagnose/text/variables.h"

#include <algorithm>
#include <set>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

bool assigns(const Word& word) {
    static const std::set<std::string_view> signs{
        "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
    return signs.contains(word.text);
}

/// Whether `v`, `v.x` or `v.a[k]` at this place is what an assignment changes.
bool is_assigned(Words words, std::size_t at) {
    if (at > 0 && (words[at - 1].text == "++" || words[at - 1].text == "--"))
        return true;
    for (++at; at + 1 < words.size() && words[at].text == ".";)
        at += 2;
    return at < words.size() && (assigns(words[at]) || words[at].text == "[");
}

bool is_whole_argument(Words words, std::size_t at) {
    return at > 0 && at + 1 < words.size() && (words[at - 1].text == "(" || words[at - 1].text == ",") &&
           (words[at + 1].text == ")" || words[at + 1].text == ",");
}

void note_uses(const Statement& statement, std::size_t number, bool has_references, LocalVariable& variable) {
    const Words words = statement.words;
    if (!statement.mentions(variable.name))
        return;
    const bool is_simple = statement.kind == Statement::Kind::Simple;
    const auto assignments = std::ranges::count_if(words, assigns);
    const std::size_t target = assigns(words[0]) ? 1 : 0;
    if (is_simple && assignments == 1 && words[target].text == variable.name && is_assigned(words, target)) {
        variable.changes.push_back(number);
        return;
    }
    variable.reads.push_back(number);
    variable.may_change_elsewhere |= is_simple && assignments == 0 && words[0].text != "return";
    for (std::size_t at = 0; at < words.size(); ++at)
        if (is_variable(words, at, variable.name))
            variable.may_change_elsewhere |= is_assigned(words, at) || (at > 0 && words[at - 1].text == "&") ||
                                             (has_references && is_whole_argument(words, at));
}

} // namespace

bool is_whole_number_type(Words type) {
    static const std::set<std::string_view> types{"int",    "uint",  "unsigned", "long",  "ulong",
                                                  "size_t", "short", "ushort",   "uchar", "bool"};
    return std::ranges::any_of(type, [](const Word& word) {
        return types.contains(word.text.substr(0, word.text.find_last_not_of("234") + 1));
    });
}

bool is_zero(Words value) {
    const auto is_nought = [](const Word& word) {
        return word.text[0] != 'f' && word.text != "." && word.text.find_first_not_of("0.f") == std::string_view::npos;
    };
    // A name is that of a type, or of a function that makes a vector, if a bracket follows it.
    for (std::size_t at = 0; at < value.size(); ++at) {
        const std::string_view next = at + 1 < value.size() ? value[at + 1].text : "";
        const bool is_a_cast =
                       next == ")" && at + 2 < value.size() && (value[at + 2].text == "(" || is_nought(value[at + 2])),
                   makes_a_vector = next == "(" && value[at].text.starts_with("make_");
        if (!is_nought(value[at]) && value[at].text.find_first_not_of("(){},") != std::string_view::npos &&
            !is_a_cast && !makes_a_vector)
            return false;
    }
    return std::ranges::any_of(value, is_nought);
}

std::size_t assignment_in(Words words) {
    return static_cast<std::size_t>(std::ranges::find_if(words, assigns) - words.begin());
}

std::vector<LocalVariable> variables_of(const FunctionText& function, bool has_references) {
    std::vector<LocalVariable> variables;
    for (std::size_t number = 0; number < function.statements.size(); ++number) {
        const Statement& statement = function.statements[number];
        const Words bare = without_type(statement.words),
                    type = statement.words.first(statement.words.size() - bare.size());
        if (statement.kind != Statement::Kind::Simple || type.empty() || type[0].text == "return" ||
            type[0].text == "case" || type[0].text == "goto" || type[0].text == "using")
            continue;
        for (const Words declarator : split_at_commas(bare)) {
            if (declarator.empty() || (declarator.size() > 1 && declarator[1].text != "="))
                continue;
            LocalVariable variable{declarator[0].text, number, type,
                                   declarator.subspan(std::min<std::size_t>(2, declarator.size()))};
            note_uses({.words = {declarator.end(), bare.end()}}, number, has_references, variable);
            for (std::size_t later = number + 1; later < function.end_of_scope(number); ++later)
                note_uses(function.statements[later], later, has_references, variable);
            variables.push_back(std::move(variable));
        }
    }
    return variables;
}

bool is_last_value_used(const FunctionText& function, const LocalVariable& variable) {
    // In a loop, the next round reads what this one has left.
    std::size_t from = variable.last_write();
    for (std::size_t around = from; around != Statement::none && around > variable.declaration;
         around = function.statements[around].parent)
        if (function.statements[around].kind == Statement::Kind::Loop)
            from = around;
    return variable.may_change_elsewhere || (!variable.reads.empty() && variable.reads.back() >= from);
}

} // namespace nanscope
