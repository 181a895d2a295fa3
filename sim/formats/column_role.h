#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nanscope {

/// What a column of a text file holds.
struct ColumnRole {
    enum class Field {
        Extra,
        Skipped,
        Id,
        Species,
        Position,
        Velocity,
        Force,
        Spin,
        Momentum,
        Mass,
        Radius,
        Diameter,
        Charge
    };
    Field field = Field::Extra;
    int axis = 0;
    std::string name;
    std::optional<bool> is_text; ///< of an extra; else its first row decides

    /// By the names that LAMMPS, OVITO, ASE and spreadsheets use, in any letter case.
    static ColumnRole named(std::string_view name);
};

} // namespace nanscope
