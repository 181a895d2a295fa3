#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <string_view>

namespace nanscope {

/// A style of LAMMPS data files, with the columns of its Atoms section. Three image flags may follow.
struct AtomStyle {
    std::string_view name;
    std::string_view columns;
    bool is_written = false;
    bool has_more_columns = false; ///< whose number the name does not give
};

inline constexpr auto atom_styles = std::to_array<AtomStyle>({
    {"atomic", "id type x y z", true},
    {"charge", "id type q x y z", true},
    {"bond", "id mol type x y z", true},
    {"molecular", "id mol type x y z", true},
    {"angle", "id mol type x y z", true},
    {"full", "id mol type q x y z", true},
    {"sphere", "id type diameter mass x y z", true},
    {"amoeba", "id mol type q x y z"},
    {"apip", "id type x y z"},
    {"body", "id type bodyflag mass x y z"},
    {"bpm/sphere", "id mol type diameter mass x y z"},
    {"dielectric", "id mol type q x y z mux muy muz area ed em epsilon curvature"},
    {"dipole", "id type q x y z mux muy muz"},
    {"dpd", "id type theta x y z"},
    {"edpd", "id type edpd_temp edpd_cv x y z"},
    {"electron", "id type q espin eradius x y z"},
    {"ellipsoid", "id type ellipsoidflag density x y z"},
    {"granular", "id type diameter mass x y z"}, // of LIGGGHTS
    {"hybrid", "id type x y z", false, true},
    {"line", "id mol type lineflag density x y z"},
    {"mdpd", "id type rho x y z"},
    {"meso", "id type rho esph cv x y z"},
    {"oxdna", "id type x y z"},
    {"peri", "id type volume density x y z"},
    {"rheo", "id type status rho x y z"},
    {"rheo/thermal", "id type status rho energy x y z"},
    {"smd", "id type mol volume mass kradius cradius x0 y0 z0 x y z"},
    {"sph", "id type rho esph cv x y z"},
    {"spin", "id type x y z spx spy spz sp"},
    {"tdpd", "id type x y z", false, true},
    {"template", "id mol template_index template_atom type x y z"},
    {"tri", "id mol type triangleflag density x y z"},
    {"wavepacket", "id type q espin eradius etag cs_re cs_im x y z"},
});

/// Null if there is none. The name may end in that of an accelerator, as in "full/kk".
inline const AtomStyle* atom_style_named(std::string_view name) {
    for (const std::string_view each : {name, name.substr(0, name.rfind('/'))})
        if (const auto* style = std::ranges::find(atom_styles, each, &AtomStyle::name); style != atom_styles.end())
            return style;
    return nullptr;
}

/// In a style with diameters, the column "mass" holds a density: the mass over this.
inline double sphere_volume(double radius) {
    return radius > 0 ? 4 * std::numbers::pi / 3 * radius * radius * radius : 1;
}

} // namespace nanscope
