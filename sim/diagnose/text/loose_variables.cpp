#include "sim/diagnose/text/idioms/idiom_reader.h"
#include "sim/diagnose/text/loose_ends.h"
#include "sim/diagnose/text/step_parts.h"
#include "sim/diagnose/text/variables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// The fit where a variable is not yet, or no longer, there.
constexpr double out_of_reach = 0.002;

/// An id or a plain load that is left over cost its writer nothing, and is often left in.
bool is_computed(std::span<const Word> value) {
    static const std::set<std::string_view> operators{"+", "-", "*", "/", "("};
    int depth = 0;
    return !is_zero(value) && std::ranges::any_of(value, [&](const Word& word) {
        depth += word.text == "[" ? 1 : word.text == "]" ? -1 : 0;
        return depth == 0 ? operators.contains(word.text) : word.text == "%";
    }) && std::ranges::none_of(value, [](const Word& word) {
        return word.text.starts_with("get_") || word.text.ends_with("Idx");
    });
}

class VariableReader {
public:
    VariableReader(const FunctionInContext& context, std::vector<LooseEnd>& ends)
        : context_(context), function_(context.parsed.outline), statements_(function_.statements),
          variables_(variables_of(function_, context.has_references)), ends_(ends) {
        std::erase_if(variables_, [&](const LocalVariable& each) { return context.in_macros.contains(each.name); });
    }

    void read() {
        for (const LocalVariable& variable : variables_) {
            look_at_copy(variable);
            look_for_unused_value(variable);
            look_for_unfed_variable(variable);
        }
    }

private:
    /// The one that is declared just before or just after it, in the same block.
    const LocalVariable* neighbour_of(const LocalVariable& variable, int way) const {
        const std::ptrdiff_t at = &variable - variables_.data() + way;
        const LocalVariable* other = at >= 0 && at < std::ssize(variables_) ? &variable + way : nullptr;
        return other && statements_[other->declaration].parent == statements_[variable.declaration].parent ? other
                                                                                                           : nullptr;
    }

    /// Anywhere after a statement that the variable is still there, but the sooner the better.
    OpeningFit soon_after(std::size_t statement, const LocalVariable& variable) const {
        const std::size_t scope = statements_[variable.declaration].parent,
                          first = statements_[function_.outermost_around(statement, scope)].end;
        return [&function = function_, scope, first](const Opening& opening) {
            if (opening.next < first ||
                (opening.scope != scope && (opening.scope == Statement::none || opening.scope < first ||
                                            !function.is_within(opening.scope, scope))))
                return out_of_reach;
            // Declarations are no distance, as they all come before the statement that needs them.
            const auto distance =
                std::ranges::count_if(std::span(function.statements).first(opening.next).subspan(first),
                                      [](const Statement& each) { return !each.is_a_declaration(); });
            return 0.15 + std::pow(0.5, distance);
        };
    }

    void look_for_unused_value(const LocalVariable& variable) {
        // A generator's state is advanced once more than it is read.
        if (is_last_value_used(function_, variable) ||
            (variable.changes.empty() ? variable.first_value.empty() || is_zero(variable.first_value)
                                      : is_whole_number_type(variable.type) && !variable.reads.empty()))
            return;
        const bool is_telling = !variable.changes.empty() || is_computed(variable.first_value);
        if (!is_telling &&
            (variable.first_value[0].text.starts_with("get_") || has_word(variable.first_value, "threadIdx")))
            return;
        // A count or an energy is often kept only for looking at, and its use commented out.
        static const NamePattern diagnostic("^(e_?pot|pe|pot|potential|energy|vir|virial|e_?kin|ke|debug|dbg|tmp)$");
        const bool is_an_aside = (is_whole_number_type(variable.type) && !variable.changes.empty()) ||
                                 diagnostic.is_in(variable.name) || context_.in_comments.contains(variable.name) ||
                                 !is_telling;
        const std::size_t write = variable.last_write();
        const auto use_of = [&](const LocalVariable* other) {
            if (!other)
                return Statement::none;
            const auto read = std::ranges::upper_bound(other->reads, std::max(write, other->last_write()));
            return read == other->reads.end() ? Statement::none : *read;
        };
        const std::optional<int> kick = is_named_as_a_force(variable.name)
                                            ? usual_line_for(variable.name, context_.parsed, context_.quantities)
                                            : std::nullopt;
        const OpeningFit soon = soon_after(write, variable),
                         usual = near_lines(kick ? std::vector{*kick} : std::vector<int>(), 5),
                         order = between_uses(function_, use_of(neighbour_of(variable, -1)),
                                              use_of(neighbour_of(variable, 1)), 2);
        ends_.push_back(
            {is_an_aside ? LooseEnd::Weight::Aside : LooseEnd::Weight::Telling, variable.name,
             fmt::format("Nothing uses the value that {} is given on line {}.", variable.name, statements_[write].line),
             [soon, order, usual](const Opening& opening) { return soon(opening) * order(opening) * usual(opening); }});
    }

    /// A zero that is only named, as the height of a floor may be, is no sum. So something that could have fed it must
    /// stand before its last use. A record, such as the nearest distance so far, starts from any value.
    void look_for_unfed_variable(const LocalVariable& variable) {
        static const NamePattern record("best|closest|nearest|^min_?d|smallest|largest");
        const bool starts_empty = is_zero(variable.first_value) || expression_of(variable.first_value).integer() == -1;
        if (!variable.never_changes() || variable.reads.empty() || variable.first_value.empty() ||
            has_word(variable.type, "const") || !(starts_empty || record.is_in(variable.name)))
            return;
        const std::size_t use = variable.reads.back(), declaration = variable.declaration;
        const auto change_of = [&](const LocalVariable* other) {
            return other && !other->changes.empty() && other->changes[0] <= use + 1 &&
                           statements_[other->changes[0]].parent != statements_[declaration].parent
                       ? other->changes[0]
                       : Statement::none;
        };
        const std::size_t earlier = change_of(neighbour_of(variable, -1)), later = change_of(neighbour_of(variable, 1));
        const bool has_a_loop =
            std::ranges::any_of(std::span(statements_).first(use).subspan(declaration), [&](const Statement& each) {
                return each.kind == Statement::Kind::Loop && (each.end <= use || is_whole_number_type(variable.type));
            });
        if (std::min(earlier, later) == Statement::none && !(starts_empty && has_a_loop))
            return;
        const std::size_t loop = function_.loop_around(use),
                          end = loop != Statement::none && loop > declaration ? statements_[loop].end : use;
        const OpeningFit order = between_uses(function_, earlier, later, 5);
        ends_.push_back({LooseEnd::Weight::Telling, variable.name,
                         fmt::format("Nothing changes {} from the value that it starts with on line {}.", variable.name,
                                     statements_[declaration].line),
                         [&function = function_, order, declaration, end, has_a_loop](const Opening& opening) {
                             if (opening.next <= declaration || opening.next > end)
                                 return out_of_reach;
                             const bool is_nested = opening.scope != Statement::none && opening.scope > declaration,
                                        is_in_a_test = is_nested &&
                                                       function.statements[opening.scope].kind == Statement::Kind::Test,
                                        is_in_a_loop =
                                            is_nested &&
                                            (!is_in_a_test || function.loop_around(opening.scope) != Statement::none);
                             return order(opening) * (is_nested && (is_in_a_loop || !has_a_loop) ? 1 : 0.03) *
                                    (opening.is_last ? 3 : 1) * (is_in_a_test ? 1.5 : 1);
                         }});
    }

    bool mentions_dt(std::size_t statement) const {
        return std::ranges::any_of(context_.uses.time_steps,
                                   [&](const std::string& name) { return statements_[statement].mentions(name); });
    }

    std::ptrdiff_t stores_into(std::string_view buffer) const {
        return std::ranges::count_if(context_.parsed.expressions, [&](const Subexpression& each) {
            const Subexpression* target = each.calls({"vstore2", "vstore3", "vstore4"}) ? &each.parts.back()
                                          : each.is({"=", "+=", "-=", "*=", "^="})      ? each.parts.data()
                                                                                        : nullptr;
            return target && !target->words.empty() &&
                   target->words[target->name == "*" && target->parts.size() == 1 ? 1 : 0].text == buffer;
        });
    }

    bool is_stored_elsewhere(std::string_view buffer) const {
        return std::ranges::any_of(context_.quantities.functions(), [&](const ParsedFunction& other) {
            return !context_.uses.starters.contains(other.outline.name) &&
                   std::ranges::any_of(other.expressions, [&](const Subexpression& each) {
                       return each.is({"="}) && each.parts[0].name == buffer;
                   });
        });
    }

    /// The name of the buffer, or the pointer, that a variable is loaded from.
    static std::string_view source_of(const LocalVariable& copy) {
        const Subexpression value = expression_of(copy.first_value);
        const Subexpression& load = value.is({"+"}) ? value.parts[0] : value;
        return load.calls({"vload2", "vload3", "vload4"})                        ? load.parts.back().name
               : load.kind == Subexpression::Kind::Unary && load.name == "*"     ? load.parts[0].name
               : load.kind == Subexpression::Kind::Access && !load.parts.empty() ? load.name
                                                                                 : "";
    }

    /// A variable that is loaded from a buffer is advanced, and then stored. Either may be missing.
    void look_at_copy(const LocalVariable& copy) {
        const std::string_view buffer = source_of(copy);
        const bool may_be_stored = std::ranges::any_of(function_.parameters, [&](std::span<const Word> parameter) {
            return parameter.back().text == buffer && is_writable(parameter);
        });
        bool is_stored = false;
        for (const std::size_t number : buffer.empty() ? std::vector<std::size_t>() : copy.reads) {
            const Subexpression& store = context_.parsed.expressions[number];
            if (!store.is({"="}) || store.parts[0].parts.empty() ||
                !any_part(store.parts[1], [&](const auto& part) { return part.name == copy.name; }))
                continue;
            is_stored |= !mentions_dt(number) && store.parts[1].words.size() <= 3;
            if (copy.never_changes() && store.parts[1].is_a_name() &&
                store.parts[0] == expression_of(copy.first_value) && stores_into(buffer) == 1)
                ends_.push_back({LooseEnd::Weight::Telling, copy.name,
                                 fmt::format("On line {}, {} is stored just as it was loaded.",
                                             statements_[number].line, copy.name),
                                 [number, first = copy.declaration](const Opening& opening) {
                                     return opening.next <= first || opening.next > number
                                                ? out_of_reach
                                                : 1 + std::pow(0.7, number - opening.next);
                                 }});
        }
        // A generator advances its state through a pointer.
        const bool is_a_generator =
                       is_whole_number_type(copy.type) && (copy.may_change_elsewhere || copy.changes.size() > 1),
                   is_advanced = mentions_dt(copy.declaration) || is_a_generator ||
                                 std::ranges::any_of(copy.changes, [&](std::size_t each) { return mentions_dt(each); });
        // A guess that is stored elsewhere may come back in another kernel.
        if (!is_advanced || !may_be_stored || is_stored || stores_into(buffer) > 0 || is_stored_elsewhere(buffer))
            return;
        const OpeningFit after =
            soon_after(is_a_generator && copy.changes.empty() ? copy.reads.back() : copy.last_write(), copy);
        ends_.push_back(
            {LooseEnd::Weight::Telling, copy.name,
             fmt::format("The value that {} takes from {} is advanced, but never stored.", copy.name, buffer),
             [&function = function_, after](const Opening& opening) {
                 const bool is_late = opening.next + 2 >= function.statements.size();
                 return std::sqrt(after(opening)) * (opening.is_last ? 12 : is_late ? 4 : 1);
             }});
    }

    const FunctionInContext& context_;
    const FunctionText& function_;
    const std::vector<Statement>& statements_;
    std::vector<LocalVariable> variables_;
    std::vector<LooseEnd>& ends_;
};

} // namespace

void add_loose_variables(const FunctionInContext& context, std::vector<LooseEnd>& ends) {
    VariableReader(context, ends).read();
}

} // namespace nanscope
