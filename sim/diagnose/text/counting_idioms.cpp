#include "sim/diagnose/text/idioms.h"

#include <algorithm>
#include <cmath>

namespace nanscope {

namespace {

/// The head of a `for` that sets a counter, compares it, and changes it.
struct CountedLoop {
    const ParsedFunction& function;
    std::size_t number;
    const Subexpression &counter, &first, &test, &step;

    bool counts_up() const {
        return test.is({"<", "<="}) && (std::ranges::count(step.words, "++", &Word::text) > 0 ||
                                        (step.is({"+="}) && step.parts[1].value() == 1));
    }

    bool body_has(const std::function<bool(const Subexpression&)>& matches) const {
        bool found = false;
        for (std::size_t inner = number + 1; inner < function.outline.statements[number].end; ++inner)
            for_each_part(function.expressions[inner],
                          [&](const ExpressionPath& path) { found = found || matches(*path.back()); });
        return found;
    }

    IdiomSlip slip(std::string_view word, std::string wanted, double likelihood, const char* reason) const {
        return {
            function.expressions[number].text(), word, std::move(wanted), likelihood, CauseClass::Neighbours, reason};
    }
};

std::optional<CountedLoop> counted_loop_at(const ParsedFunction& function, std::size_t number) {
    const Subexpression& head = function.expressions[number];
    if (!head.is({";"}) || !head.parts[0].is({";"}))
        return std::nullopt;
    const Subexpression &start = head.parts[0].parts[0], &test = head.parts[0].parts[1];
    if (!start.is({"="}) || !test.is({"<", "<=", ">", ">="}) || test.parts[0] != start.parts[0])
        return std::nullopt;
    return CountedLoop{function, number, start.parts[0], start.parts[1], test, head.parts[1]};
}

/// Code that means to leave out the first element deals with it elsewhere, looks back at it, or counts from the
/// particle itself.
bool treats_the_first_apart(const CountedLoop& loop, const QuantityFlow& quantities) {
    bool found = loop.body_has([&](const Subexpression& part) {
        return (part.is({"-"}) && part.parts[0] == loop.counter && part.parts[1].value()) ||
               (part.is({"+", "^"}) && part.parts[1] == loop.counter && loop.body_has([&](const Subexpression& other) {
                   return other.is({"%", "^"}) && (other == part || other.parts[0] == part);
               }));
    });
    for (const ParsedFunction& function : quantities.functions())
        for (const Subexpression& whole : function.expressions)
            for_each_part(whole, [&](const ExpressionPath& path) {
                const Subexpression& first = *path.back();
                if (first.kind == Subexpression::Kind::Access && !first.parts.empty() && first.parts[0].value() == 0)
                    found |= loop.body_has([&](const Subexpression& part) {
                        return part.name == first.name && !part.parts.empty() && part.parts[0] == loop.counter;
                    });
            });
    return found;
}

std::optional<IdiomSlip> slip_in_range(const CountedLoop& loop, const QuantityFlow& quantities) {
    const std::optional<double> first = loop.first.value(), limit = loop.test.parts[1].value();
    const bool is_inclusive = loop.test.is({"<="});
    if (first == 1 && limit == (is_inclusive ? 1 : 2))
        return loop.slip(loop.first.text(), "-1", sure_slip, "The loop goes round only once.");
    if (first && limit && *first < 0) {
        const double last = *limit - (is_inclusive ? 0 : 1);
        const char* reason = "The loop goes further to one side than to the other.";
        // A cubic spline has the four points from -1 to 2.
        const double likelihood = *first == -1 && last == 2 ? possible_slip : likely_slip;
        if (last + *first == -1 && !is_inclusive)
            return loop.slip(loop.test.name, "<=", likelihood, reason);
        if (last + *first == -1)
            return loop.slip(loop.first.text(), std::to_string(std::lround(-last)), likelihood, reason);
        if (last + *first == 1)
            return loop.slip(loop.test.parts[1].text(), std::to_string(std::lround(*limit - 1)), likelihood, reason);
    }
    const bool only_repeats = !loop.body_has([&](const Subexpression& part) { return part == loop.counter; });
    if (first == 1 && !is_inclusive && !loop.test.parts[1].is({"+", "-"}) && !treats_the_first_apart(loop, quantities))
        return loop.slip(loop.first.text(), "0", likely_slip, "Nothing else deals with the round that it leaves out.");
    if (first == 0 && is_inclusive && !loop.test.parts[1].is({"-"}) && limit != 1)
        return loop.slip(loop.test.name, "<", only_repeats ? likely_slip : unlikely_slip,
                         "The loop goes round once more than its limit says.");
    return std::nullopt;
}

/// As in `for (s = size / 2; s > 0; s >>= 1)`.
std::optional<IdiomSlip> slip_in_halving(const CountedLoop& loop) {
    const auto is_by_two = [](const Subexpression& division) {
        return division.parts[1].value() == (division.name[0] == '/' ? 2 : 1);
    };
    if (!loop.step.is({">>=", "/="}) || !loop.first.is({">>", "/"}) ||
        (!is_by_two(loop.step) && !is_by_two(loop.first)))
        return std::nullopt;
    const char* reason = "A reduction halves its stride from half the size down to 1.";
    for (const Subexpression* division : {&loop.first, &loop.step})
        if (!is_by_two(*division) && division->parts[1].value())
            return loop.slip(division->parts[1].text(), division->name[0] == '/' ? "2" : "1", likely_slip, reason);
    if (loop.test.is({">"}) && loop.test.parts[1].value() == 1)
        return loop.slip(loop.test.parts[1].text(), "0", possible_slip, reason);
    return std::nullopt;
}

/// A subscript such as `3 * i + 1`.
struct FlatSubscript {
    const Subexpression *access, *stride;
    const Subexpression* sum; ///< null without an offset
};

void add_slips_in_subscripts(const QuantityFlow& quantities, std::vector<IdiomSlip>& slips) {
    std::map<std::string_view, std::vector<FlatSubscript>> by_array;
    for (const ParsedFunction& function : quantities.functions())
        for (const Subexpression& whole : function.expressions)
            for_each_part(whole, [&](const ExpressionPath& path) {
                const Subexpression& access = *path.back();
                if (access.kind != Subexpression::Kind::Access || access.parts.size() != 1)
                    return;
                const Subexpression* sum = access.parts[0].is({"+", "-"}) ? access.parts.data() : nullptr;
                const Subexpression& product = sum ? sum->parts[0] : access.parts[0];
                for (const Subexpression& factor : product.parts)
                    if (product.is({"*"}) && factor.value())
                        by_array[access.name].push_back({&access, &factor, sum});
            });
    for (const auto& [array, subscripts] : by_array) {
        std::map<std::string_view, std::size_t> uses;
        for (const FlatSubscript& each : subscripts)
            ++uses[each.stride->name];
        const auto [usual, count] = *std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
        for (const auto& [access, stride, sum] : count < 2 ? std::vector<FlatSubscript>() : subscripts) {
            const double offset = sum ? sum->parts[1].value().value_or(0) : 0;
            const auto add = [&, context = access->text()](std::string_view word, std::string wanted) {
                slips.push_back({context, word, std::move(wanted), likely_slip, CauseClass::Symmetry,
                                 "The other subscripts of this array keep within the numbers of one particle."});
            };
            if (stride->name != usual && count + 1 == subscripts.size())
                add(stride->name, std::string(usual));
            else if (sum && sum->is({"-"}))
                add(sum->name, "+");
            else if (sum && offset == stride->value())
                add(sum->parts[1].text(), std::to_string(std::lround(offset - 1)));
        }
    }
}

/// One that counts a particle itself would start its totals with that particle too.
void add_slips_in_tallies(const ParsedFunction& function, std::vector<IdiomSlip>& slips) {
    const std::vector<Statement>& statements = function.outline.statements;
    for (std::size_t number = 0; number < statements.size(); ++number) {
        const Subexpression& start = function.expressions[number];
        if (!start.is({"="}) || start.parts[1].text() != "1" || statements[number].kind != Statement::Kind::Simple)
            continue;
        const auto counts_it = [&](const Statement& later) {
            return later.words.size() == 2 && later.mentions(start.parts[0].name) && later.mentions("++");
        };
        if (std::ranges::any_of(std::span(statements).subspan(number), counts_it))
            slips.push_back({start.text(), start.parts[1].text(), "0", possible_slip, CauseClass::Neighbours,
                             "A count starts from 0."});
    }
}

} // namespace

std::vector<IdiomSlip> slips_of_counting(const QuantityFlow& quantities) {
    std::vector<IdiomSlip> slips;
    for (const ParsedFunction& function : quantities.functions()) {
        for (std::size_t number = 0; number < function.expressions.size(); ++number)
            if (const std::optional<CountedLoop> loop = counted_loop_at(function, number))
                if (std::optional<IdiomSlip> slip =
                        loop->counts_up() ? slip_in_range(*loop, quantities) : slip_in_halving(*loop))
                    slips.push_back(std::move(*slip));
        add_slips_in_tallies(function, slips);
    }
    add_slips_in_subscripts(quantities, slips);
    return slips;
}

} // namespace nanscope
