#include "sim/models/pair_model.h"

#include <cmath>

namespace nanscope {
namespace {

PairFormula formula(const Scene& scene, long double shift) {
    return [epsilon = scene.number("lennard_jones.epsilon"), sigma = scene.number("lennard_jones.sigma"),
            shift](long double distance) {
        const long double square = sigma / distance * (sigma / distance);
        const long double attraction = square * square * square;
        return PairTerm{.energy = 4 * epsilon * attraction * (attraction - 1) - shift,
                        .force_over_distance =
                            24 * epsilon * attraction * (2 * attraction - 1) / (distance * distance)};
    };
}

long double energy_shift(const Scene& scene) {
    return scene.flag("lennard_jones.shift") ? formula(scene, 0)(scene.number("lennard_jones.cutoff")).energy : 0;
}

PairFormula reference(const Scene& scene) {
    return formula(scene, energy_shift(scene));
}

Numbers coefficients(const Scene& scene) {
    const double sigma = scene.number("lennard_jones.sigma");
    const double epsilon = scene.number("lennard_jones.epsilon");
    return {sigma * sigma, 4 * epsilon, 24 * epsilon / (sigma * sigma), static_cast<double>(energy_shift(scene))};
}

Value default_cutoff(const Scene& scene) {
    const double sigma = scene.number("lennard_jones.sigma");
    return 2.5 * (std::isfinite(sigma) ? sigma : 1);
}

} // namespace

PairModel lennard_jones() {
    return {.section = {.key = "lennard_jones",
                        .title = "Lennard-Jones",
                        .optional = true,
                        .parameters =
                            {
                                {.key = "lennard_jones.epsilon",
                                 .fallback = 1.0,
                                 .range = not_negative,
                                 .watched = true,
                                 .effect = Effect::Live,
                                 .label = "Epsilon",
                                 .slider = SliderRange{0, 4},
                                 .unit = "energy",
                                 .help = "The depth of the well: how strongly particles stick together."},
                                {.key = "lennard_jones.sigma",
                                 .fallback = 1.0,
                                 .range = positive,
                                 .watched = true,
                                 .effect = Effect::Live,
                                 .label = "Sigma",
                                 .slider = SliderRange{0.5, 1.5},
                                 .unit = "length",
                                 .help = "The distance at which the energy is zero: about a particle's diameter."},
                                {.key = "lennard_jones.cutoff",
                                 .derived_fallback = default_cutoff,
                                 .range = positive,
                                 .effect = Effect::Live,
                                 .label = "Cutoff",
                                 .slider = SliderRange{1.1, 4},
                                 .unit = "length",
                                 .help = "Pairs at least this far apart feel no force. The default is 2.5 sigma."},
                                {.key = "lennard_jones.shift",
                                 .kind = Kind::Flag,
                                 .fallback = false,
                                 .effect = Effect::Live,
                                 .help = "Whether the energy is shifted to zero at the cutoff."},
                            }},
            .kernel_function = "lennard_jones",
            .coefficients = coefficients,
            .reference = reference};
}

} // namespace nanscope
