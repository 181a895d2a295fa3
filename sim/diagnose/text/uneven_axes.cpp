#include "sim/diagnose/text/axis_counts.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace nanscope {

namespace {

/// A letter that is set right takes one from a count that is too high and adds one to a count that is too low, which
/// gains 2 for each pattern around it. Gravity and floors let a change even out a bare name, but little more.
constexpr int gain_of_a_pattern = 2, least_gain = 2 * gain_of_a_pattern, telling_gain = 3 * gain_of_a_pattern;

/// More changes than this that gain alike are not put in order.
constexpr std::size_t most_ties = 8;

using Counts = std::array<int, 3>;

/// Something that is said about axes: a name, a name beside the target of its statement, or a whole phrase.
struct Pattern {
    std::string shape; ///< with every axis as x
    std::vector<const Word*> words;
    bool is_a_name = false;
};

class AxisTally {
public:
    AxisTally(std::span<const Phrase> phrases, int axes) : axes_(axes) {
        for (const Phrase& phrase : phrases)
            add_patterns_of(phrase);
        for (const Pattern& pattern : patterns_) {
            ++counts_[key_of(pattern)].at(static_cast<std::size_t>(pattern.words[0]->axis));
            for (const Word* word : pattern.words)
                around_[word].push_back(&pattern);
        }
    }

    /// How much more even all counts are with this word along another axis. Nothing is gained unless its name is.
    int gain_of(const Word& word, int axis) const {
        const Word changed{word.text, axis};
        std::map<std::string, Counts> changes;
        int gain = 0;
        for (const Pattern* pattern : around_.at(&word)) {
            Pattern after = *pattern;
            std::ranges::replace(after.words, &word, &changed);
            --changes[key_of(*pattern)].at(static_cast<std::size_t>(pattern->words[0]->axis));
            ++changes[key_of(after)].at(static_cast<std::size_t>(after.words[0]->axis));
            if (pattern->is_a_name && gain_by(key_of(after), changes[key_of(after)]) < gain_of_a_pattern)
                return 0;
        }
        for (const auto& [key, change] : changes)
            gain += gain_by(key, change);
        // Most statements keep to one axis.
        const std::span<const Word> home = homes_.at(&word)->words;
        const bool spoils_a_pure_one =
            std::ranges::count(home, word.axis, &Word::axis) > 1 &&
            std::ranges::all_of(home, [&](const Word& each) { return each.axis < 0 || each.axis == word.axis; });
        return gain + (is_idle(word, axis) ? least_gain : 0) - (spoils_a_pure_one ? gain_of_a_pattern : 0);
    }

    /// As `box.x` is, where the box is a cube, or the one lane that is taken of a pair of results.
    bool is_no_direction(const Word& word) const {
        const Counts& counts = counts_.at(key_of(*around_.at(&word)[0]));
        const bool is_alone =
            std::ranges::count_if(homes_.at(&word)->words, [](const Word& each) { return each.axis >= 0; }) == 1;
        return counts[1] + counts[2] == 0 || (is_alone && word.text.size() == 1 && counts[0] + counts[2] == 0);
    }

    /// Each word with an axis, in the statement or the head that it stands in.
    const std::map<const Word*, const Phrase*>& homes() const { return homes_; }

private:
    /// Whether the variable for that axis is at most set, while the one of this word is read more than once.
    bool is_idle(const Word& word, int axis) const {
        const auto reads_of = [&](const std::string& name) {
            return std::ranges::count_if(homes_, [&](const auto& home) {
                return home.first->text == name &&
                       (home.first == &home.second->words.back() || home.first[1].text != "=");
            });
        };
        return word.text.size() > 1 && !word.is_a_subscript && reads_of(word.along(axis)) == 0 &&
               reads_of(std::string(word.text)) > 1;
    }

    void add_patterns_of(const Phrase& phrase) {
        Pattern whole;
        for (const Word& word : phrase.words) {
            whole.shape += word.along(0) + ' ';
            if (word.axis >= 0)
                whole.words.push_back(&word);
        }
        const auto family = [&](const Word* word) {
            return family_of(phrase.words, static_cast<std::size_t>(word - phrase.words.data()));
        };
        // Phrases come before those within them.
        if (!homes_.contains(whole.words[0]))
            for (const Word* word : whole.words) {
                homes_[word] = &phrase;
                patterns_.push_back({family(word), {word}, true});
                if (word != whole.words[0])
                    patterns_.push_back({family(whole.words[0]) + '~' + family(word), {whole.words[0], word}});
            }
        std::string bare = whole.shape;
        std::erase(bare, ' ');
        if (const std::string name = family(whole.words[0]); bare != name && bare != name + ']')
            patterns_.push_back(std::move(whole));
    }

    /// The same for all copies of a pattern.
    std::string key_of(const Pattern& pattern) const {
        std::string key = pattern.shape;
        const int first = pattern.words[0]->axis;
        for (const Word* word : pattern.words)
            key += word->axis == first                    ? '0'
                   : std::max(word->axis, first) >= axes_ ? 'z'
                                                          : "012"[(word->axis - first + axes_) % axes_];
        return key;
    }

    int unevenness_of(const Counts& counts) const {
        return axes_ == 3 ? std::ranges::max(counts) - std::ranges::min(counts)
                          : std::abs(counts[0] - counts[1]) + counts[2];
    }

    int gain_by(const std::string& key, const Counts& change) const {
        const auto known = counts_.find(key);
        const Counts before = known == counts_.end() ? Counts{} : known->second;
        return unevenness_of(before) -
               unevenness_of({before[0] + change[0], before[1] + change[1], before[2] + change[2]});
    }

    int axes_;
    std::vector<Pattern> patterns_;
    std::map<std::string, Counts> counts_;
    std::map<const Word*, std::vector<const Pattern*>> around_;
    std::map<const Word*, const Phrase*> homes_;
};

/// Whether a change would give two arguments in a row the same name, as in `hypot(dy, dy)`.
bool makes_twins(const Word& word, const Phrase& home, int axis) {
    const std::ptrdiff_t at = &word - home.words.data();
    const auto is_twin = [&](std::ptrdiff_t way) {
        return at + 2 * way >= 0 && at + 2 * way < std::ssize(home.words) && (&word)[way].text == "," &&
               (&word)[2 * way].text == word.along(axis);
    };
    return is_twin(-1) || is_twin(1);
}

/// How many different names with an axis its statement has after a change. Most statements keep to a few.
std::size_t names_after(const Word& word, const Phrase& home, int axis) {
    std::set<std::pair<std::string, int>> names;
    for (std::size_t at = 0; at < home.words.size(); ++at)
        if (home.words[at].axis >= 0)
            names.emplace(family_of(home.words, at), &home.words[at] == &word ? axis : home.words[at].axis);
    return names.size();
}

/// Copies are written in the order x, y, z. So of two alike, the first lacks an earlier axis, and the second a later.
bool keeps_the_order(const AxisTally& tally, const Word& word, int axis) {
    const bool has_a_twin_before = std::ranges::any_of(tally.homes(), [&](const auto& home) {
        return home.first < &word && home.first->text == word.text &&
               tally.gain_of(*home.first, axis) >= tally.gain_of(word, axis);
    });
    return has_a_twin_before == (axis > word.axis);
}

} // namespace

int axes_used_by(const FunctionText& function, int dimensions) {
    Counts counts{};
    for (const Statement& statement : function.statements)
        for (const Word& word : statement.words)
            if (word.axis >= 0)
                ++counts.at(static_cast<std::size_t>(word.axis));
    const int least_in_z = dimensions == 3 ? 1 : std::max(2, (std::min(counts[0], counts[1]) + 1) / 2);
    return counts[2] >= least_in_z ? 3 : 2;
}

std::vector<OddLine> uneven_axes(const SourceFile& file, std::span<const Phrase> phrases, int axes) {
    const AxisTally tally(phrases, axes);
    std::vector<std::pair<const Word*, int>> best;
    int most = least_gain;
    for (const auto& [word, home] : tally.homes())
        for (int axis = 0; axis < axes; ++axis)
            if (const int gain = axis == word->axis || makes_twins(*word, *home, axis) ? 0 : tally.gain_of(*word, axis);
                gain >= most) {
                best.resize(gain > most ? 0 : best.size());
                best.emplace_back(word, axis);
                most = gain;
            }
    best.resize(std::min(best.size(), most_ties));
    std::ranges::stable_sort(best, {}, [&](const std::pair<const Word*, int>& change) {
        const auto& [word, axis] = change;
        const Phrase& home = *tally.homes().at(word);
        return std::pair(names_after(*word, home, axis) > names_after(*word, home, word->axis)   ? 1
                         : names_after(*word, home, axis) < names_after(*word, home, word->axis) ? -1
                                                                                                 : 0,
                         !keeps_the_order(tally, *word, axis));
    });
    std::vector<OddLine> lines;
    for (const auto& [word, axis] : std::span(best).first(std::min<std::size_t>(2, best.size()))) {
        const double likelihood = !lines.empty()                                          ? possible_slip
                                  : most >= telling_gain && !tally.is_no_direction(*word) ? likely_slip
                                                                                          : plausible_slip;
        lines.push_back(with_axis(file, tally.homes().at(word)->text(), *word, axis, likelihood));
    }
    return lines;
}

} // namespace nanscope
