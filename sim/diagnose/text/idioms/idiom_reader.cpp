#include "sim/diagnose/text/idioms/idiom_reader.h"

#include "sim/diagnose/text/variables.h"

#include <algorithm>
#include <regex>

namespace nanscope {

namespace {

/// A value is followed through so many variables.
constexpr int longest_chain_of_variables = 4;
/// A rule looks so far to either side, which keeps the work linear in a generated function of thousands of lines.
constexpr std::size_t statements_in_sight = 150;
/// std::regex recurses for each letter of a match.
constexpr std::size_t longest_spelling = 200;

bool is_a_subscript(const ExpressionPath& path) {
    return std::any_of(path.begin(), path.end() - 1,
                       [](const Subexpression* around) { return around->kind == Subexpression::Kind::Access; });
}

} // namespace

struct NamePattern::Pattern {
    std::regex expression;
};

NamePattern::NamePattern(const char* pattern)
    : pattern_(std::make_shared<Pattern>(Pattern{std::regex(pattern, std::regex::icase)})) {}

bool NamePattern::is_in(std::string_view text) const {
    text = text.substr(0, longest_spelling);
    return std::regex_search(text.begin(), text.end(), pattern_->expression);
}

const Subexpression& parent_in(const ExpressionPath& path) {
    static const Subexpression nothing;
    return path.size() > 1 ? *path[path.size() - 2] : nothing;
}

const Subexpression& product_around(const ExpressionPath& path) {
    std::size_t level = path.size() - 1;
    while (level > 0 && path[level - 1]->is({"*", "/"}))
        --level;
    return *path[level];
}

bool is_a_divisor(const ExpressionPath& path) {
    for (std::size_t level = 1; level < path.size(); ++level)
        if ((path[level - 1]->is({"/", "/="}) && path[level] == &path[level - 1]->parts[1]) ||
            path[level - 1]->calls({"rsqrt"}) ||
            (path[level - 1]->calls({"pow", "pown", "powr"}) && path[level - 1]->parts.back().is_negation()))
            return true;
    return false;
}

bool is_half_of_a_name(const Subexpression& product) {
    const std::vector<const Subexpression*> factors = factors_of(product);
    return product.is({"/"}) ? product.parts[1].value() == 2 && !product.parts[0].value()
                             : factors.size() > 1 && factors[0]->value() == 0.5;
}

bool any_factor(const Subexpression& product, const ExpressionTest& matches) {
    return std::ranges::any_of(factors_of(product), [&](const Subexpression* factor) { return matches(*factor); });
}

IdiomReader::IdiomReader(const QuantityFlow& flow, const KernelUses& kernel_uses, const ParsedFunction& parsed,
                         IdiomSlips& slips)
    : quantities(flow), uses(kernel_uses), function(parsed), slips_(slips) {
    const auto note_integers = [&](std::span<const Word> words) {
        for (std::size_t at = 1; at < words.size(); ++at)
            if (is_whole_number_type(words.subspan(at - 1, 1)))
                integers_.insert(words[at].text);
    };
    std::ranges::for_each(function.outline.parameters, note_integers);
    for_each_statement([&](const Subexpression& whole) {
        note_integers(statement().words);
        for_each_part(whole, [&](const ExpressionPath& path) {
            if (const Subexpression& part = *path.back(); part.is({"="}) && part.parts[0].is_a_name())
                settings_[part.parts[0].name].emplace_back(number_, &part.parts[1]);
        });
    });
}

void IdiomReader::for_each_statement(const std::function<void(const Subexpression&)>& visit) {
    for (std::size_t number = 0; number < function.expressions.size(); ++number)
        visit(function.expressions[number_ = number]);
}

void IdiomReader::apply(std::initializer_list<Rule> rules) {
    for_each_statement([&](const Subexpression& whole) {
        for_each_part(whole, [&](const ExpressionPath& path) {
            for (const Rule rule : rules)
                rule(*this, path);
        });
    });
}

std::size_t IdiomReader::first_in_sight() const {
    return number_ - std::min(number_, statements_in_sight);
}

std::size_t IdiomReader::end_of_sight() const {
    return std::min(function.expressions.size(), number_ + statements_in_sight);
}

bool IdiomReader::is_one_of(const Subexpression& expression, std::initializer_list<QuantityKind> wanted) const {
    return std::ranges::count(wanted, quantity_of(expression)) > 0;
}

bool IdiomReader::has_part(const ExpressionTest& matches) const {
    return std::ranges::any_of(std::span(function.expressions).first(end_of_sight()).subspan(first_in_sight()),
                               [&](const Subexpression& whole) { return any_part(whole, matches); });
}

bool IdiomReader::body_has(const ExpressionTest& matches) const {
    return std::ranges::any_of(std::span(function.expressions).first(statement().end).subspan(number_ + 1),
                               [&](const Subexpression& whole) { return any_part(whole, matches); });
}

const Subexpression& IdiomReader::meaning_of(const Subexpression& expression) const {
    const auto known = settings_.find(expression.name);
    if (expression.kind != Subexpression::Kind::Access || !expression.parts.empty() || known == settings_.end())
        return expression;
    const auto later =
        std::ranges::lower_bound(known->second, number_, {}, [](const auto& each) { return each.first; });
    return later == known->second.begin() ? expression : *std::prev(later)->second;
}

bool IdiomReader::is_made_of(const Subexpression& expression, const ExpressionTest& matches) const {
    std::vector<const Subexpression*> values{&expression};
    for (int link = 0; link < longest_chain_of_variables; ++link) {
        std::vector<const Subexpression*> earlier;
        const auto matches_or_leads_on = [&](const Subexpression& part) {
            if (const Subexpression* value = &meaning_of(part);
                value != &part && std::ranges::count(earlier, value) == 0)
                earlier.push_back(value);
            return matches(part);
        };
        if (std::ranges::any_of(values,
                                [&](const Subexpression* value) { return any_part(*value, matches_or_leads_on); }))
            return true;
        values = std::move(earlier);
    }
    return false;
}

bool IdiomReader::ends_as(const ExpressionPath& path, PathTest is_there) const {
    bool found = is_there(path);
    std::set<std::string_view> carriers;
    const auto note_carrier = [&](const Subexpression& whole) {
        if (whole.is({"="}) && whole.parts[0].is_a_name())
            carriers.insert(whole.parts[0].name);
    };
    note_carrier(*path[0]);
    for (std::size_t later = number_ + 1; later < end_of_sight() && !found && !carriers.empty(); ++later)
        for_each_part(function.expressions[later], [&](const ExpressionPath& use) {
            if (use.back()->is_a_name() && carriers.contains(use.back()->name)) {
                found |= is_there(use);
                note_carrier(*use[0]);
            }
        });
    return found;
}

bool IdiomReader::ends_as_a_divisor(const ExpressionPath& path) const {
    return ends_as(path, is_a_divisor);
}

bool IdiomReader::ends_as_a_subscript(const ExpressionPath& path) const {
    return ends_as(path, is_a_subscript);
}

bool IdiomReader::is_an_integer_variable(const Subexpression& expression) const {
    return expression.kind == Subexpression::Kind::Access && expression.parts.empty() &&
           integers_.contains(expression.name);
}

bool IdiomReader::is_an_argument(const Subexpression& expression) const {
    return std::ranges::any_of(function.outline.parameters,
                               [&](std::span<const Word> each) { return each.back().text == expression.name; });
}

bool IdiomReader::starts_as_zero(const Subexpression& variable) const {
    const auto known = settings_.find(variable.name);
    return variable.is_a_name() && known != settings_.end() && is_zero(known->second[0].second->words);
}

std::vector<const Subexpression*> IdiomReader::comparisons_on_the_way() const {
    const std::vector<Statement>& statements = function.outline.statements;
    std::vector<const Subexpression*> comparisons;
    for (std::size_t test = first_in_sight(); test <= number_; ++test) {
        const bool leaves = statements[test].end == test + 2 && number_ < function.outline.end_of_scope(test) &&
                            (statements[test + 1].mentions("continue") || statements[test + 1].mentions("return"));
        if (test == number_ ||
            (statements[test].kind == Statement::Kind::Test && (leaves || number_ < statements[test].end)))
            for_each_part(function.expressions[test], [&](const ExpressionPath& path) {
                if (path.back()->is({"<", ">", "<=", ">="}))
                    comparisons.push_back(path.back());
            });
    }
    return comparisons;
}

bool IdiomReader::is_conditional() const {
    const std::vector<Statement>& statements = function.outline.statements;
    for (std::size_t around = statement().parent; around != Statement::none; around = statements[around].parent) {
        using enum QuantityKind;
        if (statements[around].kind == Statement::Kind::Test &&
            (statements[around].mentions("else") ||
             is_made_of(function.expressions[around], [&](const Subexpression& part) {
                 return is_one_of(part, {Place, Separation, Velocity, Distance, Square});
             })))
            return true;
    }
    return false;
}

void IdiomReader::add(const Subexpression& context, std::string_view word, std::string wanted, const Oddity& oddity) {
    slips_.push_back({context.text(), word, std::move(wanted), oddity.likelihood, oddity.effect, oddity.reason});
}

void IdiomReader::add_other_sign(const Subexpression& sum, const Oddity& oddity) {
    add(sum, sum.name.substr(0, 1), sum.name[0] == '+' ? "-" : "+", oddity);
}

void IdiomReader::add_minus(const Subexpression& context, const Subexpression& before, const Oddity& oddity) {
    add(context, before.text().substr(0, 0), "-", oddity);
}

void IdiomReader::add_number(const Subexpression& context, const Subexpression& literal, long wanted,
                             const Oddity& oddity) {
    add(context, literal.text(), std::to_string(wanted), oddity);
}

} // namespace nanscope
