#include "sim/diagnose/text/idioms/force_flow.h"

#include "sim/diagnose/text/idioms/idiom_reader.h"
#include "sim/diagnose/text/variables.h"

#include <algorithm>
#include <random>
#include <utility>

namespace nanscope {

namespace {

using Owner = ForceTerm::Owner;

/// These bound the work on helpers that call each other many times.
constexpr int deepest_call = 6, most_evaluations = 20'000;

bool is_a_position(const ForceTerms& terms) {
    return terms.size() == 1 && terms[0].place != Owner::Nobody;
}

bool is_of_the_state(const ForceTerms& terms) {
    return is_a_position(terms) || (terms.size() == 1 && terms[0].is_a_velocity());
}

ForceTerms state_of(QuantityKind quantity, Owner owner) {
    if (quantity == QuantityKind::Place)
        return {{.place = owner}};
    return {{.sign = owner == Owner::Self ? 1 : -1, .velocities = 1}};
}

class ForceFollower {
public:
    ForceFollower(const QuantityFlow& quantities, const KernelUses& uses, const Subexpression* flipped)
        : quantities_(quantities), uses_(uses), flipped_(flipped) {}

    ForceFlow follow() {
        // A kick may take the forces that the step before has stored, and has then copied.
        for (int step = 0; step < 3; ++step) {
            flow_ = {};
            for (const ParsedFunction& kernel : quantities_.functions())
                if (uses_.launched.contains(kernel.outline.name) && !uses_.starters.contains(kernel.outline.name))
                    run({&kernel});
        }
        return evaluations_ < most_evaluations ? std::move(flow_) : ForceFlow();
    }

private:
    struct Frame {
        const ParsedFunction* function;
        int depth = 0;
        std::map<std::string_view, ForceTerms> variables;
        std::set<std::string_view> own_indices;
        const Subexpression* statement = nullptr;
    };

    ForceTerms unknown() { return {{.unknowns = unknown_ids_()}}; }

    /// Gives what it returns.
    ForceTerms run(Frame frame) {
        Frame* const caller = std::exchange(frame_, &frame);
        ForceTerms result;
        for (std::size_t number = 0; const Statement& statement : frame.function->outline.statements) {
            const Subexpression& whole = frame.function->expressions[number++];
            frame.statement = &whole;
            if (statement.kind == Statement::Kind::Simple && statement.mentions("return"))
                result = either_of(result, signed_value_of(whole));
            else if (statement.kind == Statement::Kind::Simple)
                perform(whole, statement.is_a_declaration() || statement.parent == Statement::none);
        }
        frame_ = caller;
        return result;
    }

    ForceTerms either_of(const ForceTerms& one, const ForceTerms& other) {
        return is_of_the_state(one) ? one : sum_of(one, other, unknown_ids_());
    }

    void perform(const Subexpression& action, bool is_certain) {
        if (action.is({","})) {
            for (const Subexpression& part : action.parts)
                perform(part, is_certain);
        } else if (action.is({"=", "+=", "-=", "*=", "/="})) {
            // The declaration of a pointer reads as a product.
            const Subexpression& target = action.parts[0].is({"*"}) ? action.parts[0].parts[1] : action.parts[0];
            if (is_own_index(action.parts[1]) && target.is_a_name())
                frame_->own_indices.insert(target.name);
            store(target, action.is({"="}) ? signed_value_of(action.parts[1]) : value_of(action),
                  is_certain || !action.is({"="}));
        } else if (action.calls({"vstore2", "vstore3", "vstore4"})) {
            store(action.parts.back(), value_of(action.parts[0]), is_certain);
        } else if (action.kind == Subexpression::Kind::Access) {
            frame_->variables[action.name] = unknown(); // it is declared with no value
        }
    }

    bool is_an_argument_of_a_kernel(std::string_view name) const {
        return frame_->depth == 0 && std::ranges::any_of(frame_->function->outline.parameters,
                                                         [&](const auto& each) { return each.back().text == name; });
    }

    void store(const Subexpression& target, ForceTerms value, bool replaces) {
        if (target.kind != Subexpression::Kind::Access || target.field() == "w")
            return;
        const bool is_a_lane = target.axis() >= 0 && target.words.size() > 1,
                   is_a_member = target.field() != target.name;
        value = is_a_lane ? from_lane(std::move(value), target.axis()) : along(std::move(value), target.axis());
        // Where there is no inertia, the velocity is a force.
        if (uses_.velocities.contains(target.name) && !is_a_member && !is_of_the_state(value))
            std::ranges::copy_if(value, std::back_inserter(flow_.pushes),
                                 [](const ForceTerm& term) { return term.velocities == 0; });
        // What is stored as a force is one, even where the step that takes it is not understood.
        if (!target.parts.empty() && is_named_as_a_force(target.field()) && target.field().size() > 1 &&
            (is_a_member || is_an_argument_of_a_kernel(target.name)))
            std::ranges::copy(along(value, target.axis()), std::back_inserter(flow_.pushes));
        ForceTerms& held = is_a_member || is_an_argument_of_a_kernel(target.name) ? buffers_[target.field()]
                                                                                  : frame_->variables[target.name];
        // The other lanes keep their terms. Those of a buffer would pile up from step to step, but not beyond one each.
        held = replaces && !is_a_lane ? std::move(value) : either_of(held, value);
    }

    bool is_own_index(const Subexpression& index) const {
        const bool is_a_lane = index.is({"*"}) || (index.is({"+"}) && index.parts[0].is({"*"}));
        if (is_a_lane)
            return any_part(index, [&](const Subexpression& part) {
                return part.name == "blockIdx" ||
                       (part.is({"*"}) &&
                        std::ranges::any_of(part.parts, [&](const auto& factor) { return is_own_index(factor); }));
            });
        return index.calls({"get_global_id"}) || (index.is_a_name() && frame_->own_indices.contains(index.name));
    }

    /// A product may have lost its minus.
    ForceTerms signed_value_of(const Subexpression& value) {
        ForceTerms terms = value_of(value);
        const bool may_lack_a_minus =
            (value.is({"*", "/"}) || (value.words.size() == 1 && terms.size() == 1 && terms[0].is_gravity)) &&
            value.words[0].text != "-";
        return may_lack_a_minus && is_flipped(value) ? negated(std::move(terms)) : terms;
    }

    bool is_flipped(const Subexpression& site) {
        flow_.sites.push_back({&site, frame_->statement, frame_->function->outline.name});
        return &site == flipped_;
    }

    ForceTerms value_of(const Subexpression& expression) {
        using enum Subexpression::Kind;
        if (++evaluations_ >= most_evaluations)
            return {};
        switch (expression.kind) {
        case Number: {
            const double value = expression.value().value_or(1);
            return value == 0 ? ForceTerms() : ForceTerms{{.is_gravity = value >= 9.8 && value < 9.83}};
        }
        case Access: return along(value_of_access(expression), expression.axis());
        case Call: return value_of_call(expression);
        case Unary: {
            ForceTerms terms = value_of(expression.parts[0]);
            return expression.is_negation() && !is_flipped(expression) ? negated(std::move(terms)) : terms;
        }
        case Binary: return value_of_operation(expression);
        default: return unknown();
        }
    }

    ForceTerms value_of_operation(const Subexpression& operation) {
        if (operation.is({"?"}))
            return value_of(operation.parts[1]);
        if (operation.is({":"})) {
            const ForceTerms first = signed_value_of(operation.parts[0]);
            return either_of(first, signed_value_of(operation.parts[1]));
        }
        if (!operation.is({"+", "-", "+=", "-=", "*", "*=", "/", "/="}))
            return unknown();
        const ForceTerms left = value_of(operation.parts[0]);
        ForceTerms right = value_of(operation.parts[1]);
        if (operation.name[0] == '*' || operation.name[0] == '/')
            return with_pushes_taken(product_of(
                left, operation.name[0] == '*' ? right : power_of(right, -1, unknown_ids_()), unknown_ids_()));
        // Another sign among plain sizes would make another model, and not only turn a force round.
        const auto is_a_size = [](const ForceTerm& term) {
            return term.is_a_scalar() && !term.is_gravity && !term.is_timed;
        };
        const bool is_of_sizes = std::ranges::all_of(left, is_a_size) && std::ranges::all_of(right, is_a_size);
        if ((operation.name[0] == '-') != (!is_of_sizes && is_flipped(operation)))
            right = negated(std::move(right));
        // A constraint or a mobility moves a particle as a force would.
        if (is_a_position(left) && left[0].sign > 0)
            std::ranges::copy_if(right, std::back_inserter(flow_.pushes),
                                 [](const ForceTerm& term) { return term.velocities == 0 && term.fades; });
        return with_pushes_taken(sum_of(left, right, unknown_ids_()));
    }

    /// A velocity that has been kicked, or has bounced, is a velocity again.
    ForceTerms with_pushes_taken(ForceTerms terms) {
        const auto own = std::ranges::find_if(terms, [](const ForceTerm& term) { return term.is_a_velocity(); });
        if (own == terms.end() || (own->sign < 0 && !own->is_bare))
            return terms;
        const ForceTerm velocity = *own;
        std::erase_if(terms, [&](ForceTerm term) {
            const bool is_a_bounce = velocity.is_bare && term.velocities == 1 && term.separations == 2;
            if (!is_a_bounce && (!term.is_timed || velocity.sign < 0))
                return false;
            term.sign *= velocity.sign;
            std::ranges::copy(along({term}, velocity.axis), std::back_inserter(flow_.pushes));
            return true;
        });
        return terms;
    }

    ForceTerms value_of_access(const Subexpression& access) {
        const std::string_view field = access.field();
        const auto variable = frame_->variables.find(access.name);
        const bool is_known = variable != frame_->variables.end(), is_a_member = field != access.name;
        const QuantityKind whole = quantities_.of({Subexpression::Kind::Access, access.words.first(1), access.name},
                                                  *frame_->function),
                           quantity = is_a_member ? quantity_of_member(field) : whole;
        const bool is_a_buffer = !access.parts.empty() && access.axis() != access.parts.back().integer();
        const Owner owner = is_a_buffer ? (is_own_index(access.parts[0]) ? Owner::Self : Owner::Partner)
                            : is_known && is_a_position(variable->second) ? variable->second[0].place
                                                                          : Owner::Nobody;
        if ((quantity == QuantityKind::Place || quantity == QuantityKind::Velocity) && owner != Owner::Nobody &&
            (is_a_buffer || is_a_member))
            return state_of(quantity, owner);
        if (is_known && !is_a_member)
            return variable->second;
        if (const auto stored = buffers_.find(field); stored != buffers_.end())
            return stored->second;
        return value_of_constant(access, owner);
    }

    /// A property of a particle and a macro are taken to be positive. An argument is only if the scene says so.
    ForceTerms value_of_constant(const Subexpression& access, Owner owner) {
        static const NamePattern mass("mass|^m_?[j2]?$|^gm|^g(_|$)|grav"), gravity("^g$|^grav");
        const std::string_view field = access.field();
        const bool is_negative = uses_.negative.contains(field), is_a_property = owner != Owner::Nobody;
        if (!is_negative && !uses_.positive.contains(field) && !uses_.time_steps.contains(field) && !is_a_property &&
            (is_an_argument_of_a_kernel(access.name) || access.words.size() > 1))
            return {{.unknowns = std::hash<std::string_view>()(field)}};
        // A charge rides in the fourth lane too, but then the particle's own is a factor as well.
        return {{.sign = is_negative ? -1 : 1,
                 .unknowns = field == "w" && owner == Owner::Self ? unknown_ids_() : 0,
                 .is_timed = uses_.time_steps.contains(field),
                 .has_mass = mass.is_in(field) || field == "w",
                 .is_gravity = !is_a_property && access.axis() < 0 && gravity.is_in(field)}};
    }

    ForceTerms value_of_call(const Subexpression& call) {
        const auto helper = std::ranges::find(quantities_.functions(), call.name,
                                              [](const ParsedFunction& each) { return each.outline.name; });
        if (helper != quantities_.functions().end())
            return value_of_helper(call, *helper);
        if (call.calls({"{"}) || call.name.starts_with("make_"))
            return value_of_lanes(call);
        if (call.calls({"vload2", "vload3", "vload4"}) && call.parts.size() == 2) {
            Subexpression access = call.parts[1];
            access.parts = {call.parts[0]};
            return access.kind == Subexpression::Kind::Access ? value_of_access(access) : unknown();
        }
        if (call.parts.empty())
            return unknown();
        const ForceTerms first = value_of(call.parts[0]);
        const bool is_a_separation = first.size() == 1 && first[0].separations == 1 && first[0].velocities == 0;
        ForceTerms size{{.power = is_a_separation ? first[0].power : call.calls({"distance"}) ? 1 : 0}};
        if (call.calls({"length", "distance", "hypot", "fabs"}))
            return size;
        if (call.calls({"normalize"}) && is_a_separation)
            return product_of(first, power_of(size, -1, 0), 0);
        if (call.calls({"dot"}))
            return call.parts[0] == call.parts.back() && !is_a_separation
                       ? ForceTerms(1)
                       : product_of(first, value_of(call.parts.back()), unknown_ids_());
        // A decay outgrows a constant at short range, and no power of the distance is mistaken for its own.
        if (const bool decays =
                std::ranges::any_of(first, [](const ForceTerm& term) { return term.fades || term.power > 0; });
            call.calls({"exp"}))
            return {{.power = decays ? -0.125 : 0, .fades = decays}};
        if (const std::optional<double> exponent = call.calls({"sqrt"})    ? 0.5
                                                   : call.calls({"rsqrt"}) ? -0.5
                                                   : call.calls({"pow", "pown", "powr"})
                                                       ? call.parts.back().value().value_or(0)
                                                       : std::optional<double>())
            return power_of(first, *exponent, unknown_ids_());
        return call.calls({"fmax", "max", "fmin", "min", "clamp"}) ? value_of_limit(call, first) : unknown();
    }

    /// A limit leaves the signs of what it limits. What is kept from being negative is positive, whatever it was.
    ForceTerms value_of_limit(const Subexpression& call, const ForceTerms& first) {
        ForceTerms terms = call.calls({"clamp"}) ? first : either_of(first, value_of(call.parts.back()));
        const bool is_positive =
            call.calls({"fmax", "max"}) && (is_zero(call.parts[0].words) || is_zero(call.parts.back().words));
        if (is_positive && std::ranges::all_of(terms, [](const ForceTerm& term) { return term.velocities == 0; }) &&
            std::ranges::any_of(terms, [](const ForceTerm& term) { return term.unknowns != 0; }))
            return ForceTerms(1);
        return is_a_position(terms) && !call.calls({"clamp"}) ? unknown() : terms;
    }

    ForceTerms value_of_lanes(const Subexpression& call) {
        // A whole vector may fill the first lanes, and then the last is something else.
        const std::string_view type = call.name == "{" ? call.words[1].text : call.name;
        if (call.parts.size() == 2 && (type.ends_with('3') || type.ends_with('4')))
            return signed_value_of(call.parts[0]);
        ForceTerms all;
        for (int lane = 0; lane < std::min<std::ptrdiff_t>(3, std::ssize(call.parts)); ++lane) {
            const ForceTerms terms = signed_value_of(call.parts[static_cast<std::size_t>(lane)]);
            // Lanes that come from no axis only hold two results, such as a normal and a tangential force.
            if (std::ranges::any_of(terms, [](const ForceTerm& term) { return !term.is_a_scalar() && term.axis < 0; }))
                return unknown();
            all = either_of(all, from_lane(terms, lane));
        }
        std::erase_if(all, [](const ForceTerm& term) { return term.is_a_scalar() && !term.is_gravity; });
        return all.empty() && !is_zero(call.words) ? unknown() : all;
    }

    ForceTerms value_of_helper(const Subexpression& call, const ParsedFunction& helper) {
        if (frame_->depth == deepest_call || helper.outline.parameters.size() != call.parts.size())
            return unknown();
        Frame frame{&helper, frame_->depth + 1};
        for (std::size_t number = 0; number < call.parts.size(); ++number) {
            const std::string_view name = helper.outline.parameters[number].back().text;
            frame.variables[name] = value_of(call.parts[number]);
            if (is_own_index(call.parts[number]))
                frame.own_indices.insert(name);
        }
        return run(std::move(frame));
    }

    const QuantityFlow& quantities_;
    const KernelUses& uses_;
    const Subexpression* flipped_;
    std::map<std::string_view, ForceTerms> buffers_; ///< and the members of structs
    Frame* frame_ = nullptr;
    std::mt19937_64 unknown_ids_;
    int evaluations_ = 0;
    ForceFlow flow_;
};

} // namespace

ForceFlow ForceFlow::of(const QuantityFlow& quantities, const KernelUses& uses, const Subexpression* flipped) {
    return ForceFollower(quantities, uses, flipped).follow();
}

} // namespace nanscope
