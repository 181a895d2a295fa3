#include "sim/diagnose/text/expressions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>
#include <map>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// What is nested more deeply is a leaf, which bounds the recursion.
constexpr int deepest_expression = 100;
/// So is what has more words, as only a table or generated code has.
constexpr std::size_t longest_expression = 1000;

int bracket_change(const Word& word) {
    const std::string_view text = word.text;
    return text == "(" || text == "[" || text == "{" ? 1 : text == ")" || text == "]" || text == "}" ? -1 : 0;
}

/// The place of the bracket that closes the one at `open`, or the number of words.
std::size_t closing_of(Words words, std::size_t open) {
    int depth = 0;
    while (open < words.size() && (depth += bracket_change(words[open])) > 0)
        ++open;
    return open;
}

bool is_operand(const Word& word) {
    return std::isalnum(static_cast<unsigned char>(word.text.back())) != 0 || word.text.back() == '_' ||
           (word.text.size() > 1 && word.text.back() == '.');
}

/// The place of the binary operator that binds least, or 0.
std::size_t weakest_operator(Words words) {
    static const std::map<std::string_view, int> strengths{
        {";", 0},  {",", 1},  {"=", 2},  {"+=", 2}, {"-=", 2}, {"*=", 2}, {"/=", 2}, {">>=", 2}, {"<<=", 2},
        {"^=", 2}, {"|=", 2}, {"&=", 2}, {"%=", 2}, {"?", 3},  {":", 4},  {"||", 5}, {"&&", 6},  {"|", 7},
        {"^", 7},  {"&", 7},  {"==", 8}, {"!=", 8}, {"<", 8},  {">", 8},  {"<=", 8}, {">=", 8},  {"<<", 9},
        {">>", 9}, {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
    std::size_t weakest = 0;
    for (std::size_t at = closing_of(words, 0) + 1; at + 1 < words.size(); at = closing_of(words, at) + 1) {
        const Word& before = words[at - 1];
        const auto strength = strengths.find(words[at].text);
        if (strength != strengths.end() && (is_operand(before) || bracket_change(before) < 0) &&
            (weakest == 0 || strength->second <= strengths.at(words[weakest].text)))
            weakest = at;
    }
    return weakest;
}

Subexpression parsed(Words words, int depth);

Subexpression call_of(Words words, std::string_view name, Words arguments, int depth) {
    Subexpression call{Subexpression::Kind::Call, words, name};
    for (const Words argument : split_at_commas(arguments))
        call.parts.push_back(parsed(argument, depth + 1));
    return call;
}

/// A cast, a vector that is made of its lanes, or a bracket with no more than a swizzle after it.
Subexpression parsed_bracket(Words words, int depth) {
    const std::size_t close = closing_of(words, 0);
    if (close >= words.size())
        return {.words = words};
    const Words inner = words.subspan(1, close - 1), rest = words.subspan(close + 1);
    if (words[0].text == "{")
        return call_of(words, "{", inner, depth);
    if (rest.empty() || rest[0].text == "." || rest[0].text == "[")
        return parsed(inner, depth + 1);
    const bool has_lanes =
        rest[0].text == "(" && closing_of(rest, 0) + 1 == rest.size() && split_at_commas(rest.subspan(1)).size() > 1;
    return has_lanes ? call_of(words, "{", rest.subspan(1, rest.size() - 2), depth) : parsed(rest, depth + 1);
}

Subexpression parsed(Words words, int depth) {
    using enum Subexpression::Kind;
    if (words.empty() || depth > deepest_expression || words.size() > longest_expression)
        return {.words = words};
    if (const std::size_t at = weakest_operator(words); at > 0) {
        Subexpression joined{Binary, words, words[at].text};
        joined.parts.push_back(parsed(without_type(words.first(at)), depth + 1));
        joined.parts.push_back(parsed(words.subspan(at + 1), depth + 1));
        return joined;
    }
    const std::string_view first = words[0].text;
    if (bracket_change(words[0]) > 0)
        return parsed_bracket(words, depth);
    if (!is_operand(words[0])) {
        Subexpression signed_one{Unary, words, first};
        signed_one.parts.push_back(parsed(words.subspan(1), depth + 1));
        return signed_one;
    }
    if (std::isdigit(static_cast<unsigned char>(first[0])) != 0 || first[0] == '.')
        return {Number, words, first};
    if (words.size() > 1 && words[1].text == "(")
        return call_of(words, first, words.subspan(2, closing_of(words, 1) - 2), depth);
    Subexpression access{Access, words, first};
    for (std::size_t at = 1; at < words.size(); at = closing_of(words, at) + 1)
        if (words[at].text == "[")
            access.parts.push_back(parsed(words.subspan(at + 1, closing_of(words, at) - at - 1), depth + 1));
    return access;
}

void visit_parts(ExpressionPath& path, const std::function<void(const ExpressionPath&)>& visit) {
    visit(path);
    for (const Subexpression& part : path.back()->parts) {
        path.push_back(&part);
        visit_parts(path, visit);
        path.pop_back();
    }
}

} // namespace

bool Subexpression::is(std::initializer_list<std::string_view> operators) const {
    return kind == Kind::Binary && std::ranges::count(operators, name) > 0;
}

bool Subexpression::calls(std::initializer_list<std::string_view> functions) const {
    if (kind != Kind::Call || parts.empty())
        return false;
    std::string_view plain = name;
    for (const std::string_view prefix : {"native_", "half_", "fast_", "__"})
        plain.remove_prefix(plain.starts_with(prefix) ? prefix.size() : 0);
    return std::ranges::any_of(functions, [&](std::string_view function) {
        return plain == function || (plain.ends_with('f') && plain.substr(0, plain.size() - 1) == function);
    });
}

std::optional<double> Subexpression::value() const {
    if (is_negation()) {
        const std::optional<double> size = parts[0].value();
        return size ? std::optional(-*size) : size;
    }
    double number = 0;
    return kind == Kind::Number && std::from_chars(name.data(), name.data() + name.size(), number).ec == std::errc()
               ? std::optional(number)
               : std::nullopt;
}

std::optional<long> Subexpression::integer() const {
    const std::optional<double> number = value();
    return number && std::abs(*number) < INT_MAX && text().find_first_not_of("-0123456789u") == std::string_view::npos
               ? std::optional(std::lround(*number))
               : std::nullopt;
}

int Subexpression::axis() const {
    if (kind != Kind::Access)
        return -1;
    if (words.back().axis >= 0)
        return words.back().axis;
    const bool ends_in_a_digit = !parts.empty() && words.back().text == "]" && parts.back().integer();
    return ends_in_a_digit && words[0].axis < 0 ? parts.back().words[0].axis : words[0].axis;
}

std::string_view Subexpression::field() const {
    for (std::size_t at = words.size(); kind == Kind::Access && at-- > 1;) {
        if (words[at].text == "]")
            while (at > 1 && words[at].text != "[")
                --at;
        else if ((words[at - 1].text == "." || words[at - 1].text == "->") &&
                 words[at].text.find_first_not_of("xyz") != std::string_view::npos)
            return words[at].text;
    }
    return name;
}

bool Subexpression::operator==(const Subexpression& other) const {
    return std::ranges::equal(words, other.words, {}, &Word::text, &Word::text);
}

std::string_view Subexpression::text() const {
    return words.empty() ? std::string_view() : Phrase{words}.text();
}

Subexpression expression_of(Words words) {
    return parsed(words, 0);
}

Subexpression expression_of(const Statement& statement) {
    if (statement.words.empty())
        return {};
    const bool has_keyword = statement.kind != Statement::Kind::Simple || statement.words[0].text == "return";
    return expression_of(has_keyword ? statement.words.subspan(1) : without_type(statement.words));
}

std::vector<const Subexpression*> factors_of(const Subexpression& product) {
    if (!product.is({"*", "/"}))
        return {&product};
    std::vector<const Subexpression*> factors = factors_of(product.parts[0]);
    if (product.is({"*"}))
        std::ranges::copy(factors_of(product.parts[1]), std::back_inserter(factors));
    return factors;
}

void for_each_part(const Subexpression& whole, const std::function<void(const ExpressionPath&)>& visit) {
    ExpressionPath path{&whole};
    visit_parts(path, visit);
}

bool any_part(const Subexpression& whole, const ExpressionTest& matches) {
    return matches(whole) ||
           std::ranges::any_of(whole.parts, [&](const Subexpression& part) { return any_part(part, matches); });
}

} // namespace nanscope
