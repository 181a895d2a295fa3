#pragma once

#include "sim/diagnose/text/idioms/idiom_reader.h"

namespace nanscope {

// Each of these has a file in this folder. Most read one function, and the last three a whole source.

/// Separations, images and distances.
void read_geometry(IdiomReader& reader);
/// Products, projections and turns.
void read_vectors(IdiomReader& reader);
/// Wells, decays, smoothing kernels, and what a pair shares.
void read_forces(IdiomReader& reader);
/// How forces, densities and means are summed.
void read_totals(IdiomReader& reader);
/// A particle's own index where its partner's belongs.
void read_partners(IdiomReader& reader);
/// Kicks, moves and the stages of a step.
void read_advances(IdiomReader& reader);
/// Where the particles start.
void read_layouts(IdiomReader& reader);
/// Where loops and counts start and end.
void read_loops(IdiomReader& reader);
/// The signs and offsets in an index.
void read_indices(IdiomReader& reader);
/// The tests and clamps that keep an index within its array.
void read_ranges(IdiomReader& reader);
/// The quotients and remainders that take an index apart.
void read_digits(IdiomReader& reader);
void read_random_numbers(IdiomReader& reader);

/// Those such as `3 * i + 1`.
void read_flat_subscripts(const QuantityFlow& quantities, IdiomSlips& slips);
/// The offsets of a stencil.
void read_tables(std::span<const Word> words, const QuantityFlow& quantities, IdiomSlips& slips);
/// Whether each force pushes the way that its kind does.
void read_directions_of_forces(std::string_view source, const QuantityFlow& quantities, const KernelUses& uses,
                               IdiomSlips& slips);

} // namespace nanscope
