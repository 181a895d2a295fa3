// Phrases that read alike but for their axes are *copies* of one another. Set one below the other, each column of axes
// should have all three, as in x y z or a cross product's y z x, or the same throughout.

#include "sim/diagnose/text/odd_lines.h"

#include "sim/base/value.h"
#include "sim/diagnose/text/axis_counts.h"
#include "sim/diagnose/text/dead_branches.h"
#include "sim/diagnose/text/idioms.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <set>

namespace nanscope {

namespace {

using Copies = std::vector<const Phrase*>;

/// A longer one is a table or is generated, and only its parts are compared. That bounds the work on deep brackets.
constexpr std::size_t longest_phrase = 1000;
/// The third copy is looked for within so many words of the two others.
constexpr int farthest_copy = 500;

std::string without_axes(const Phrase& phrase) {
    std::string text;
    for (const Word& word : phrase.words)
        text += (word.axis < 0 ? "" : "#") + word.along(0) + ' ';
    return text;
}

std::size_t axes_in(const Copies& copies, std::size_t column) {
    std::set<int> axes;
    for (const Phrase* copy : copies)
        axes.insert(copy->words[column].axis);
    return axes.size();
}

/// The columns that have so many different axes.
std::vector<std::size_t> columns_with(std::size_t count, const Copies& copies) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < copies[0]->words.size(); ++column)
        if (copies[0]->words[column].axis >= 0 && axes_in(copies, column) == count)
            columns.push_back(column);
    return columns;
}

Texts texts_of(const Phrase& phrase) {
    Texts texts;
    for (const Word& word : phrase.words)
        texts.push_back(word.along(word.axis));
    return texts;
}

/// These words, spaced as the phrase is, on one line.
std::string spelled_like(const Phrase& phrase, const Texts& words) {
    std::string text;
    for (std::size_t i = 0; i < words.size(); ++i)
        text += (i > 0 && phrase.words[i - 1].text.end() != phrase.words[i].text.begin() ? " " : "") + words[i];
    return text;
}

/// One word is another, is missing or is added.
bool differ_by_a_word(const Texts& a, const Texts& b) {
    const auto front = std::ranges::mismatch(a, b).in1 - a.begin();
    const auto back = std::mismatch(a.rbegin(), a.rend() - front, b.rbegin(), b.rend() - front).first - a.rbegin();
    return std::max(std::ssize(a), std::ssize(b)) - front - back == 1;
}

bool differ_in_a_value(const Texts& a, const Texts& b) {
    const auto is_value = [](const std::string& word) {
        return word.find_first_not_of("0123456789+-*/<>=!&|") != std::string::npos;
    };
    const auto [in_a, in_b] = std::ranges::mismatch(a, b);
    return (a.size() >= b.size() && is_value(*in_a)) || (b.size() >= a.size() && is_value(*in_b));
}

class OddLineFinder {
public:
    OddLineFinder(const SourceFile& file, int dimensions, std::span<const Word> words, std::span<const Phrase> phrases)
        : file_(file), dimensions_(dimensions), words_(words), phrases_(phrases) {}

    std::vector<OddLine> find() {
        std::map<std::pair<std::size_t, std::string>, Copies> groups;
        for (const Phrase& phrase : phrases_) {
            groups[{phrase.scope, without_axes(phrase)}].push_back(&phrase);
            scopes_[phrase.scope].push_back(&phrase);
        }
        for (const auto& [key, copies] : groups) {
            if (copies.size() == 2 && dimensions_ == 3 && !columns_with(2, copies).empty())
                look_for_third(copies, columns_with(2, copies));
            for (auto first = copies.begin(); copies.size() % 3 == 0 && first != copies.end(); first += 3)
                look_at_triple({first, first + 3}, copies.size() == 3);
        }
        look_at_swizzles();
        return std::move(found_);
    }

private:
    void add_axis(OddLine::Kind kind, const Phrase& odd, std::size_t column, int axis) {
        found_.push_back(OddLine::of_word(file_, kind, odd.text(), odd.words[column].text,
                                          odd.words[column].along(axis),
                                          kind == OddLine::Kind::StrayAxis ? sure_slip : likely_slip));
    }

    void look_at_triple(const Copies& copies, bool is_alone) {
        const std::vector<std::size_t> odd = columns_with(2, copies), whole = columns_with(3, copies);
        if (odd.size() != 1 || (whole.empty() && !is_alone))
            return;
        // The odd column should follow a whole one at some distance. Without one, it should run up or down.
        std::vector<std::array<int, 3>> patterns{{0, 1, 2}, {2, 1, 0}};
        if (!whole.empty()) {
            patterns.clear();
            for (int distance = 0; distance < 3; ++distance) {
                const auto axis_in = [&](std::size_t row) {
                    return (copies[row]->words[whole[0]].axis + distance) % 3;
                };
                patterns.push_back({axis_in(0), axis_in(1), axis_in(2)});
            }
        }
        for (const std::array<int, 3>& pattern : patterns) {
            std::vector<std::size_t> rows;
            for (std::size_t row = 0; row < 3; ++row)
                if (copies[row]->words[odd[0]].axis != pattern.at(row))
                    rows.push_back(row);
            if (rows.size() == 1)
                return add_axis(whole.empty() ? OddLine::Kind::SameAxis : OddLine::Kind::StrayAxis, *copies[rows[0]],
                                odd[0], pattern.at(rows[0]));
        }
    }

    void look_for_third(const Copies& copies, const std::vector<std::size_t>& columns) {
        const Phrase &first = *copies[0], &second = *copies[1];
        Texts third = texts_of(first);
        for (const std::size_t column : columns)
            third[column] = first.words[column].along(3 - first.words[column].axis - second.words[column].axis);
        for (const Phrase* other : scopes_[first.scope]) {
            if (other == &first || other == &second ||
                std::abs(other->words.data() - first.words.data()) > farthest_copy)
                continue;
            const Texts words = texts_of(*other);
            // A phrase of a few words is one word from almost any other.
            if (third.size() > 3 && differ_by_a_word(words, third) &&
                std::ranges::count(words, third[columns[0]]) > 0 && differ_in_a_value(words, third)) {
                found_.push_back(OddLine::at(file_, OddLine::Kind::OtherValue, other->text(),
                                             spelled_like(first, third), unlikely_slip));
                return;
            }
        }
    }

    /// As in `a.xy - b.xz`: one that the file has just once, and that is a letter away from one that it has often.
    void look_at_swizzles() {
        std::map<std::string_view, std::vector<const Word*>> uses;
        for (std::size_t at = 1; at < words_.size(); ++at)
            if (const std::string_view text = words_[at].text; words_[at - 1].text == "." && text.size() > 1 &&
                                                               text.find_first_not_of("xyzw") == std::string_view::npos)
                uses[text].push_back(&words_[at]);
        for (const auto& [rare, once] : uses) {
            // In a plane there is nothing along z to pair with x.
            const bool leaves_the_plane = dimensions_ == 2 && (rare == "xz" || rare == "xx" || rare == "yy");
            if (once.size() == 1 && leaves_the_plane)
                found_.push_back(OddLine::at(file_, OddLine::Kind::SameAxis, once[0]->text, "xy", likely_slip));
            for (const auto& [usual, often] : uses)
                if (once.size() == 1 && (often.size() > 1 || rare == "xx") && rare.size() == usual.size() &&
                    std::transform_reduce(rare.begin(), rare.end(), usual.begin(), 0, std::plus(),
                                          std::not_equal_to()) == 1)
                    found_.push_back(OddLine::at(file_, OddLine::Kind::SameAxis, once[0]->text, std::string(usual),
                                                 rare == "xx" ? likely_slip : plausible_slip));
        }
    }

    const SourceFile& file_;
    int dimensions_;
    std::span<const Word> words_;
    std::span<const Phrase> phrases_;
    std::map<std::size_t, Copies> scopes_;
    std::vector<OddLine> found_;
};

std::vector<OddLine> odd_lines_of(const SourceFile& file, int dimensions, const KernelUses& uses) {
    const std::vector<Word> plain = words_of(file.text), words = with_flat_subscripts(plain);
    std::vector<Phrase> phrases = phrases_of(words);
    std::erase_if(phrases, [](const Phrase& phrase) { return phrase.words.size() > longest_phrase; });
    std::vector<OddLine> all = OddLineFinder(file, dimensions, words, phrases).find();
    const auto add = [&](std::vector<OddLine> more) { std::ranges::move(more, std::back_inserter(all)); };
    add(broken_idioms(file, plain, uses));
    if (dimensions == 2)
        add(lone_third_axis(file, words));
    const bool has_third_axis = std::ranges::count(words, 2, &Word::axis) > 0;
    auto next = phrases.begin();
    for (const FunctionText& function : functions_in(file.text, words)) {
        if (function.statements.empty() || function.statements.back().words.empty())
            continue;
        const auto first = next;
        next = std::find_if(first, phrases.end(), [&](const Phrase& phrase) {
            return phrase.words.data() > &function.statements.back().words.back();
        });
        const int axes = axes_used_by(function, dimensions);
        const auto has_one_from = [&](double likelihood) {
            return std::ranges::any_of(all, [&](const OddLine& odd) {
                return odd.likelihood >= likelihood && odd.where.line >= function.statements[0].line &&
                       odd.where.line <= function.statements.back().last_line;
            });
        };
        // One slip upsets the counts in several ways, so the vaguer searches are for where the others find nothing.
        add(odd_lanes(file, function));
        add(lone_axes(file, function));
        if (!has_one_from(likely_slip))
            add(uneven_signs(file, {first, next}, axes));
        if (!has_one_from(likely_slip))
            add(uneven_axes(file, {first, next}, axes));
        if (has_one_from(likely_slip))
            continue;
        // A wrong letter leaves two statements without a copy, and a lost line only one.
        std::vector<OddLine> missing =
            missing_copies(file, function, has_third_axis ? std::max(axes, dimensions) : 2, uses);
        const auto is_likely = [](const OddLine& odd) { return odd.likelihood >= likely_slip && odd.reason.empty(); };
        if (!has_one_from(plausible_slip) || std::ranges::count_if(missing, is_likely) == 1)
            add(std::move(missing));
    }
    // Code that works in a plane within space has no names for the third axis.
    std::set<std::string_view> names;
    std::ranges::transform(plain, std::inserter(names, names.end()), &Word::text);
    std::erase_if(all, [&](const OddLine& odd) {
        return odd.kind == OddLine::Kind::SameAxis &&
               std::ranges::any_of(words_of(odd.expected), [&](const Word& word) {
                   return word.text.size() > 1 && word.text.find_first_not_of("xyzw") != std::string_view::npos &&
                          !names.contains(word.text);
               });
    });
    return all;
}

} // namespace

int line_in(const SourceFile& file, const char* place) {
    return static_cast<int>(std::count(file.text.data(), place, '\n')) + 1;
}

OddLine OddLine::at(const SourceFile& file, Kind kind, std::string_view found, std::string expected,
                    double likelihood) {
    return {kind,
            {file.name, line_in(file, found.data())},
            std::string(found),
            std::move(expected),
            static_cast<std::size_t>(found.data() - file.text.data()),
            likelihood};
}

OddLine OddLine::of_word(const SourceFile& file, Kind kind, std::string_view found, std::string_view word,
                         std::string_view wanted, double likelihood) {
    OddLine odd = at(file, kind, found, std::string(found), likelihood);
    odd.expected.replace(static_cast<std::size_t>(word.data() - found.data()), word.size(), wanted);
    odd.where.line = line_in(file, word.data());
    return odd;
}

SourceFile OddLine::mended(SourceFile file) const {
    // A missing statement goes before the semicolon of its neighbour.
    const auto lost_lines = std::ranges::count(found, '\n') - std::ranges::count(expected, '\n');
    file.text.replace(offset, found.size(),
                      (found.empty() ? "; " : "") + expected +
                          std::string(static_cast<std::size_t>(std::max<std::ptrdiff_t>(0, lost_lines)), '\n'));
    return file;
}

std::vector<OddLine> odd_lines_in(const std::vector<SourceFile>& files, int dimensions, const KernelUses& uses) {
    std::vector<OddLine> all, lines;
    for (const SourceFile& file : files)
        for (OddLine& odd : odd_lines_of(without_dead_branches(file, uses), dimensions, uses))
            if (file.text.compare(odd.offset, odd.found.size(), odd.found) == 0)
                all.push_back(std::move(odd));
    std::ranges::stable_sort(all, {}, [](const OddLine& odd) { return std::pair(-odd.likelihood, odd.kind); });
    // A statement and a term within it may show the same slip. But an idiom and the other axes are two witnesses.
    std::set<std::tuple<std::string, int, bool>> heard;
    for (OddLine& odd : all) {
        if (!heard.emplace(odd.where.file, odd.where.line, odd.kind == OddLine::Kind::Idiom).second)
            continue;
        if (const auto known = std::ranges::find(lines, odd.where, &OddLine::where); known != lines.end())
            known->likelihood = joint_likelihood(known->likelihood, odd.likelihood);
        else
            lines.push_back(std::move(odd));
    }
    std::ranges::stable_sort(lines, std::greater(), &OddLine::likelihood);
    return lines;
}

} // namespace nanscope
