#include "sim/diagnose/text/idioms/rules.h"

#include <algorithm>

namespace nanscope {

namespace {

/// A larger table holds data, and no offsets.
constexpr std::size_t most_entries = 100;

/// Half a stencil, which takes each pair once, has 4 or 5 cells in a plane and 13 or 14 in space.
bool may_be_half_a_stencil(std::size_t rows, std::size_t lanes) {
    return rows < (lanes == 1 ? 6 : 4) || rows == 5 || (rows == 10 && lanes == 1) || rows % 13 == 0 || rows % 14 == 0;
}

using Offsets = std::multiset<std::vector<long>>;

Offsets in_rows(const std::vector<long>& numbers, std::size_t lanes, long sign = 1) {
    Offsets rows;
    for (std::size_t first = 0; first + lanes <= numbers.size(); first += lanes) {
        std::vector<long> row;
        for (const long number : std::span(numbers).subspan(first, lanes))
            row.push_back(sign * number);
        rows.insert(std::move(row));
    }
    return rows;
}

/// In a table of vectors, no offset is there twice either.
bool is_a_stencil(const std::vector<long>& numbers, std::size_t lanes) {
    const Offsets rows = in_rows(numbers, lanes);
    return rows == in_rows(numbers, lanes, -1) && (lanes == 1 || std::ranges::adjacent_find(rows) == rows.end());
}

void look_at_stencil(const std::vector<const Subexpression*>& entries, std::size_t lanes, IdiomSlips& slips) {
    std::vector<long> numbers;
    for (const Subexpression* entry : entries)
        if (const std::optional<long> number = entry->integer())
            numbers.push_back(*number);
    if (numbers.size() != entries.size() || may_be_half_a_stencil(numbers.size() / lanes, lanes) ||
        numbers.size() > most_entries || std::ranges::min(numbers) >= 0 || is_a_stencil(numbers, lanes))
        return;
    // Opposites mostly stand side by side, so the change that leaves most of them so is the likeliest.
    std::multimap<int, IdiomSlip, std::greater<>> changes;
    for (std::size_t at = 0; at < numbers.size(); ++at)
        for (const long wanted : {-numbers[at], numbers[at] - (numbers[at] < 0 ? -1 : 1)}) {
            std::vector<long> mended = numbers;
            mended[at] = wanted;
            int side_by_side = 0;
            for (std::size_t first = 0; first + 2 * lanes <= mended.size(); first += 2 * lanes)
                side_by_side += std::ranges::equal(std::span(mended).subspan(first, lanes),
                                                   std::span(mended).subspan(first + lanes, lanes), {}, std::negate())
                                    ? 1
                                    : 0;
            if (numbers[at] != 0 && is_a_stencil(mended, lanes))
                changes.emplace(side_by_side, IdiomSlip{entries[at]->text(), entries[at]->text(),
                                                        std::to_string(wanted), possible_slip, CauseClass::Momentum,
                                                        "A set of offsets or directions has an opposite for each."});
        }
    if (changes.empty())
        return;
    changes.begin()->second.likelihood = likely_slip;
    slips.push_back(changes.begin()->second);
    slips.push_back(changes.rbegin()->second);
}

bool is_a_vector_of_integers(const Subexpression& part) {
    return part.calls({"{"}) && part.parts.size() <= 3 &&
           std::ranges::all_of(part.parts, [](const Subexpression& lane) { return lane.integer().has_value(); });
}

/// Those of a table, or the normals of the walls that a function takes one by one.
void look_at_vectors(std::span<const Subexpression> expressions, IdiomSlips& slips) {
    std::vector<const Subexpression*> entries;
    std::set<std::size_t> lanes;
    for (const Subexpression& whole : expressions)
        for_each_part(whole, [&](const ExpressionPath& path) {
            if (!is_a_vector_of_integers(*path.back()) ||
                std::ranges::all_of(path.back()->parts, [](const auto& lane) { return lane.integer() == 0; }))
                return;
            lanes.insert(path.back()->parts.size());
            for (const Subexpression& lane : path.back()->parts)
                entries.push_back(&lane);
        });
    if (lanes.size() == 1)
        look_at_stencil(entries, *lanes.begin(), slips);
}

void look_at_table(const Subexpression& table, IdiomSlips& slips) {
    if (any_part(table, is_a_vector_of_integers))
        return look_at_vectors({&table, 1}, slips);
    std::vector<const Subexpression*> entries;
    for_each_part(table, [&](const ExpressionPath& path) {
        if (!path.back()->calls({"{"}) && !parent_in(path).is_negation())
            entries.push_back(path.back());
    });
    look_at_stencil(entries, 1, slips);
}

} // namespace

void read_tables(std::span<const Word> words, const QuantityFlow& quantities, IdiomSlips& slips) {
    for (auto word = words.begin(); words.end() - word > 3; ++word)
        if (word[0].text == "]" && word[1].text == "=" && word[2].text == "{") {
            const auto end = std::ranges::find(word, words.end(), ";", &Word::text);
            look_at_table(expression_of({word + 2, end}), slips);
            word = end - 1;
        }
    for (const ParsedFunction& function : quantities.functions())
        look_at_vectors(function.expressions, slips);
}

} // namespace nanscope
