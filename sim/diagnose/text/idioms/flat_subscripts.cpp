#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// A subscript such as `3 * i + 1`.
struct FlatSubscript {
    const Subexpression *access, *stride;
    const Subexpression* sum; ///< null without an offset
};

std::map<std::string_view, std::vector<FlatSubscript>> flat_subscripts_by_array(const QuantityFlow& quantities) {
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
                    if (product.is({"*"}) && factor.integer())
                        by_array[access.name].push_back({&access, &factor, sum});
            });
    return by_array;
}

} // namespace

void read_flat_subscripts(const QuantityFlow& quantities, IdiomSlips& slips) {
    const auto by_array = flat_subscripts_by_array(quantities);
    std::map<std::string_view, std::size_t> uses_in_all;
    for (const auto& [array, subscripts] : by_array)
        for (const FlatSubscript& each : subscripts)
            ++uses_in_all[each.stride->name];
    for (const auto& [array, subscripts] : by_array) {
        // An array that is indexed once has only the others to go by.
        const Subexpression& lone = *subscripts[0].stride;
        if (const std::string less = std::to_string(lone.integer().value_or(0) - 1);
            uses_in_all[lone.name] == 1 && subscripts.size() == 1 && uses_in_all.contains(less) &&
            uses_in_all.at(less) > 2)
            slips.push_back({subscripts[0].access->text(), lone.name, less, plausible_slip, CauseClass::Symmetry,
                             "The other arrays have another stride."});
        std::map<std::string_view, std::size_t> uses;
        for (const FlatSubscript& each : subscripts)
            ++uses[each.stride->name];
        const auto [usual, count] = *std::ranges::max_element(uses, {}, [](const auto& use) { return use.second; });
        for (const auto& [access, stride, sum] : count < 2 ? std::vector<FlatSubscript>() : subscripts) {
            const long offset = sum ? sum->parts[1].integer().value_or(0) : 0;
            const auto add = [&, context = access->text()](std::string_view word, std::string wanted) {
                slips.push_back({context, word, std::move(wanted), likely_slip, CauseClass::Symmetry,
                                 "The other subscripts of this array keep within the numbers of one particle."});
            };
            if (stride->name != usual && count + 1 == subscripts.size())
                add(stride->name, std::string(usual));
            else if (sum && sum->is({"-"}))
                add(sum->name, "+");
            else if (sum && offset == stride->integer())
                add(sum->parts[1].text(), std::to_string(offset - 1));
        }
    }
}

} // namespace nanscope
