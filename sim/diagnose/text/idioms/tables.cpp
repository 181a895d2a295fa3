#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// Half a stencil, which takes each pair once, has 4 or 5 cells in a plane and 13 or 14 in space.
bool may_be_half_a_stencil(std::size_t entries) {
    return entries < 6 || entries == 10 || entries % 13 == 0 || entries % 14 == 0;
}

/// A larger table holds data, and no offsets.
constexpr std::size_t most_entries = 100;

bool is_balanced(std::vector<long> offsets) {
    std::ranges::sort(offsets);
    return std::equal(offsets.begin(), offsets.end(), offsets.rbegin(),
                      [](long low, long high) { return low == -high; });
}

void look_at_stencil(const Subexpression& table, IdiomSlips& slips) {
    std::vector<const Subexpression*> entries;
    std::vector<long> offsets;
    bool has_others = false;
    for_each_part(table, [&](const ExpressionPath& path) {
        const Subexpression& entry = *path.back();
        if (entry.calls({"{"}) || parent_in(path).is_negation())
            return;
        has_others |= !entry.integer();
        entries.push_back(&entry);
        offsets.push_back(entry.integer().value_or(0));
    });
    if (has_others || may_be_half_a_stencil(entries.size()) || entries.size() > most_entries ||
        std::ranges::min(offsets) >= 0 || is_balanced(offsets))
        return;
    for (std::size_t at = entries.size(); at-- > 0;)
        for (const long wanted : {-offsets[at], offsets[at] - (offsets[at] < 0 ? -1 : 1)}) {
            std::vector<long> mended = offsets;
            mended[at] = wanted;
            if (is_balanced(mended))
                return slips.push_back(
                    {table.text(), entries[at]->text(), std::to_string(wanted), likely_slip, CauseClass::Momentum,
                     "A stencil has an opposite for each offset. Another entry may be the wrong one."});
        }
}

} // namespace

void read_tables(std::span<const Word> words, IdiomSlips& slips) {
    for (auto word = words.begin(); words.end() - word > 3; ++word)
        if (word[0].text == "]" && word[1].text == "=" && word[2].text == "{") {
            const auto end = std::ranges::find(word, words.end(), ";", &Word::text);
            look_at_stencil(expression_of({word + 2, end}), slips);
            word = end - 1;
        }
}

} // namespace nanscope
