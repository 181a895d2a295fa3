#include "sim/diagnose/text/idioms.h"

#include <algorithm>
#include <cmath>
#include <regex>

namespace nanscope {

namespace {

/// A literal below this only softens a distance, and is no length of the model.
constexpr double largest_softening = 0.05;

bool is_spelled_as(const Subexpression& expression, const std::regex& pattern) {
    const std::string_view text = expression.text().substr(0, 200);
    return std::regex_search(text.begin(), text.end(), pattern);
}

bool is_softening(const Subexpression& term) {
    static const std::regex softening("eps|soft|tiny|small|^eta", std::regex::icase);
    const double size = factors_of(term)[0]->value().value_or(1);
    return is_spelled_as(term, softening) || (size > 0 && size < largest_softening);
}

bool is_a_divisor(const ExpressionPath& path) {
    for (std::size_t level = 1; level < path.size(); ++level)
        if ((path[level - 1]->is({"/", "/="}) && path[level] == &path[level - 1]->parts[1]) ||
            path[level - 1]->calls({"rsqrt"}) ||
            (path[level - 1]->calls({"pow", "pown", "powr"}) && path[level - 1]->parts.back().is_negation()))
            return true;
    return false;
}

/// The one that the last of a path stands in, or else a leaf.
const Subexpression& parent_in(const ExpressionPath& path) {
    static const Subexpression nothing;
    return path.size() > 1 ? *path[path.size() - 2] : nothing;
}

/// The axes of the words of a product, in their order.
std::vector<int> axes_of(const Subexpression& product) {
    std::vector<int> axes;
    for (const Word& word : product.is({"*"}) ? product.words : std::span<const Word>())
        if (word.axis >= 0)
            axes.push_back(word.axis);
    return axes;
}

/// Whether two terms are those of a cross product, or else of a dot product, whatever the sign between them.
bool are_terms_of_a_product(const Subexpression& sum, bool is_crossed) {
    const Subexpression& left = sum.parts[0].is({"+", "-"}) && !is_crossed ? sum.parts[0].parts[1] : sum.parts[0];
    const std::vector<int> first = axes_of(left), second = axes_of(sum.parts[1]);
    const auto as_for_x = [](const Word& word) { return word.along(0); };
    const auto is_pure = [](const std::vector<int>& axes) {
        return std::ranges::count(axes, axes[0]) == std::ssize(axes);
    };
    if (first.size() < 2 || first.size() != second.size() || first[0] == second[0] ||
        !std::ranges::equal(left.words, sum.parts[1].words, {}, as_for_x, as_for_x))
        return false;
    return is_crossed ? first[0] == second.back() && first.back() == second[0] : is_pure(first) && is_pure(second);
}

bool is_half_of_a_name(const Subexpression& product) {
    const std::vector<const Subexpression*> factors = factors_of(product);
    return product.is({"/"}) ? product.parts[1].value() == 2 && !product.parts[0].value()
                             : factors.size() > 1 && factors[0]->value() == 0.5;
}

class SignReader {
public:
    SignReader(const QuantityFlow& quantities, const ParsedFunction& function, std::vector<IdiomSlip>& slips)
        : quantities_(quantities), function_(function), statements_(function.outline.statements), slips_(slips) {}

    void read(bool is_a_starter) {
        for (number_ = 0; number_ < statements_.size(); ++number_) {
            look_at_wrap();
            for_each_part(function_.expressions[number_], [&](const ExpressionPath& path) {
                look_at_decay(*path.back());
                look_at_twins(*path.back());
                look_at_guard(*path.back());
                look_at_factor(path);
                if (!path.back()->is({"+", "-", "+=", "-="}))
                    return;
                look_at_pair(path);
                look_at_image(*path.back());
                look_at_reduction(*path.back());
                look_at_distance(path);
                look_at_squares(path);
                look_at_products(path);
                look_at_balance(path);
                look_at_sizes(path);
                // Leapfrog and Verlet start with a step backwards.
                if (is_a_starter)
                    look_at_layout(path);
                else
                    look_at_advance(path);
            });
        }
    }

private:
    QuantityKind quantity_of(const Subexpression& expression) const { return quantities_.of(expression, function_); }

    bool is_one_of(const Subexpression& expression, std::initializer_list<QuantityKind> wanted) const {
        return std::ranges::count(wanted, quantity_of(expression)) > 0;
    }

    void add_other_sign(const Subexpression& sum, double likelihood, CauseClass effect, const char* reason) {
        // Whoever writes both the sum and the difference of two things means both.
        if (sum.is({"+"}) &&
            has_part([&](const Subexpression& other) { return other.is({"-"}) && other.parts == sum.parts; }))
            likelihood = possible_slip;
        slips_.push_back(
            {sum.text(), sum.name.substr(0, 1), sum.name[0] == '+' ? "-" : "+", likelihood, effect, reason});
    }

    /// Whether `matches` holds for any part of the function.
    bool has_part(const std::function<bool(const Subexpression&)>& matches) const {
        bool found = false;
        for (const Subexpression& whole : function_.expressions)
            for_each_part(whole, [&](const ExpressionPath& path) { found = found || matches(*path.back()); });
        return found;
    }

    /// The tests around this statement, and those that may leave before it.
    std::vector<const Subexpression*> comparisons_on_the_way() const {
        std::vector<const Subexpression*> comparisons;
        for (std::size_t test = 0; test <= number_; ++test) {
            const bool leaves =
                statements_[test].end == test + 2 && number_ < function_.outline.end_of_scope(test) &&
                (statements_[test + 1].mentions("continue") || statements_[test + 1].mentions("return"));
            if (test == number_ ||
                (statements_[test].kind == Statement::Kind::Test && (leaves || number_ < statements_[test].end)))
                for_each_part(function_.expressions[test], [&](const ExpressionPath& path) {
                    if (path.back()->is({"<", ">", "<=", ">="}))
                        comparisons.push_back(path.back());
                });
        }
        return comparisons;
    }

    /// Whether it is done only where some place, speed or distance calls for it, as at a wall.
    bool is_conditional() const {
        for (std::size_t around = statements_[number_].parent; around != Statement::none;
             around = statements_[around].parent) {
            const Subexpression& test = function_.expressions[around];
            const bool is_of_an_index =
                test.is({"<"}) && std::ranges::all_of(test.parts, [&](const Subexpression& side) {
                    return side.words.size() == 1 && !side.value() && quantity_of(side) == QuantityKind::Unknown;
                });
            if (statements_[around].kind == Statement::Kind::Test && !is_of_an_index)
                return true;
        }
        return false;
    }

    /// A midpoint is halved, and a sum of three is a centre or a step of Verlet.
    void look_at_pair(const ExpressionPath& path) {
        const Subexpression &sum = *path.back(), &parent = parent_in(path);
        const QuantityKind quantity = quantity_of(sum.parts[0]);
        if (!sum.is({"+"}) || (quantity != QuantityKind::Place && quantity != QuantityKind::Velocity) ||
            quantity_of(sum.parts[1]) != quantity || sum.parts[0] == sum.parts[1] || parent.is({"+"}))
            return;
        for (std::size_t level = path.size() - 1; level-- > 0 && path[level]->is({"*", "/"});)
            for (const Subexpression* factor : factors_of(*path[level]))
                if (factor->value() == 0.5 || path[level]->parts[1].value() == 2)
                    return;
        add_other_sign(sum, likely_slip, CauseClass::Symmetry,
                       quantity == QuantityKind::Place ? "A sum of two positions depends on where the origin is."
                                                       : "A sum of two velocities depends on who watches.");
    }

    void look_at_image(const Subexpression& sum) {
        for (const Subexpression* factor : factors_of(sum.parts[1])) {
            if (!sum.is({"+", "+="}) || !factor->calls({"round", "rint", "nearbyint", "floor"}))
                continue;
            const Subexpression& periods = factor->parts[0].is({"+"}) ? factor->parts[0].parts[0] : factor->parts[0];
            if (periods.is({"/", "*"}) && periods.parts[0] == sum.parts[0])
                add_other_sign(sum, sure_slip, CauseClass::Symmetry,
                               "The nearest image is found by taking whole periods away.");
        }
    }

    /// As in `part[id] += part[id + stride]`.
    void look_at_reduction(const Subexpression& sum) {
        const Subexpression &total = sum.parts[0], &share = sum.parts[1];
        if (sum.is({"-="}) && total.name == share.name && total.parts.size() == 1 && share.parts.size() == 1 &&
            share.parts[0].is({"+"}) && share.parts[0].parts[0] == total.parts[0] && !share.parts[0].parts[1].value())
            add_other_sign(sum, likely_slip, CauseClass::EnergySource, "A reduction adds its parts.");
    }

    /// As in `if (x > half) x -= period;`.
    void look_at_wrap() {
        const Subexpression& test = function_.expressions[number_];
        if (statements_[number_].kind != Statement::Kind::Test || statements_[number_].end == number_ + 1 ||
            !test.is({"<", ">", "<=", ">="}) || test.parts[1].value())
            return;
        const Subexpression& change = function_.expressions[number_ + 1];
        if (!change.is({"+=", "-="}) || change.parts[0] != test.parts[0] || change.parts[1].value() ||
            change.parts[1].kind != Subexpression::Kind::Access)
            return;
        const bool is_upper = test.name[0] == '>';
        if (is_upper == change.is({"+="}))
            add_other_sign(change, sure_slip, CauseClass::Symmetry, "It moves further past the limit that is tested.");
        else if (!is_upper && has_part([&](const Subexpression& other) {
                     return other.is({">", ">="}) && other.parts == test.parts;
                 }))
            slips_.push_back({test.text(), test.parts[1].text().substr(0, 0), "-", likely_slip, CauseClass::Symmetry,
                              "The lower face is tested at the place of the upper one."});
    }

    /// A stretch, an overlap and a fading weight all compare a distance with a length, by their difference.
    void look_at_distance(const ExpressionPath& path) {
        using enum QuantityKind;
        const Subexpression &sum = *path.back(), &parent = parent_in(path);
        if (!sum.is({"+"}) || is_a_divisor(path) || std::ranges::any_of(sum.parts, is_softening))
            return;
        for (const Subexpression* test : comparisons_on_the_way()) {
            const auto is_its_ratio = [&](const Subexpression& term) {
                return term.is({"/"}) && term.parts == test->parts;
            };
            const bool adds_its_sides = std::ranges::is_permutation(sum.parts, test->parts) ||
                                        (sum.parts[0].value() == 1 && is_its_ratio(sum.parts[1]));
            if (adds_its_sides && is_one_of(test->parts[0], {Distance, ScaledDistance, Square, Place}))
                return add_other_sign(sum, sure_slip, CauseClass::EnergySource,
                                      "A test compares these two, and their sum does not vanish where it switches.");
        }
        // A radius may be added before the result is compared with a wall.
        if (parent.is({"+", "-", "<", ">", "<=", ">="}) && &sum == parent.parts.data())
            return;
        const bool is_clamped = parent.calls({"fmax", "max"}) &&
                                std::ranges::count(parent.parts, std::optional(0.0), &Subexpression::value) > 0;
        const auto is_distance = [&](const Subexpression& term) {
            return quantity_of(term) == Distance || (is_clamped && quantity_of(term) == ScaledDistance);
        };
        const Subexpression& first = sum.parts[0].is({"+"}) ? sum.parts[0].parts[0] : sum.parts[0];
        if (is_distance(first) == is_distance(sum.parts[1]) || sum.parts[0].is({"-"}))
            return;
        // A smoothing kernel such as (1 - r)² (2 + r) has a difference too, and a bound takes the largest of such sums.
        const Subexpression& distance = is_distance(first) ? first : sum.parts[1];
        const bool may_be_meant =
            (parent.calls({"fmax", "max"}) && !is_clamped) || has_part([&](const Subexpression& other) {
                return other.is({"-"}) && other.parts[0].value() && other.parts[1] == distance;
            });
        add_other_sign(sum,
                       is_clamped     ? sure_slip
                       : may_be_meant ? possible_slip
                                      : likely_slip,
                       CauseClass::EnergySource,
                       "A distance is compared with a length by their difference, and their sum is never 0.");
    }

    void look_at_squares(const ExpressionPath& path) {
        const Subexpression &sum = *path.back(), &left = sum.parts[0], &right = sum.parts[1];
        if (!sum.is({"-", "-="}))
            return;
        const bool is_a_length = is_one_of(left, {QuantityKind::Square, QuantityKind::Distance}) && !left.is({"*"});
        const bool may_be_a_test = !sum.is({"-="}) && !is_a_divisor(path) && !parent_in(path).calls({"sqrt", "pow"}) &&
                                   quantity_of(left) == QuantityKind::Distance;
        if (is_a_length && is_softening(right) && !may_be_a_test)
            return add_other_sign(sum, likely_slip, CauseClass::DomainError,
                                  "A softening keeps a distance from 0 only if it is added.");
        const auto starts_it_at_zero = [&](const Subexpression& other) {
            return other.is({"="}) && other.parts[0] == left && other.parts[1].value() == 0;
        };
        if (sum.is({"-="}) && quantity_of(right) == QuantityKind::Square && has_part(starts_it_at_zero))
            add_other_sign(sum, likely_slip, CauseClass::DomainError, "This sum of squares is never positive.");
    }

    /// Complex numbers have both of these, and mean them.
    void look_at_products(const ExpressionPath& path) {
        const auto is_odd = [](const Subexpression& sum, bool is_crossed) {
            return sum.is({is_crossed ? "+" : "-"}) && are_terms_of_a_product(sum, is_crossed);
        };
        const Subexpression& sum = *path.back();
        for (const bool is_crossed : {false, true})
            if (is_odd(sum, is_crossed) && !(is_crossed && parent_in(path).is({"+", "-"})) &&
                !has_part([&](const Subexpression& other) { return is_odd(other, !is_crossed); }))
                add_other_sign(sum, is_crossed ? plausible_slip : likely_slip, CauseClass::Symmetry,
                               is_crossed ? "A cross product is a difference." : "A dot product is a sum.");
    }

    /// A force vanishes where some value is at rest: a density, an area, a bond's energy, or the well of a potential.
    void look_at_balance(const ExpressionPath& path) {
        static const std::regex reference(R"(^\w*(rest|target|equil|desired|goal|cruise|prefer)\w*$)",
                                          std::regex::icase);
        const Subexpression &sum = *path.back(), &parent = parent_in(path);
        if (!sum.is({"+"}) || is_a_divisor(path) ||
            !(parent.is({"*", "/", "="}) || parent.kind == Subexpression::Kind::Call))
            return;
        const auto are_value_and_reference = [](const Subexpression& one, const Subexpression& other) {
            return one.kind == Subexpression::Kind::Access && other.kind == Subexpression::Kind::Access &&
                   (is_spelled_as(one, reference) != is_spelled_as(other, reference) ||
                    (other.name.size() > 2 && other.name == std::string(one.name) + '0'));
        };
        const Subexpression &left = sum.parts[0], &right = sum.parts[1];
        const Subexpression& ratio = left.calls({"pow", "pown", "powr"}) ? left.parts[0] : left;
        const bool is_of_a_ratio = right.value() == 1 && ratio.is({"/"}) &&
                                   (&ratio != &left || are_value_and_reference(ratio.parts[0], ratio.parts[1]));
        const bool is_of_a_decay = left.value() == 1 && quantity_of(right) == QuantityKind::Decay && !parent.is({"="});
        // As in s6 * (2 * s6 - 1).
        const Subexpression& power = *factors_of(left).back();
        const bool is_a_well =
            right.value() && parent.is({"*"}) && is_a_cube(power) &&
            std::ranges::any_of(factors_of(parent), [&](const Subexpression* factor) { return *factor == power; });
        if (is_of_a_ratio || is_of_a_decay || is_a_well ||
            (parent.is({"*", "/"}) && are_value_and_reference(left, right)))
            add_other_sign(sum, likely_slip, CauseClass::EnergySource, "Only the difference of these two can vanish.");
    }

    bool is_a_cube(const Subexpression& variable) const {
        return has_part([&](const Subexpression& other) {
            if (!other.is({"="}) || other.parts[0] != variable)
                return false;
            const Subexpression& value = other.parts[1].is({"/"}) ? other.parts[1].parts[1] : other.parts[1];
            const std::vector<const Subexpression*> factors = factors_of(value);
            return value.calls({"pow", "pown"}) || (factors.size() == 3 && *factors[0] == *factors[2]);
        });
    }

    /// The sizes of two particles add up to their reach, and one keeps its radius away from a wall.
    void look_at_sizes(const ExpressionPath& path) {
        static const std::regex size(R"(^(rad|diam|sigma))", std::regex::icase),
            wall(R"(^(wall|side|half_?(box|width|size))$)", std::regex::icase);
        const Subexpression &sum = *path.back(), &left = sum.parts[0], &right = sum.parts[1];
        const bool is_of_a_pair = left.name == right.name && left.parts.size() == 1 && right.parts.size() == 1 &&
                                  left.kind == Subexpression::Kind::Access && left.parts[0].words.size() == 1 &&
                                  right.parts[0].words.size() == 1 && quantity_of(left) == QuantityKind::Unknown;
        if (sum.is({"-"}) && is_of_a_pair &&
            (is_spelled_as(left, size) || (is_half_of_a_name(parent_in(path)) && parent_in(path).parts[0].value())))
            add_other_sign(sum, likely_slip, CauseClass::Momentum, "What a pair shares is the same for both.");
        if (sum.is({"+"}) && is_spelled_as(left, wall) && is_spelled_as(*factors_of(right).back(), size))
            add_other_sign(sum, likely_slip, CauseClass::Boundary,
                           "A particle touches a wall from a radius inside it.");
    }

    /// The box lies around the origin, so a layout takes away half its extent: n - 1 spacings, for n in a row.
    void look_at_layout(const ExpressionPath& path) {
        const Subexpression &sum = *path.back(), &half = sum.parts[1];
        if (!sum.is({"+", "-"}) || !is_half_of_a_name(half))
            return;
        const char* reason = "A row is centred by taking half its length away.";
        const Subexpression& extent = half.is({"/"}) ? half.parts[0] : *factors_of(half)[1];
        const bool counts_gaps = extent.is({"+", "-"}) && extent.parts[1].value();
        const bool is_of_an_index = sum.parts[0].text().find('%') != std::string_view::npos;
        if (sum.is({"+"}) && (counts_gaps || (is_of_an_index && factors_of(half).size() <= 2 &&
                                              sum.parts[0].text().find(extent.text()) == std::string_view::npos)))
            add_other_sign(sum, likely_slip, CauseClass::Symmetry, reason);
        else if (counts_gaps && extent.is({"+"}) && extent.parts[1].value() == 1)
            add_other_sign(extent, likely_slip, CauseClass::Symmetry, reason);
        else if (counts_gaps && extent.is({"-"}) && extent.parts[1].value() == 2)
            slips_.push_back({extent.text(), extent.parts[1].text(), "1", likely_slip, CauseClass::Symmetry, reason});
    }

    /// It is meant to keep a particle from meeting itself.
    void look_at_guard(const Subexpression& test) {
        if (test.is({">=", "<"}) && test.parts[1].value() == 0 && test.parts[0].words.size() == 1 &&
            is_one_of(test.parts[0], {QuantityKind::Square, QuantityKind::Distance}))
            slips_.push_back({test.text(), test.name, test.is({"<"}) ? "<=" : ">", plausible_slip,
                              CauseClass::DivisionByZero,
                              "A distance is never negative, so the test decides nothing."});
    }

    /// A diameter is two radii, and the variance of a diffusion is 2 D dt. Uniform noise needs another factor.
    void look_at_factor(const ExpressionPath& path) {
        static const std::regex radius(R"(^rad(ius)?\b)", std::regex::icase),
            normal("gauss|normal|randn", std::regex::icase);
        const Subexpression &product = *path.back(), &parent = parent_in(path);
        if (!product.is({"*", "/"}) || parent.is({"*", "/"}))
            return;
        const std::vector<const Subexpression*> factors = factors_of(product);
        if (factors[0]->text() != "3")
            return;
        const bool is_a_reach = factors.size() == 2 && parent.is({"-"}) && is_spelled_as(*factors[1], radius);
        const bool is_a_variance =
            parent.calls({"sqrt"}) && factors.size() > 2 && has_part([&](const Subexpression& other) {
                return other.kind == Subexpression::Kind::Call && is_spelled_as(other, normal);
            });
        if (is_a_reach || is_a_variance)
            slips_.push_back(
                {product.text(), factors[0]->text(), "2", likely_slip, CauseClass::EnergySource,
                 is_a_reach ? "Two particles touch at two radii." : "The variance of a diffusion is 2 D dt."});
    }

    /// Two that should differ by a minus sign: the choices of a test, the limits of a clamp, or a turned vector.
    void look_at_twins(const Subexpression& pair) {
        const auto add_minus = [&](const Subexpression& before, double likelihood, const char* reason) {
            slips_.push_back({pair.text(), before.text().substr(0, 0), "-", likelihood, CauseClass::Symmetry, reason});
        };
        const auto are_alike = [](const Subexpression& one, const Subexpression& other) {
            return !one.words.empty() && one == other;
        };
        if (pair.is({":", "="}) && are_alike(pair.parts[0], pair.parts[1]))
            add_minus(pair.parts[1], sure_slip, "Its two sides are the same.");
        if (pair.calls({"clamp"}) && pair.parts.size() == 3 && are_alike(pair.parts[1], pair.parts[2]))
            add_minus(pair.parts[1], sure_slip, "Its two limits are the same.");
        if (pair.calls({"{"}) && pair.parts.size() > 1 && pair.parts[0].name == pair.parts[1].name &&
            pair.parts[0].kind == Subexpression::Kind::Access && pair.parts[0].words.back().axis == 1 &&
            pair.parts[1].words.back().axis == 0)
            add_minus(pair.parts[0], likely_slip, "A vector is turned by a quarter with one lane negated.");
    }

    void look_at_advance(const ExpressionPath& path) {
        using enum QuantityKind;
        static const std::regex earlier("old|prev|last|before|back", std::regex::icase);
        const Subexpression &sum = *path.back(), &step = sum.parts[1];
        if (!sum.is({"-", "-="}) || is_conditional() ||
            (path[0]->is({"="}) && is_spelled_as(path[0]->parts[0], earlier)))
            return;
        const QuantityKind advanced = quantity_of(sum.parts[0]), by = quantity_of(step);
        const auto adds_it_too = [&](const Subexpression& other) {
            return other.is({"+", "+="}) && other.parts[1] == step && quantity_of(other.parts[0]) == advanced &&
                   (other.parts[0] == sum.parts[0] || other.parts[0].name != sum.parts[0].name);
        };
        if (advanced == Place && by == Move)
            add_other_sign(sum, sure_slip, CauseClass::Integrator, "It moves a particle against its velocity.");
        else if (advanced == Velocity && (by == Impulse || by == Timed) && has_part(adds_it_too))
            add_other_sign(sum, likely_slip, CauseClass::Integrator, "It takes back a kick that another line gives.");
        else if (advanced == Velocity && by == Impulse && is_of_a_whole_force(step))
            add_other_sign(sum, likely_slip, CauseClass::Integrator, "It kicks a particle against its force.");
    }

    /// Beside other factors, `f` or `a` may be the size of a pull, which is rightly taken away.
    bool is_of_a_whole_force(const Subexpression& impulse) const {
        const std::vector<const Subexpression*> factors = factors_of(impulse);
        const auto is_unknown = [&](const Subexpression* factor) {
            return !factor->value() && quantity_of(*factor) == QuantityKind::Unknown;
        };
        return std::ranges::none_of(factors, is_unknown) ||
               std::ranges::any_of(factors, [&](const Subexpression* factor) {
                   return quantity_of(*factor) == QuantityKind::Force && factor->text().size() > 1;
               });
    }

    /// 1 if it grows with a distance or with dt, -1 if it falls, and 0 if that is not known. Other names are taken to
    /// be positive.
    int trend_of(const Subexpression& expression) const {
        using enum QuantityKind;
        if (expression.is_negation())
            return -trend_of(expression.parts[0]);
        if (expression.is({"+", "-"})) {
            const int left = trend_of(expression.parts[0]);
            return left != 0 ? left : trend_of(expression.parts[1]) * (expression.is({"+"}) ? 1 : -1);
        }
        if (!expression.is({"*", "/"}))
            return is_one_of(expression, {Distance, ScaledDistance, Timed}) ||
                           (expression.kind == Subexpression::Kind::Access && quantity_of(expression) == Square)
                       ? 1
                       : 0;
        int sign = 1;
        bool varies = false;
        for (const Subexpression* factor : factors_of(expression)) {
            const int trend = trend_of(*factor);
            if (trend == 0 && (factor->kind == Subexpression::Kind::Call || factor->is({"+", "-"})))
                return 0;
            varies |= trend != 0;
            sign *= trend != 0 ? trend : factor->is_negation() ? -1 : 1;
        }
        return varies ? sign : 0;
    }

    void look_at_decay(const Subexpression& call) {
        if (!call.calls({"exp"}) || !call.parts[0].is({"*", "/"}) || trend_of(call.parts[0]) <= 0)
            return;
        const auto is_set_to_a_negative = [&](const Subexpression* factor) {
            return has_part([&](const Subexpression& other) {
                return other.is({"="}) && other.parts[0] == *factor &&
                       other.parts[1].text().find('-') != std::string::npos &&
                       quantity_of(*factor) == QuantityKind::Unknown;
            });
        };
        if (std::ranges::none_of(factors_of(call.parts[0]), is_set_to_a_negative))
            slips_.push_back({call.text(), call.parts[0].text().substr(0, 0), "-", likely_slip,
                              CauseClass::EnergySource, "This exponential grows with distance or time."});
    }

    const QuantityFlow& quantities_;
    const ParsedFunction& function_;
    const std::vector<Statement>& statements_;
    std::vector<IdiomSlip>& slips_;
    std::size_t number_ = 0; ///< of the statement that is being read
};

} // namespace

std::vector<IdiomSlip> slips_of_sign(const QuantityFlow& quantities, const KernelUses& uses) {
    std::vector<IdiomSlip> slips;
    for (const ParsedFunction& function : quantities.functions())
        SignReader(quantities, function, slips).read(uses.starters.contains(function.outline.name));
    return slips;
}

} // namespace nanscope
