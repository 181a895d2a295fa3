#pragma once

#include "sim/formats/column_role.h"
#include "sim/formats/words.h"
#include "sim/system/cell.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// The columns of an Atoms section of this width in a style such as "sph", "hybrid" or "hybrid sphere bond". Nothing if
/// the first word is no style. They may be more or fewer than the width.
std::optional<std::vector<ColumnRole>> columns_of_style(std::string_view style, std::size_t width);

/// The cause of an error, with the styles that there are.
std::string unknown_atom_style(std::string_view style);

/// Finds the types and the positions in an Atoms section of an unknown style, by trying every style of its width.
class AtomColumnSearch {
public:
    /// `types` is 0 where their number is not known.
    AtomColumnSearch(std::size_t width, std::int64_t types, const std::optional<UnitCell>& cell);

    /// Rules out the styles by which this row has no valid type, lies far from the box, or has fractions for image
    /// flags.
    void look_at(const Words& row);
    /// Those that remain.
    Texts styles() const;
    /// Nothing unless they agree on the position. The type is named if they agree on that too; the other columns have
    /// no names.
    std::optional<std::vector<ColumnRole>> agreed_columns() const;

private:
    struct Candidate {
        std::string_view style;
        std::size_t type = 0, x = 0;
        bool has_flags = false;
    };

    std::size_t width_;
    std::int64_t types_;
    std::optional<Box> box_;
    std::vector<Candidate> candidates_;
};

} // namespace nanscope
