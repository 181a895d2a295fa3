#pragma once

#include "sim/diagnose/text/functions.h"
#include "sim/diagnose/text/odd_lines.h"

namespace nanscope {

// Exact copies for three axes are rare in a plane, beside gravity, or in a cross product. But sound code still says
// each thing as often for one axis as for another. These look at one function, which works along so many `axes`.

/// A word within `context`, which should be along this axis.
OddLine with_axis(const SourceFile& file, std::string_view context, const Word& word, int axis, double likelihood);

/// Two, unless the function does much with z, or the scene has three and it does anything with z.
int axes_used_by(const FunctionText& function, int dimensions);

/// The change of one letter that evens the counts out most, if any does so enough. `phrases` are the function's.
std::vector<OddLine> uneven_axes(const SourceFile& file, std::span<const Phrase> phrases, int axes);
/// Copies that differ in one sign, comparison or integer.
std::vector<OddLine> uneven_signs(const SourceFile& file, std::span<const Phrase> phrases, int axes);
/// Two lanes of a vector along one axis, and the one statement that takes an axis from another.
std::vector<OddLine> odd_lanes(const SourceFile& file, const FunctionText& function);
/// The one word of a wall, a floor or a statement that leaves the axis of all the others.
std::vector<OddLine> lone_axes(const SourceFile& file, const FunctionText& function);
/// For a scene in a plane: the only z among all the words of a file.
std::vector<OddLine> lone_third_axis(const SourceFile& file, std::span<const Word> words);
/// Statements that one axis lacks, and wraps that one face lacks.
std::vector<OddLine> missing_copies(const SourceFile& file, const FunctionText& function, int axes,
                                    const KernelUses& uses);

} // namespace nanscope
