// The pair forces: each holds only its formula, for eight pairs at a time. Its coefficients come from its file in
// sim/models.
#pragma once
#include "world.h"

typedef struct {
    real8 energy;
    real8 force_over_distance;
} PairTerm;

// Coefficients: sigma², 4 epsilon, 24 epsilon / sigma², the energy at the cutoff.
PairTerm lennard_jones(real8 distance_squared, __constant real* c) {
    const real8 s2 = c[0] / distance_squared;
    const real8 s6 = s2 * s2 * s2;
    const PairTerm term = {c[1] * s6 * (s6 - 1) - c[3], c[2] * s2 * s6 * (2 * s6 - 1)};
    return term;
}
