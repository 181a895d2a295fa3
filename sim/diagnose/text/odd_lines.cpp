// Phrases that read alike but for their axes are *copies* of one another. Set one below the other, each column of axes
// should have all three, as in x y z or a cross product's y z x, or the same throughout.

#include "sim/diagnose/text/odd_lines.h"

#include "sim/base/value.h"
#include "sim/diagnose/text/phrases.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <set>

namespace nanscope {

namespace {

using Copies = std::vector<const Phrase*>;

/// The third copy is looked for within so many lines of the two others.
constexpr int farthest_copy = 40;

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
        texts.emplace_back(word.text);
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
    OddLineFinder(const SourceFile& file, int dimensions)
        : file_(file), dimensions_(dimensions), words_(words_of(file.text)), phrases_(phrases_of(words_)) {
        for (std::size_t at = 0; at < file.text.size(); ++at)
            if (file.text[at] == '\n')
                line_ends_.push_back(at);
    }

    std::vector<OddLine> find() {
        std::map<std::pair<std::size_t, std::string>, Copies> groups;
        for (const Phrase& phrase : phrases_) {
            groups[{phrase.scope, without_axes(phrase)}].push_back(&phrase);
            scopes_[phrase.scope].push_back(&phrase);
        }
        for (const auto& [key, copies] : groups) {
            if (copies.size() == 2)
                look_at_pair(copies);
            for (auto first = copies.begin(); copies.size() % 3 == 0 && first != copies.end(); first += 3)
                look_at_triple({first, first + 3}, copies.size() == 3);
        }
        look_at_swizzles();
        return std::move(found_);
    }

private:
    std::size_t offset_of(const Phrase& phrase) const {
        return static_cast<std::size_t>(phrase.text().data() - file_.text.data());
    }

    int line_at(const char* place) const {
        const auto offset = static_cast<std::size_t>(place - file_.text.data());
        return static_cast<int>(std::ranges::lower_bound(line_ends_, offset) - line_ends_.begin()) + 1;
    }

    int line_of(const Phrase& phrase) const { return line_at(phrase.text().data()); }

    void add_axis(OddLine::Kind kind, const Phrase& odd, std::size_t column, int axis, const Phrase& sibling) {
        Texts words = texts_of(odd);
        words[column] = odd.words[column].along(axis);
        found_.push_back({kind,
                          {file_.name, line_at(odd.words[column].text.data())},
                          std::string(odd.text()),
                          spelled_like(odd, words),
                          line_of(sibling),
                          offset_of(odd)});
    }

    void look_at_triple(const Copies& copies, bool is_alone) {
        const std::vector<std::size_t> odd = columns_with(2, copies), whole = columns_with(3, copies);
        if (odd.empty() && !whole.empty())
            look_at_signs(copies);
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
                                odd[0], pattern.at(rows[0]), *copies[rows[0] == 0 ? 1 : 0]);
        }
    }

    /// As in `dx * dx + dy * dy - dz * dz`.
    void look_at_signs(const Copies& copies) {
        const auto sign_before = [&](std::size_t row) {
            const Word* sign = copies[row]->words.data() - 1;
            return sign == &copies[row - 1]->words.back() + 1 ? sign->text : "";
        };
        for (const std::size_t row : {1U, 2U})
            if (sign_before(row) == "-" && sign_before(3 - row) == "+") {
                const std::string found(sign_before(row).begin(), copies[row]->text().end());
                found_.push_back({OddLine::Kind::OtherSign,
                                  {file_.name, line_of(*copies[row])},
                                  found,
                                  "+ " + spelled_like(*copies[row], texts_of(*copies[row])),
                                  line_of(*copies[0]),
                                  static_cast<std::size_t>(sign_before(row).data() - file_.text.data())});
            }
    }

    void look_at_pair(const Copies& copies) {
        const std::vector<std::size_t> same = columns_with(1, copies), differing = columns_with(2, copies);
        if (dimensions_ == 3) {
            if (!differing.empty())
                look_for_third(copies, differing);
        } else if (same.size() == 1) {
            const int axis = copies[0]->words[same[0]].axis;
            const std::size_t row = (differing.empty() ? 0 : copies[0]->words[differing[0]].axis) == axis ? 1 : 0;
            if (axis < 2)
                add_axis(OddLine::Kind::SameAxis, *copies[row], same[0], 1 - axis, *copies[1 - row]);
        }
    }

    void look_for_third(const Copies& copies, const std::vector<std::size_t>& columns) {
        const Phrase &first = *copies[0], &second = *copies[1];
        Texts third = texts_of(first);
        for (const std::size_t column : columns)
            third[column] = first.words[column].along(3 - first.words[column].axis - second.words[column].axis);
        bool has_counterpart = false;
        for (const Phrase* other : scopes_[first.scope]) {
            if (other == &first || other == &second || std::abs(line_of(*other) - line_of(first)) > farthest_copy)
                continue;
            const Texts words = texts_of(*other);
            // A phrase of a few words is one word from almost any other.
            if (third.size() > 3 && differ_by_a_word(words, third) && is_along(*other, third[columns[0]])) {
                found_.push_back(
                    {differ_in_a_value(words, third) ? OddLine::Kind::OtherValue : OddLine::Kind::OtherSign,
                     {file_.name, line_of(*other)},
                     std::string(other->text()),
                     spelled_like(first, third),
                     line_of(first),
                     offset_of(*other)});
                return;
            }
            // As `v.y += (f.y - g) * dt` is, between the lines for x and z.
            has_counterpart |=
                line_of(*other) >= line_of(first) - 1 && line_of(*other) <= line_of(second) + 1 &&
                std::ranges::mismatch(words, third).in2 - third.begin() > static_cast<std::ptrdiff_t>(columns[0]);
        }
        if (has_counterpart || !first.is_statement || !second.is_statement)
            return;
        const int missing = 3 - first.words[columns[0]].axis - second.words[columns[0]].axis;
        const Phrase& neighbour = missing == 2 ? second : first;
        found_.push_back({OddLine::Kind::MissingLine,
                          {file_.name, line_of(neighbour)},
                          "",
                          spelled_like(first, third),
                          line_of(missing == 2 ? first : second),
                          offset_of(neighbour) + neighbour.text().size()});
    }

    /// As in `a.xy - b.xz`: one that the file has just once, and that is a letter away from one that it has often.
    void look_at_swizzles() {
        std::map<std::string_view, std::vector<const Word*>> uses;
        for (std::size_t at = 1; at < words_.size(); ++at)
            if (const std::string_view text = words_[at].text; words_[at - 1].text == "." && text.size() > 1 &&
                                                               text.find_first_not_of("xyzw") == std::string_view::npos)
                uses[text].push_back(&words_[at]);
        for (const auto& [rare, once] : uses)
            for (const auto& [usual, often] : uses)
                if (once.size() == 1 && often.size() >= 3 && rare.size() == usual.size() &&
                    std::transform_reduce(rare.begin(), rare.end(), usual.begin(), 0, std::plus(),
                                          std::not_equal_to()) == 1)
                    found_.push_back({OddLine::Kind::SameAxis,
                                      {file_.name, line_at(once[0]->text.data())},
                                      std::string(rare),
                                      std::string(usual),
                                      line_at(often[0]->text.data()),
                                      static_cast<std::size_t>(once[0]->text.data() - file_.text.data())});
    }

    static bool is_along(const Phrase& phrase, std::string_view word) {
        return std::ranges::count(phrase.words, word, &Word::text) > 0;
    }

    const SourceFile& file_;
    int dimensions_;
    std::vector<Word> words_;
    std::vector<Phrase> phrases_;
    std::vector<std::size_t> line_ends_;
    std::map<std::size_t, Copies> scopes_;
    std::vector<OddLine> found_;
};

} // namespace

SourceFile OddLine::mended(SourceFile file) const {
    // A missing statement goes before the semicolon of its neighbour.
    file.text.replace(offset, found.size(),
                      (found.empty() ? "; " : "") + expected +
                          std::string(static_cast<std::size_t>(std::ranges::count(found, '\n')), '\n'));
    return file;
}

std::vector<OddLine> odd_lines_in(const std::vector<SourceFile>& files, int dimensions) {
    std::vector<OddLine> all;
    for (const SourceFile& file : files)
        std::ranges::move(OddLineFinder(file, dimensions).find(), std::back_inserter(all));
    std::ranges::stable_sort(all, {}, [](const OddLine& odd) { return std::pair(odd.kind, odd.where.line); });
    // A statement and a term within it may show the same slip.
    std::set<std::pair<std::string, int>> known;
    std::erase_if(all, [&](const OddLine& odd) { return !known.emplace(odd.where.file, odd.where.line).second; });
    return all;
}

} // namespace nanscope
