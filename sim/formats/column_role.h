#pragma once

#include "sim/base/value.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
    std::optional<bool> is_text; ///< of an extra; else its cells decide
    std::string stem;            ///< of a vector's component: its name in lower case, less the axis
    bool has_capital_axis = false;

    /// By the names that LAMMPS, OVITO, ASE and spreadsheets use, in any letter case.
    static ColumnRole named(std::string_view name);
    /// An extra for a column that has no name, counted from 0. Users see it as "column1" and so on.
    static ColumnRole unnamed(std::size_t column);
};

/// In a list of columns that a user gives, this leaves one out.
inline constexpr std::string_view skipped_column = "_";

/// The roles of such a list. Throws an InputError that names the file unless x and y are among them.
std::vector<ColumnRole> roles_of_given_columns(const Texts& names, const std::string& path);

/// What so many columns of numbers most likely are. Empty where there is no telling.
Texts guessed_columns(std::size_t width);
std::string note_on_guessed_columns(const Texts& names, const std::string& path);
/// For rows whose columns could not be guessed, or are not as many as were `given`.
std::string columns_complaint(const Texts& given, std::size_t width);

/// Where several columns could fill one place, this leaves it to the likeliest and makes extras of the others.
void settle_rival_roles(std::vector<ColumnRole>& roles);

bool has_position_axis(const std::vector<ColumnRole>& roles, int axis);

} // namespace nanscope
