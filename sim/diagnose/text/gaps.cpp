// Where a statement is missing can only be told from habits. A value is used soon after it is computed, a sum is fed at
// the end of its loop, results are stored last, and names that are declared side by side are used side by side.

#include "sim/diagnose/text/gaps.h"

#include "sim/base/text.h"
#include "sim/base/value.h"
#include "sim/diagnose/text/step_parts.h"
#include "sim/diagnose/text/variables.h"
#include "sim/user/frontend/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <numeric>
#include <optional>

namespace nanscope {

namespace {

using Words = std::span<const Word>;
using Names = std::set<std::string_view>;

/// Those that tell the place best come first.
enum class LooseEnd {
    EmptyBranch,
    MissingAxis,
    UnfilledArray,
    LostCopy,
    KnownArgument,
    TellingPart,
    UnusedValue,
    IdleCopy,
    EmptySum,
    SpareOutput,
    MissingPart,
    SpareArgument,
    UnusedSum
};

struct Sign {
    LooseEnd kind;
    std::string_view name;
    std::string text;
    std::vector<int> lines;
    bool is_weak = false; ///< sound code has such signs too, as it has arguments that are not used
};

bool has_word(Words words, std::string_view text) {
    return std::ranges::count(words, text, &Word::text) > 0;
}

bool is_writable(Words parameter) {
    return has_word(parameter, "*") && std::ranges::none_of(parameter, [](const Word& word) {
               return word.text == "const" || word.text.ends_with("constant");
           });
}

bool is_whole_number_type(Words type) {
    static const Names types{"int", "uint", "unsigned", "long", "ulong", "size_t", "short", "ushort", "uchar", "bool"};
    return std::ranges::any_of(type, [](const Word& word) { return types.contains(word.text); });
}

/// As are `0`, `(float4)(0.0f)` and `make_float2(0, 0)`.
bool is_zero(Words value) {
    const auto is_nought = [](const Word& word) {
        return word.text.find_first_not_of("0.f") == std::string_view::npos;
    };
    return std::ranges::any_of(value, is_nought) && std::ranges::all_of(value, [&](const Word& word) {
               return is_nought(word) || word.text.find_first_not_of("(){},") == std::string_view::npos ||
                      word.text.find("float") != std::string_view::npos || word.text.starts_with("double");
           });
}

/// An id or a plain load that is left over cost its writer nothing, and is often left in.
bool is_computed(Words value) {
    static const Names operators{"+", "-", "*", "/", "("};
    int depth = 0;
    return !is_zero(value) && std::ranges::any_of(value, [&](const Word& word) {
        depth += word.text == "[" ? 1 : word.text == "]" ? -1 : 0;
        return depth == 0 && operators.contains(word.text);
    }) && std::ranges::none_of(value, [](const Word& word) {
        return word.text.starts_with("get_") || word.text.ends_with("Idx");
    });
}

class LooseEndFinder {
public:
    LooseEndFinder(const ParsedFunction& parsed, const QuantityFlow& quantities, const KernelUses& uses,
                   const Names& in_macros, bool has_references)
        : parsed_(parsed), quantities_(quantities), function_(parsed.outline), statements_(function_.statements),
          uses_(uses), in_macros_(in_macros), variables_(variables_of(function_, has_references)) {
        std::erase_if(variables_, [&](const LocalVariable& variable) { return in_macros.contains(variable.name); });
    }

    std::vector<Sign> find() {
        for (const LocalVariable& variable : variables_) {
            look_for_empty_sum(variable);
            look_at_copy(variable);
        }
        // The latest value is the nearest to where they all were wanted.
        for (auto variable = variables_.rbegin(); variable != variables_.rend(); ++variable)
            look_for_unused_value(*variable);
        for (std::size_t number = 0; number < function_.parameters.size() && !statements_.empty(); ++number)
            look_at_parameter(number);
        for (std::size_t number = 0; number < statements_.size(); ++number) {
            look_for_empty_branch(number);
            look_for_unfilled_array(number);
        }
        return std::move(signs_);
    }

private:
    int line_after(std::size_t statement) const { return statements_[statement].last_line + 1; }

    /// That of the last statement which stands directly in this one, or in the function.
    int last_line_in(std::size_t scope) const {
        const std::size_t end = scope == Statement::none ? statements_.size() : statements_[scope].end;
        const Statement& last = statements_[end - 1 == scope ? scope : function_.outermost_around(end - 1, scope)];
        return last.last_line;
    }

    std::optional<std::size_t> first_use_of(std::string_view name) const {
        const auto use = std::ranges::find_if(statements_, [&](const Statement& each) { return each.mentions(name); });
        return use == statements_.end() ? std::nullopt
                                        : std::optional(static_cast<std::size_t>(use - statements_.begin()));
    }

    bool mentions_dt(std::size_t statement) const {
        return std::ranges::any_of(uses_.time_steps,
                                   [&](const std::string& name) { return statements_[statement].mentions(name); });
    }

    /// A test that is left empty beside an `else` is a way of writing.
    void look_for_empty_branch(std::size_t number) {
        const Statement& test = statements_[number];
        const bool has_else = number + 1 < statements_.size() && has_word(statements_[number + 1].words, "else");
        if (test.kind == Statement::Kind::Test && test.end == number + 1 && !has_else)
            signs_.push_back({LooseEnd::EmptyBranch,
                              {},
                              fmt::format("The test on line {} guards nothing.", test.line),
                              {test.line}});
    }

    /// A tile is filled just before the barrier that its readers wait at.
    void look_for_unfilled_array(std::size_t number) {
        const Words words = statements_[number].words, bare = without_type(words);
        if (bare.size() == words.size() || bare.size() < 2 || bare[1].text != "[" ||
            assignment_in(bare) < bare.size() || words[0].text == "return" || in_macros_.contains(bare[0].text))
            return;
        std::optional<std::size_t> first_read;
        bool may_be_filled = false;
        for (std::size_t later = number + 1; later < function_.end_of_scope(number); ++later)
            for_each_part(parsed_.expressions[later], [&](const ExpressionPath& path) {
                if (path.back()->kind != Subexpression::Kind::Access || path.back()->name != bare[0].text)
                    return;
                const Subexpression& parent = *path[path.size() - (path.size() > 1 ? 2 : 1)];
                may_be_filled |= path.back()->parts.empty() || parent.name == "&" || path.size() == 1 ||
                                 (parent.is({"="}) && path.back() == parent.parts.data());
                first_read = first_read.value_or(later);
            });
        if (may_be_filled || !first_read)
            return;
        const auto barrier = std::find_if(statements_.begin() + static_cast<std::ptrdiff_t>(number),
                                          statements_.begin() + static_cast<std::ptrdiff_t>(*first_read), is_barrier);
        signs_.push_back({LooseEnd::UnfilledArray,
                          bare[0].text,
                          fmt::format("Nothing fills the array {}.", bare[0].text),
                          {barrier->line}});
    }

    void look_for_unused_value(const LocalVariable& variable) {
        // A generator's state is advanced once more than it is read.
        if (is_last_value_used(function_, variable) ||
            (variable.changes.empty() ? !is_computed(variable.first_value)
                                      : is_whole_number_type(variable.type) && !variable.reads.empty()))
            return;
        const std::size_t scope = statements_[variable.declaration].parent, write = variable.last_write(),
                          around = function_.outermost_around(write, scope);
        std::vector<int> lines{line_after(around), last_line_in(scope)};
        if (scope != Statement::none && std::ranges::count(signs_, LooseEnd::EmptySum, &Sign::kind) > 0)
            std::swap(lines[0], lines[1]);
        signs_.push_back(
            {statements_[around].kind == Statement::Kind::Loop ? LooseEnd::UnusedSum : LooseEnd::UnusedValue,
             variable.name,
             fmt::format("Nothing uses the value that {} is given on line {}.", variable.name, statements_[write].line),
             lines});
    }

    /// A zero that is only named, as the height of a floor may be, is no sum. So something that could have fed it must
    /// stand before its use.
    void look_for_empty_sum(const LocalVariable& variable) {
        if (!is_zero(variable.first_value) || !variable.never_changes() || variable.reads.empty() ||
            has_word(variable.type, "const"))
            return;
        const std::size_t use = variable.reads[0];
        std::vector<int> lines;
        for (std::size_t loop = use; loop-- > variable.declaration;)
            if (statements_[loop].kind == Statement::Kind::Loop && statements_[loop].end <= use && lines.empty())
                lines.push_back(last_line_in(loop));
        const std::size_t branch = statements_[use].parent;
        if (lines.empty() && branch != statements_[variable.declaration].parent && branch + 1 == use &&
            statements_[branch].kind == Statement::Kind::Test && statements_[use].kind == Statement::Kind::Simple &&
            !has_word(statements_[branch].words, "else") && !zero_sums_beside(variable).empty())
            lines.push_back(statements_[use].line);
        else if (!lines.empty())
            for (const LocalVariable* other : zero_sums_beside(variable))
                if (other->changes[0] < use)
                    lines.insert(lines.begin(), statements_[other->changes[0]].line);
        if (!lines.empty())
            signs_.push_back({LooseEnd::EmptySum, variable.name,
                              fmt::format("Nothing changes {} from the 0 that it starts as on line {}.", variable.name,
                                          statements_[variable.declaration].line),
                              lines});
    }

    /// Those that are declared just before and just after it, start as 0, and do change.
    std::vector<const LocalVariable*> zero_sums_beside(const LocalVariable& variable) const {
        std::vector<const LocalVariable*> sums;
        for (const LocalVariable& other : variables_)
            if (std::abs(&other - &variable) == 1 && is_zero(other.first_value) && !other.changes.empty())
                sums.push_back(&other);
        return sums;
    }

    /// A variable that is loaded from a buffer is advanced, and then stored. Either may be missing.
    void look_at_copy(const LocalVariable& copy) {
        if (copy.first_value.size() < 2 || copy.first_value[1].text != "[" || copy.may_change_elsewhere)
            return;
        const std::string_view buffer = copy.first_value[0].text;
        bool is_stored = false;
        for (const std::size_t number : copy.reads) {
            const Words words = statements_[number].words;
            const std::size_t sign = assignment_in(words);
            if (sign == words.size() || without_type(words).size() < words.size() ||
                !(has_word(words.first(sign), "[") || has_word(words.first(sign), "->")))
                continue;
            is_stored |= !mentions_dt(number);
            if (copy.never_changes() && sign + 2 == words.size() &&
                std::ranges::equal(words.first(sign), copy.first_value, {}, &Word::text, &Word::text) &&
                stores_into(buffer) == 1)
                signs_.push_back({LooseEnd::IdleCopy,
                                  copy.name,
                                  fmt::format("On line {}, {} is stored just as it was loaded.",
                                              statements_[number].line, copy.name),
                                  {line_after_changes_before(number), statements_[number].line}});
        }
        const bool is_advanced = mentions_dt(copy.declaration) ||
                                 std::ranges::any_of(copy.changes, [&](std::size_t each) { return mentions_dt(each); });
        const bool may_be_stored = std::ranges::any_of(function_.parameters, [&](Words parameter) {
            return parameter.back().text == buffer && is_writable(parameter);
        });
        // A guess that is stored elsewhere may come back in another kernel.
        if (is_advanced && may_be_stored && !is_stored && stores_into(buffer) == 0 && last_store() != Statement::none &&
            !is_stored_elsewhere(buffer))
            signs_.push_back(
                {LooseEnd::LostCopy,
                 copy.name,
                 fmt::format("The value that {} takes from {} is advanced, but never stored.", copy.name, buffer),
                 {last_store() > copy.last_write() ? statements_[last_store()].line : last_line_in(Statement::none) + 1,
                  line_after(function_.outermost_around(copy.last_write()))}});
    }

    bool is_stored_elsewhere(std::string_view buffer) const {
        return std::ranges::any_of(quantities_.functions(), [&](const ParsedFunction& other) {
            return !uses_.starters.contains(other.outline.name) &&
                   std::ranges::any_of(other.expressions, [&](const Subexpression& each) {
                       return each.is({"="}) && each.parts[0].name == buffer;
                   });
        });
    }

    std::ptrdiff_t stores_into(std::string_view buffer) const {
        return std::ranges::count_if(
            statements_, [&](const Statement& each) { return !each.words.empty() && each.words[0].text == buffer; });
    }

    std::size_t last_store() const {
        for (std::size_t number = statements_.size(); number-- > 0;)
            if (const Words words = statements_[number].words; words.size() > 1 && words[1].text == "[")
                return number;
        return Statement::none;
    }

    int line_after_changes_before(std::size_t store) const {
        std::size_t latest = 0;
        for (const LocalVariable& variable : variables_)
            if (variable.last_write() < store)
                latest = std::max(latest, variable.last_write());
        return std::min(statements_[store].line,
                        line_after(function_.outermost_around(latest, statements_[store].parent)));
    }

    /// Counts, and the time step, are handed to kernels by habit.
    void look_at_parameter(std::size_t number) {
        const Words parameter = function_.parameters[number];
        const std::string_view name = parameter.back().text;
        const bool is_buffer = has_word(parameter, "*"), is_output = is_writable(parameter);
        if (first_use_of(name) || in_macros_.contains(name) || uses_.time_steps.contains(name) ||
            (!is_buffer && is_whole_number_type(parameter)))
            return;
        std::vector<int> lines;
        if (const auto use = number > 0 ? first_use_of(function_.parameters[number - 1].back().text) : std::nullopt)
            if (!is_output || is_writable(function_.parameters[number - 1]))
                lines.push_back(is_output ? line_after(function_.outermost_around(*use)) : statements_[*use].line + 1);
        if (const auto use = number + 1 < function_.parameters.size()
                                 ? first_use_of(function_.parameters[number + 1].back().text)
                                 : std::nullopt)
            lines.insert(is_buffer && !is_output ? lines.begin() : lines.end(), statements_[*use].line);
        const bool is_stored_last = is_output && (number == 0 || number + 1 == function_.parameters.size() ||
                                                  !is_writable(function_.parameters[number + 1]));
        lines.insert(is_stored_last ? lines.begin() : lines.end(), last_line_in(Statement::none));
        const std::optional<int> usual = is_output ? std::nullopt : usual_line_for(name, parsed_, quantities_);
        if (usual)
            lines.insert(lines.begin(), *usual);
        signs_.push_back({is_output ? LooseEnd::SpareOutput
                          : usual   ? LooseEnd::KnownArgument
                                    : LooseEnd::SpareArgument,
                          name, fmt::format("It takes {}, and never uses it.", name), lines});
        signs_.back().is_weak = true;
    }

    const ParsedFunction& parsed_;
    const QuantityFlow& quantities_;
    const FunctionText& function_;
    const std::vector<Statement>& statements_;
    const KernelUses& uses_;
    const Names& in_macros_;
    std::vector<LocalVariable> variables_;
    std::vector<Sign> signs_;
};

/// Where the copies for two axes show what the third lacks, they also show its place.
void add_missing_axes(const SourceFile& file, const FunctionText& function, std::span<const OddLine> odd_lines,
                      std::vector<Sign>& signs) {
    for (const OddLine& odd : odd_lines) {
        if (odd.kind != OddLine::Kind::MissingLine || odd.likelihood < possible_slip || odd.where.file != file.name ||
            odd.where.line < function.statements[0].line || odd.where.line > function.statements.back().last_line)
            continue;
        const std::vector<Word> expected = words_of(odd.expected);
        if (std::ranges::any_of(signs, [&](const Sign& sign) { return has_word(expected, sign.name); }))
            signs.push_back({LooseEnd::MissingAxis,
                             {},
                             fmt::format("The other axes suggest {}.", in_quotes(odd.expected)),
                             {odd.where.line}});
    }
}

TextGap gap_from(const SourceFile& file, const FunctionText& function, std::vector<Sign> signs) {
    constexpr std::size_t most_signs = 4, most_places = 3;
    std::ranges::stable_sort(signs, {}, &Sign::kind);
    TextGap gap{.function = std::string(function.name), .is_telling = !std::ranges::all_of(signs, &Sign::is_weak)};
    gap.likelihood = gap.is_telling ? likely_slip : plausible_slip;
    Texts sentences;
    for (const Sign& sign : std::span(signs).first(std::min(most_signs, signs.size())))
        sentences.push_back(sign.text);
    gap.signs = join(sentences, " ");
    for (std::size_t choice = 0; choice < most_places; ++choice)
        for (const Sign& sign : signs)
            if (choice < sign.lines.size() && gap.places.size() < most_places &&
                std::ranges::count(gap.places, sign.lines[choice], &Location::line) == 0)
                gap.places.push_back({file.name, sign.lines[choice]});
    return gap;
}

} // namespace

std::vector<TextGap> gaps_in(const std::vector<SourceFile>& files, const KernelUses& uses,
                             std::span<const OddLine> odd_lines) {
    std::list<std::vector<Word>> words;
    std::vector<FunctionText> outlines;
    std::vector<const SourceFile*> homes;
    Names in_macros, called(uses.launched.begin(), uses.launched.end());
    bool has_references = false;
    for (const SourceFile& file : files) {
        for_each_token(file.text, [&](const Token& token) {
            if (!token.directive.empty())
                in_macros.insert(token.text);
        });
        for (FunctionText& function : functions_in(file.text, words.emplace_back(words_of(file.text)))) {
            has_references |= std::ranges::any_of(function.parameters, [](Words each) { return has_word(each, "&"); });
            outlines.push_back(std::move(function));
            homes.push_back(&file);
        }
    }
    const QuantityFlow quantities(std::move(outlines), uses);
    std::list<std::size_t> unreached(homes.size());
    std::iota(unreached.begin(), unreached.end(), 0);
    std::map<std::size_t, std::vector<Sign>> signs_by_function;
    const auto is_called = [&](std::size_t number) {
        return called.contains(quantities.functions()[number].outline.name);
    };
    for (auto next = std::ranges::find_if(unreached, is_called); next != unreached.end();
         next = std::ranges::find_if(unreached, is_called)) {
        const std::size_t number = *next;
        const SourceFile& file = *homes[number];
        const ParsedFunction& parsed = quantities.functions()[number];
        const FunctionText& function = parsed.outline;
        unreached.erase(next);
        for (const Statement& statement : function.statements)
            for (const Word& word : statement.words)
                called.insert(word.text);
        std::vector<Sign> signs = LooseEndFinder(parsed, quantities, uses, in_macros, has_references).find();
        if (signs.empty())
            continue;
        add_missing_axes(file, function, odd_lines, signs);
        signs_by_function[number] = std::move(signs);
    }
    // Where an argument is left over, that is where the part was.
    const bool has_loose_ends = !signs_by_function.empty();
    for (const MissingPart& part : missing_parts(quantities, uses))
        if (const auto number = static_cast<std::size_t>(part.function - quantities.functions().data());
            !has_loose_ends || signs_by_function.contains(number))
            signs_by_function[number].push_back({part.is_telling ? LooseEnd::TellingPart : LooseEnd::MissingPart,
                                                 {},
                                                 part.sign,
                                                 part.lines,
                                                 !part.is_telling});
    std::vector<TextGap> gaps;
    gaps.reserve(signs_by_function.size());
    for (auto& [number, signs] : signs_by_function)
        gaps.push_back(gap_from(*homes[number], quantities.functions()[number].outline, std::move(signs)));
    // Whoever leaves spare arguments in does so in many places. One in code that is otherwise tidy is a sign.
    if (gaps.size() == 1 && has_loose_ends && uses.launched.size() > 1) {
        gaps[0].is_telling = true;
        gaps[0].likelihood = likely_slip;
    }
    std::ranges::stable_sort(gaps, std::greater(), &TextGap::is_telling);
    return gaps;
}

} // namespace nanscope
