#pragma once

#include <array>
#include <numbers>
#include <string_view>

namespace nanscope {

/// A style of LAMMPS data files, with the columns of its Atoms section. Three image flags may follow.
struct AtomStyle {
    std::string_view name;
    std::string_view columns;
};

inline constexpr std::array<AtomStyle, 7> atom_styles{{{"atomic", "id type x y z"},
                                                       {"charge", "id type q x y z"},
                                                       {"bond", "id mol type x y z"},
                                                       {"molecular", "id mol type x y z"},
                                                       {"angle", "id mol type x y z"},
                                                       {"full", "id mol type q x y z"},
                                                       {"sphere", "id type diameter mass x y z"}}};

/// In the style `sphere`, the column "mass" holds a density: the mass over this.
inline double sphere_volume(double radius) {
    return radius > 0 ? 4 * std::numbers::pi / 3 * radius * radius * radius : 1;
}

} // namespace nanscope
