#include "sim/diagnose/text/axis_counts.h"
#include "sim/diagnose/text/expressions.h"
#include "sim/diagnose/text/variables.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace nanscope {

namespace {

using Words = std::span<const Word>;

/// A statement that differs from its copies by a term stands within so many statements of one.
constexpr std::size_t farthest_counterpart = 4;

class CopyCounter {
public:
    CopyCounter(const SourceFile& file, const FunctionText& function, int axes, const KernelUses& uses)
        : file_(file), function_(function), statements_(function.statements), axes_(axes), uses_(uses) {
        for (std::size_t number = 0; number < statements_.size(); ++number)
            if (const int axis = axis_of(number); axis >= 0 && axis < axes)
                copies_[key_of(number)].at(static_cast<std::size_t>(axis)).push_back(number);
    }

    std::vector<OddLine> find() const {
        std::vector<OddLine> lines;
        for (std::size_t number = 0; number < statements_.size(); ++number) {
            const int lacking = axis_lacking(number);
            const bool lacks_an_axis = lacking >= 0 && is_whole(number) && !has_counterpart(number, lacking);
            if (is_lone_wrap(number) && !(lacks_an_axis && uses_.is_periodic))
                lines.push_back(other_face_of(number));
            else if (lacks_an_axis)
                lines.push_back(copy_for(number, lacking));
            else
                continue;
            number = statements_[number].end - 1;
        }
        return lines;
    }

private:
    /// That of its first word which has one, or -1.
    int axis_of(std::size_t number) const {
        const Words words = statements_[number].words;
        const auto word = std::ranges::find_if(words, [](const Word& each) { return each.axis >= 0; });
        return word == words.end() ? -1 : word->axis;
    }

    /// The same for all its copies. Where it mixes axes, their signs differ.
    std::string key_of(std::size_t number) const {
        const Words words = without_type(statements_[number].words);
        const int first = axis_of(number);
        const bool mixes =
            std::ranges::any_of(words, [&](const Word& word) { return word.axis >= 0 && word.axis != first; });
        std::string key;
        for (const Word& word : words)
            if (!mixes || (word.text != "+" && word.text != "-"))
                key += word.along(0) + (word.axis < 0 ? ' ' : "012"[(word.axis - first + axes_) % axes_]);
        return key;
    }

    const std::vector<std::size_t>& copies_along(std::size_t number, int axis) const {
        return copies_.at(key_of(number)).at(static_cast<std::size_t>(axis));
    }

    /// The one axis that has a copy fewer than the others, or -1.
    int axis_lacking(std::size_t number) const {
        const int own = axis_of(number);
        int lacking = -1;
        for (int axis = 0; axis < axes_ && own >= 0 && own < axes_; ++axis) {
            const std::size_t here = copies_along(number, own).size(), there = copies_along(number, axis).size();
            if (there > here || there + 1 < here || (there < here && lacking >= 0))
                return -1;
            lacking = there < here ? axis : lacking;
        }
        // Of two axes that have it, the one before the gap speaks for both.
        return lacking >= 0 && own == (lacking == 0 ? 1 : lacking - 1) ? lacking : -1;
    }

    /// Whether it changes something along its axis and could be left out: a declaration could not.
    bool is_whole(std::size_t number) const {
        const Statement& statement = statements_[number];
        if (statement.kind == Statement::Kind::Test)
            return statement.end == number + 2 && is_whole(number + 1) && axis_of(number + 1) == axis_of(number);
        const Subexpression change = expression_of(statement);
        if (statement.kind != Statement::Kind::Simple ||
            without_type(statement.words).size() < statement.words.size() ||
            !change.is({"=", "+=", "-=", "*=", "/="}) || change.parts[0].words.empty())
            return false;
        const Words target = change.parts[0].words;
        return target[0].axis >= 0 || target.back().axis >= 0 ||
               (target.size() > 3 && target[2].axis >= 0 &&
                (target.size() == 4 ? target[2].text.size() != 2 : target[3].text == "("));
    }

    /// As `v.y += (f.y - g) * dt` is, beside the line for x.
    bool has_counterpart(std::size_t number, int lacking) const {
        const auto target_of = [&](std::size_t each) {
            const Words words = statements_[each].words;
            std::string target;
            for (const Word& word : words.first(std::min(
                     words.size(), statements_[each].kind == Statement::Kind::Simple ? assignment_in(words) : 3)))
                target += word.along(0);
            return target;
        };
        const auto are_level = [&](std::size_t other) {
            const std::size_t own = statements_[number].parent, others = statements_[other].parent;
            return own == others || (own != Statement::none && others != Statement::none &&
                                     statements_[own].kind == Statement::Kind::Test &&
                                     statements_[own].parent == statements_[others].parent);
        };
        for (std::size_t other = number - std::min(number, farthest_counterpart);
             other < std::min(statements_.size(), number + farthest_counterpart + 1); ++other)
            if (axis_of(other) == lacking && target_of(other) == target_of(number) && are_level(other) &&
                copies_along(other, lacking).size() > copies_along(other, axis_of(number)).size())
                return true;
        return false;
    }

    /// That of its first word with an axis.
    std::string family_of_target(std::size_t number) const {
        const Words words = statements_[number].words;
        return family_of(
            words, static_cast<std::size_t>(std::ranges::find(words, axis_of(number), &Word::axis) - words.begin()));
    }

    /// Whether the function gives the target of this statement any value along an axis, or as a whole.
    bool is_set_along(std::size_t number, int axis) const {
        const Subexpression own = expression_of(statements_[number]);
        // A step may well change one lane of the state alone.
        const bool is_of_the_state =
            own.is({"="}) && (uses_.places.contains(own.parts[0].name) || uses_.velocities.contains(own.parts[0].name));
        if (!own.is({"="}) || (is_of_the_state && !uses_.starters.contains(function_.name) && axes_ == 3))
            return true;
        return std::ranges::any_of(statements_, [&](const Statement& each) {
            const Subexpression other = expression_of(each);
            if (!other.is({"="}) || other.parts[0].words.empty())
                return false;
            const Subexpression& target = other.parts[0];
            const auto as_for_x = [](const Word& word) { return word.along(0); };
            return as_for_x(target.words[0]) == as_for_x(own.parts[0].words[0]) &&
                   (target.axis() < 0 || target.axis() == axis) &&
                   (target.words.size() < own.parts[0].words.size() ||
                    as_for_x(target.words.back()) == as_for_x(own.parts[0].words.back()));
        });
    }

    Words words_within(std::size_t number) const {
        return {statements_[number].words.data(), &statements_[statements_[number].end - 1].words.back() + 1};
    }

    /// Gravity and floors are meant for one axis, and wraps for some. But they are not found in a loop over partners,
    /// and an advance by another vector is for all.
    double likelihood_of(std::size_t number, int lacking) const {
        const Words words = words_within(number);
        const auto mentions = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::any_of(words,
                                       [&](const Word& word) { return std::ranges::count(names, word.text) > 0; });
        };
        const bool wraps = mentions({"round", "rint", "floor", "fmod", "roundf", "rintf", "floorf"}) || is_wrap(number);
        if (wraps)
            return uses_.is_periodic ? likely_slip : unlikely_slip;
        const Statement& statement = statements_[number];
        std::set<std::string> names;
        for (std::size_t at = 0; at < words.size(); ++at)
            if (words[at].axis >= 0)
                names.insert(family_of(words, at));
        const bool is_in_a_loop = function_.loop_around(number) != Statement::none;
        const bool is_a_floor = statement.kind == Statement::Kind::Test ||
                                (statement.parent != Statement::none && axis_of(statement.parent) >= 0);
        // A wall that the other axis has too is no floor. Nor is a vector set in only some of its lanes.
        const bool is_in_a_copied_test = statement.parent != Statement::none &&
                                         axis_of(statement.parent) == axis_of(number) &&
                                         !copies_along(statement.parent, lacking).empty(),
                   leaves_a_lane_unset = !is_a_floor && mentions({"="}) && !is_set_along(number, lacking) &&
                                         (axes_ == 3 ? lacking < 2 : !family_of_target(number).ends_with("[0"));
        if (is_in_a_copied_test || leaves_a_lane_unset)
            return likely_slip;
        // A tank has two walls along x, and often no lid.
        if (lacking == 1 && !is_in_a_loop && (is_a_floor || mentions({"fmax", "fmin", "max", "min"})))
            return plausible_slip;
        // Work in a plane may be meant, though the scene has three axes.
        if (lacking == 2 && axes_used_by(function_, 3) == 2 &&
            std::ranges::none_of(uses_.time_steps, [&](const std::string& name) { return statement.mentions(name); }))
            return possible_slip;
        if (names.size() > 1 && ((is_in_a_loop && mentions({"+=", "-="})) ||
                                 (!is_a_floor && (!mentions({"-", "+"}) || mentions({"="})) && mentions({"+=", "="}))))
            return likely_slip;
        const bool is_upright = axes_ == 2 ? lacking == 0 : lacking > 0;
        return !is_upright && uses_.has_alike_faces && (names.size() > 1 || is_a_floor) ? likely_slip
               : (names.size() > 1 && uses_.has_alike_faces) || axes_ == 3              ? possible_slip
                                                                                        : unlikely_slip;
    }

    /// Where each axis has a block of statements, a neighbour's copy shows how far away that of the lacking one is.
    int line_for(std::size_t number, int lacking) const {
        const int own = axis_of(number);
        for (const std::size_t anchor : {number - 1, statements_[number].end, number - 2}) {
            if (anchor >= statements_.size() || axis_of(anchor) != own || copies_along(anchor, lacking).empty())
                continue;
            const std::vector<std::size_t>&here = copies_along(anchor, own), &there = copies_along(anchor, lacking);
            if (here.size() != there.size())
                continue;
            const std::size_t twin = there[static_cast<std::size_t>(std::ranges::find(here, anchor) - here.begin())];
            if (anchor < number && (lacking < own || twin > number))
                return statements_[twin].line + statements_[number].line - statements_[anchor].line;
            const bool is_of_a_kind = statements_[anchor].kind == Statement::Kind::Test &&
                                      family_of_target(anchor) == family_of_target(number);
            if (anchor > number &&
                (lacking > own
                     ? is_of_a_kind || twin > statements_[anchor].end + static_cast<std::size_t>(lacking - own - 1)
                     : twin < number))
                return statements_[twin].line;
        }
        return lacking < own ? statements_[number].line : statements_[number].last_line;
    }

    OddLine addition_after(std::size_t number, std::string text, double likelihood) const {
        const std::string_view whole = Phrase{words_within(number)}.text();
        std::erase_if(text, [](char letter) { return letter == '{' || letter == '\n'; });
        OddLine odd = OddLine::at(file_, OddLine::Kind::MissingLine, whole.substr(whole.size()), text, likelihood);
        odd.sibling_line = statements_[number].line;
        return odd;
    }

    /// Each word as `spell` gives it, spaced as the statement is.
    std::string respelled(std::size_t number, const std::function<std::string(const Word&)>& spell) const {
        std::string text;
        const char* end = nullptr;
        for (const Word& word : words_within(number)) {
            text += (end && end != word.text.data() ? " " : "") + spell(word);
            end = word.text.data() + word.text.size();
        }
        return text;
    }

    OddLine copy_for(std::size_t number, int lacking) const {
        const int turn = lacking - axis_of(number) + axes_;
        OddLine odd = addition_after(
            number, respelled(number, [&](const Word& word) { return word.along((word.axis + turn) % axes_); }),
            likelihood_of(number, lacking));
        odd.where.line = line_for(number, lacking);
        return odd;
    }

    /// As `if (x > half) x -= period;` is.
    bool is_wrap(std::size_t number) const {
        if (statements_[number].kind != Statement::Kind::Test || statements_[number].end != number + 2)
            return false;
        const Subexpression test = expression_of(statements_[number]), change = expression_of(statements_[number + 1]);
        return test.is({"<", ">", "<=", ">="}) && change.is({"+=", "-="}) && change.parts[0] == test.parts[0] &&
               change.parts[1].kind == Subexpression::Kind::Access &&
               std::ranges::count(test.parts[1].words, change.parts[1].name, &Word::text) > 0 &&
               test.parts[1] != change.parts[1];
    }

    /// A limit that is a part of the period lies around a centre, and so has another on the other side.
    bool is_lone_wrap(std::size_t number) const {
        if (!is_wrap(number))
            return false;
        const Subexpression own = expression_of(statements_[number + 1]);
        return std::ranges::count_if(statements_, [&](const Statement& each) {
                   const Subexpression other = expression_of(each);
                   return other.is({"+=", "-="}) && other.parts == own.parts;
               }) == 1;
    }

    OddLine other_face_of(std::size_t number) const {
        const Subexpression test = expression_of(statements_[number]), change = expression_of(statements_[number + 1]);
        const bool is_upper = test.name[0] == '>';
        const std::string value(test.parts[0].text());
        OddLine odd =
            addition_after(number,
                           "if (" + value + (is_upper ? " < -(" : " > -(") + std::string(test.parts[1].text()) + ")) " +
                               value + (is_upper ? " += " : " -= ") + std::string(change.parts[1].text()),
                           likely_slip);
        // The upper face is mostly written first.
        if (const Statement& wrap = statements_[number]; wrap.last_line > wrap.line)
            odd.where.line = is_upper ? wrap.last_line + 1 : wrap.line;
        odd.reason = "Only one of two periodic faces is wrapped.";
        return odd;
    }

    const SourceFile& file_;
    const FunctionText& function_;
    const std::vector<Statement>& statements_;
    int axes_;
    const KernelUses& uses_;
    std::map<std::string, std::array<std::vector<std::size_t>, 3>> copies_;
};

} // namespace

std::vector<OddLine> missing_copies(const SourceFile& file, const FunctionText& function, int axes,
                                    const KernelUses& uses) {
    return CopyCounter(file, function, axes, uses).find();
}

} // namespace nanscope
