#include "sim/diagnose/text/gaps.h"

#include "sim/base/text.h"
#include "sim/base/value.h"
#include "sim/diagnose/text/loose_ends.h"
#include "sim/diagnose/text/step_parts.h"
#include "sim/user/frontend/tokens.h"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <numeric>

namespace nanscope {

namespace {

using LooseEnds = std::vector<LooseEnd>;

constexpr std::ptrdiff_t most_untidy_functions = 2;

/// A comment that has a semicolon and an `=` or a bracket in it was once a statement.
void add_names_in_old_code(std::string_view source, std::set<std::string_view>& names) {
    for (std::size_t start = source.find("//"), end = 0; start != std::string_view::npos;
         start = source.find("//", end)) {
        end = source.find('\n', start);
        const std::string_view comment = source.substr(start + 2, end - start - 2);
        if (comment.find(';') != std::string_view::npos && comment.find_first_of("=(") != std::string_view::npos)
            std::ranges::copy(lexemes_of(comment), std::inserter(names, names.end()));
    }
}

/// Where the copies for two axes show what the third lacks, they also show its place.
void add_missing_axes(const SourceFile& file, const FunctionText& function, std::span<const OddLine> odd_lines,
                      LooseEnds& ends) {
    for (const OddLine& odd : odd_lines) {
        if (odd.kind != OddLine::Kind::MissingLine || odd.likelihood < possible_slip || odd.where.file != file.name ||
            odd.where.line < function.first_line || odd.where.line > function.last_line)
            continue;
        const std::vector<Word> expected = words_of(odd.expected);
        if (std::ranges::any_of(ends, [&](const LooseEnd& end) { return has_word(expected, end.name); }))
            ends.push_back({LooseEnd::Weight::Telling,
                            {},
                            fmt::format("The other axes suggest {}.", in_quotes(odd.expected)),
                            near_lines({odd.where.line}, 100)});
    }
}

TextGap gap_from(const SourceFile& file, const FunctionText& function, LooseEnds ends) {
    constexpr std::size_t most_signs = 4, most_places = 3;
    // One statement does not leave more.
    constexpr std::size_t most_ends = 12;
    std::ranges::stable_sort(ends, {}, &LooseEnd::weight);
    ends.resize(std::min(ends.size(), most_ends));
    TextGap gap{.function = std::string(function.name), .is_telling = ends[0].weight == LooseEnd::Weight::Telling};
    gap.likelihood = gap.is_telling ? likely_slip : plausible_slip;
    Texts sentences;
    for (const LooseEnd& end : std::span(ends).first(std::min(most_signs, ends.size())))
        sentences.push_back(end.text);
    gap.signs = join(sentences, " ");
    const auto fit = [&](const Opening& opening) {
        return std::transform_reduce(ends.begin(), ends.end(), 1.0, std::multiplies(),
                                     [&](const LooseEnd& end) { return end.fit(opening); });
    };
    for (const int line : likeliest_lines(function, fit, most_places))
        gap.places.push_back({file.name, line});
    return gap;
}

} // namespace

std::vector<TextGap> gaps_in(const std::vector<SourceFile>& files, const KernelUses& uses,
                             std::span<const OddLine> odd_lines) {
    std::list<std::vector<Word>> words;
    std::vector<FunctionText> outlines;
    std::vector<const SourceFile*> homes;
    std::set<std::string_view> in_macros, in_comments, called(uses.launched.begin(), uses.launched.end());
    bool has_references = false;
    for (const SourceFile& file : files) {
        for_each_token(file.text, [&](const Token& token) {
            if (!token.directive.empty())
                in_macros.insert(token.text);
        });
        add_names_in_old_code(file.text, in_comments);
        for (FunctionText& function : functions_in(file.text, words.emplace_back(words_of(file.text)))) {
            has_references |=
                std::ranges::any_of(function.parameters, [](const auto& each) { return has_word(each, "&"); });
            outlines.push_back(std::move(function));
            homes.push_back(&file);
        }
    }
    const QuantityFlow quantities(std::move(outlines), uses);
    std::list<std::size_t> unreached(homes.size());
    std::iota(unreached.begin(), unreached.end(), 0);
    std::map<std::size_t, LooseEnds> ends_by_function;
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
        LooseEnds ends = loose_ends_of({parsed, quantities, uses, in_macros, in_comments, has_references});
        if (std::ranges::count(ends, LooseEnd::Weight::Aside, &LooseEnd::weight) == std::ssize(ends))
            continue;
        add_missing_axes(file, function, odd_lines, ends);
        ends_by_function[number] = std::move(ends);
    }
    // Where an argument is left over, that is where the part was.
    const auto is_a_hint = [](const LooseEnd& end) { return end.weight >= LooseEnd::Weight::Hint; };
    const auto has_more_than_hints = [&](const auto& entry) { return !std::ranges::all_of(entry.second, is_a_hint); };
    const bool has_loose_ends = std::ranges::any_of(ends_by_function, has_more_than_hints);
    for (const MissingPart& part : missing_parts(quantities, uses))
        if (const auto number = static_cast<std::size_t>(part.function - quantities.functions().data());
            !has_loose_ends || ends_by_function.contains(number))
            ends_by_function[number].push_back({part.is_telling ? LooseEnd::Weight::Telling : LooseEnd::Weight::Spare,
                                                {},
                                                part.sign,
                                                near_lines(part.lines, 10)});
    // A hint is for where nothing better is known.
    std::ptrdiff_t functions_with_more = 0;
    for (const auto& [number, ends] : ends_by_function)
        functions_with_more += std::ranges::all_of(ends, is_a_hint) ? 0 : 1;
    std::vector<TextGap> gaps;
    for (auto& [number, ends] : ends_by_function) {
        if (!std::ranges::all_of(ends, is_a_hint))
            std::erase_if(ends, [](const LooseEnd& end) { return end.weight == LooseEnd::Weight::Hint; });
        else if (functions_with_more > 0)
            continue;
        // Whoever leaves spare arguments in does so in many places. One in code that is otherwise tidy is a sign.
        if (functions_with_more == 1 && has_loose_ends && uses.launched.size() > 1)
            std::ranges::min_element(ends, {}, &LooseEnd::weight)->weight = LooseEnd::Weight::Telling;
        gaps.push_back(gap_from(*homes[number], quantities.functions()[number].outline, std::move(ends)));
    }
    // Code that has left-overs all through it has not lost them all by a slip.
    if (std::ranges::count(gaps, true, &TextGap::is_telling) > most_untidy_functions)
        for (TextGap& gap : gaps)
            gap.likelihood = plausible_slip;
    std::ranges::stable_sort(gaps, std::greater(), &TextGap::is_telling);
    return gaps;
}

} // namespace nanscope
