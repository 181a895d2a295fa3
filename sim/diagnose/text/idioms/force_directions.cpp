// Most forces have a direction that goes with their kind. Where one has the other, each sign on its way into the
// velocity is changed in turn, to see which would set it right and leave the rest alone.

#include "sim/diagnose/text/idioms/force_flow.h"
#include "sim/diagnose/text/idioms/rules.h"
#include "sim/user/frontend/tokens.h"

#include <algorithm>
#include <array>

namespace nanscope {

namespace {

constexpr std::size_t most_sites_tried = 300;

struct Verdict {
    std::size_t judged = 0;
    const char* complaint = nullptr; ///< about any one term
};

bool is_a_pair_force(const ForceTerm& term) {
    return term.unknowns == 0 && term.velocities == 0 && term.separations % 2 == 1;
}

Verdict verdict_on(const ForceTerms& pushes) {
    // Cohesion and surface tension fade too, but only beside something that keeps the particles apart.
    const bool has_a_core =
        std::ranges::any_of(pushes, [](const ForceTerm& term) { return is_a_pair_force(term) && term.sign > 0; });
    Verdict verdict;
    const auto expect = [&](bool is_kept, const char* complaint) {
        ++verdict.judged;
        verdict.complaint = is_kept ? verdict.complaint : complaint;
    };
    for (const ForceTerm& term : pushes) {
        if (term.unknowns != 0)
            continue;
        if (term.velocities == 1 && term.separations % 2 == 0)
            expect(term.sign < 0,
                   "As it stands, a force pushes a particle along its own velocity, where a damper holds it back.");
        else if (is_a_pair_force(term) && term.fades)
            expect(term.sign > 0 || (has_a_core && term.power >= 0 && !term.is_a_stretch),
                   "As it stands, two particles that are too close pull each other closer.");
        else if (is_a_pair_force(term) && term.has_mass && term.power == -2)
            expect(term.sign < 0, "As it stands, two masses repel each other.");
        else if (term.is_gravity && term.is_a_scalar() && term.axis > 0)
            expect(term.sign < 0, "As it stands, gravity pulls upwards.");
    }
    return verdict;
}

/// Sound code mostly adds its forces, and keeps its minus in a derivative.
double suspicion_of(const SignSite& site, const KernelUses& uses) {
    static const NamePattern derivative("grad|deriv|slope|^d_?[wuv]"), resistance("visc|drag|damp|fric");
    const Subexpression &sign = *site.expression, &whole = *site.statement;
    if (sign.is({"-=", "-"}))
        return (sign.is({"-="}) ? 4 : 3) + (sign.parts[1].is_a_name() ? 0.5 : 0);
    const bool is_a_kick = sign.is({"+=", "+"}) && any_factor(sign.parts[1], [&](const Subexpression& factor) {
                               return uses.time_steps.contains(factor.name);
                           });
    if (sign.is({"+=", "+"}))
        return sign.is({"+="}) && !is_a_kick ? 2 : 1.5;
    if (sign.is_negation())
        return 1;
    const bool is_returned = &sign == &whole;
    const std::string_view result = is_returned ? site.function : whole.is({"="}) ? whole.parts[0].name : "";
    if (derivative.is_in(result))
        return 5;
    if (resistance.is_in(result) && !is_returned)
        return 2.5;
    return is_returned || !whole.is({"="}) || &sign != &whole.parts[1] ? 1.8 : 1.2;
}

/// The macros and constants that begin with a minus.
KernelUses with_negative_constants(KernelUses uses, std::string_view source) {
    for_each_token(source, [&](const Token& token) {
        const std::string_view rest = source.substr(static_cast<std::size_t>(token.text.end() - source.begin()), 40);
        const std::size_t sign = rest.find_first_not_of(" \t(=");
        if (sign != std::string_view::npos && rest[sign] == '-' &&
            (token.directive == "define" || rest.substr(0, sign).find('=') != std::string_view::npos) &&
            !uses.positive.contains(token.text))
            uses.negative.emplace(token.text);
    });
    return uses;
}

IdiomSlip slip_at(const SignSite& site, double likelihood, const char* reason) {
    const Subexpression& sign = *site.expression;
    IdiomSlip slip{site.statement->text(), sign.text().substr(0, 0), "-", likelihood, CauseClass::EnergySource, reason};
    if (sign.is_negation() || sign.is({"-=", "-", "+=", "+"})) {
        slip.word = sign.name.substr(0, 1);
        slip.wanted = sign.is_negation() ? "" : sign.name[0] == '+' ? "-" : "+";
    }
    return slip;
}

} // namespace

void read_directions_of_forces(std::string_view source, const QuantityFlow& quantities, const KernelUses& uses,
                               IdiomSlips& slips) {
    const KernelUses signs = with_negative_constants(uses, source);
    const ForceFlow flow = ForceFlow::of(quantities, signs);
    const Verdict verdict = verdict_on(flow.pushes);
    std::set<const Subexpression*> tried;
    std::vector<std::pair<std::ptrdiff_t, SignSite>> cures; // with how many terms each turns round
    for (const SignSite& site : verdict.complaint ? flow.sites : std::vector<SignSite>()) {
        if (tried.size() == most_sites_tried || !tried.insert(site.expression).second)
            continue;
        // A change that only makes a force unreadable mends nothing.
        const ForceTerms pushes = ForceFlow::of(quantities, signs, site.expression).pushes;
        if (const Verdict after = verdict_on(pushes);
            !after.complaint && after.judged + 1 >= verdict.judged && after.judged > 0)
            cures.emplace_back(
                std::ranges::count_if(
                    pushes, [&](const ForceTerm& term) { return std::ranges::count(flow.pushes, term) == 0; }),
                site);
    }
    std::ranges::stable_sort(cures, {},
                             [&](const auto& cure) { return std::pair(cure.first, -suspicion_of(cure.second, uses)); });
    constexpr std::array likelihoods{likely_slip, possible_slip, possible_slip * 0.8};
    for (std::size_t rank = 0; rank < std::min(cures.size(), likelihoods.size()); ++rank)
        slips.push_back(slip_at(cures[rank].second, likelihoods.at(rank), verdict.complaint));
}

} // namespace nanscope
