#pragma once

#include "sim/diagnose/likelihood.h"
#include "sim/diagnose/text/kernel_uses.h"
#include "sim/records/explanation.h"
#include "sim/scene/source.h"

namespace nanscope {

/// Code for x, y and z is written once and copied twice, and the slips are in the copies. This is a place where one
/// copy is unlike the others, or a line is unlike an idiom, with the edit that makes it alike.
struct OddLine {
    enum class Kind {
        StrayAxis,   ///< `fy += f * dx`, between lines that each keep to their own axis
        SameAxis,    ///< the same with less to go by: `(fx, fx, fz)`, or only the counts of the axes
        Idiom,       ///< `pos[i] + pos[j]`
        OtherSign,   ///< another operator or integer
        MissingLine, ///< there is none for one axis
        OtherValue,  ///< another name or real number, which is often meant, as gravity is
    };

    Kind kind = Kind::StrayAxis;
    Location where;
    std::string found;      ///< the phrase as it stands; empty for a missing line
    std::string expected;   ///< as the others have it
    std::size_t offset = 0; ///< of `found` in the file, or of the gap
    double likelihood = 0;  ///< that it is a slip
    int sibling_line = 0;   ///< of a statement that a missing one would be a copy of
    CauseClass effect = CauseClass::Symmetry;
    std::string reason; ///< a sentence, unless it is the other axes that suggest the edit

    /// `found` is a view of the file's text.
    static OddLine at(const SourceFile& file, Kind kind, std::string_view found, std::string expected,
                      double likelihood);
    /// The same where one word within `found` is to be replaced. An empty one stands where something is to be added.
    static OddLine of_word(const SourceFile& file, Kind kind, std::string_view found, std::string_view word,
                           std::string_view wanted, double likelihood);
    /// The file with that edit. Its lines keep their numbers.
    SourceFile mended(SourceFile file) const;
};

/// The number of the line on which a place in the file's text is.
int line_in(const SourceFile& file, const char* place);

/// One for each line at most, the likeliest first.
std::vector<OddLine> odd_lines_in(const std::vector<SourceFile>& files, int dimensions, const KernelUses& uses = {});

} // namespace nanscope
