#include "sim/api/lammps_deck.h"

#include "sim/base/text.h"
#include "sim/formats/writer_parts.h"
#include "sim/models/lammps_form.h"
#include "sim/models/models.h"
#include "sim/models/pair_model.h"
#include "sim/scene/box_motion.h"
#include "sim/scene/units.h"

#include <fmt/format.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

class DeckWriter {
public:
    explicit DeckWriter(const Setup& setup)
        : setup_(setup), scene_(setup.scene), all_(setup.particles), box_(setup.box), units_(Units::of(scene_)),
          form_(setup, lammps_types(all_.species_names)) {}

    LammpsDeck write() {
        deck_ = {.atom_style = form_.atom_style,
                 .bond_types = form_.bond_types,
                 .angles = form_.angles,
                 .notes = form_.notes};
        write_start();
        lines(form_.variables);
        write_pairs();
        lines(form_.bonded);
        write_motion();
        write_walls();
        write_run();
        return deck_;
    }

private:
    template <class... Arguments>
    void line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        deck_.text += fmt::format(format, std::forward<Arguments>(arguments)...) + '\n';
    }

    void lines(const Texts& commands) {
        for (const std::string& command : commands)
            line("{}", command);
    }

    void write_start() {
        const auto face = [&](int axis) {
            return box_.is(axis, Boundary::Periodic) || (axis == 2 && box_.flat) ? 'p'
                   : box_.is(axis, Boundary::Wall)                               ? 'f'
                                                                                 : 'm';
        };
        line("# Written by Nanscope. Run it with: mpirun -np 2 lmp -in in.lammps\n");
        line("units {}\ndimension {}\nboundary {} {} {}\natom_style {}", units_.name, box_.dimensions(), face(0),
             face(1), face(2), deck_.atom_style);
        line("newton off\ncomm_modify vel yes\nspecial_bonds lj/coul {:d} 1 1\nread_data data.lammps\n",
             !scene_.get(keys::exclude_bonded));
    }

    void write_pairs() {
        std::vector<LammpsPairStyle> styles = form_.pair_styles;
        if (styles.empty())
            styles.push_back({"zero", fmt::format("{}", box_.shortest_edge() / 20), false,
                              [](std::size_t, std::size_t) { return ""; }});
        std::string all = styles.size() > 1 ? " hybrid/overlay" : "";
        for (const LammpsPairStyle& style : styles)
            all += ' ' + style.name + ' ' + style.arguments;
        line("pair_style{}", all);
        for (std::map<std::string, int> seen; const LammpsPairStyle& style : styles) {
            const std::string name =
                styles.size() == 1 ? ""
                                   : style.name + (std::ranges::count(styles, style.name, &LammpsPairStyle::name) > 1
                                                       ? fmt::format(" {} ", ++seen[style.name])
                                                       : " ");
            // This also serves the types that no particle has.
            line("pair_coeff * * {}{}", name, style.coefficients(0, 0));
            // More species than a pair table tells apart can have no coefficients of their own.
            const std::size_t distinct = form_.types.size() > PairTable::most_species ? 0 : form_.types.size();
            for (std::size_t a = 0; a < distinct; ++a)
                for (std::size_t b = a; b < distinct; ++b)
                    if (style.coefficients(a, b) != style.coefficients(0, 0))
                        line("pair_coeff {} {} {}{}", std::min(form_.types[a], form_.types[b]),
                             std::max(form_.types[a], form_.types[b]), name, style.coefficients(a, b));
            if (style.is_shifted)
                line("pair_modify {}{}shift yes", name.empty() ? "" : "pair ", name);
        }
        const double reach = neighbour_reach(scene_, Matter::of(setup_));
        line("neighbor {:.6g} bin\nneigh_modify delay 0 every 1 check yes\n",
             reach > 0 ? 0.15 * reach : box_.shortest_edge() / 50);
    }

    void write_motion() {
        const std::int64_t shift = all_.ids.at(0) == 0 ? 1 : 0;
        for (const std::uint32_t index : setup_.topology.pinned)
            line("group pinned id {}", all_.ids[index] + shift);
        line("group free {}", setup_.topology.pinned.empty() ? "union all" : "subtract all pinned");
        line("fix move free {}", form_.integrator);
        if (const Vec3 gravity = BoxMotion(scene_, box_).gravity(); gravity != Vec3(0))
            line("fix weight all gravity {} vector {} {} {}\nfix_modify weight energy yes",
                 glm::length(gravity) * units_.mass, gravity.x, gravity.y, gravity.z);
        lines(form_.thermostat);
        lines(form_.fixes);
    }

    void write_walls() {
        if (!box_.has(Boundary::Wall))
            return;
        if (form_.walls)
            return lines(*form_.walls);
        const std::optional<Numbers> radii = form_.by_species(all_.radii);
        if (scene_.get(keys::box::restitution) != 1)
            form_.refuse(keys::box::restitution, ", unless it is 1");
        if (!radii || radii->size() > 16)
            form_.refuse(keys::box::boundary,
                         " as a wall for more than 16 species, or where radii differ within a species");
        for (std::size_t species = 0; species < radii->size(); ++species) {
            std::string faces;
            for (int axis = 0; axis < 3; ++axis)
                if (box_.is(axis, Boundary::Wall))
                    faces += fmt::format(" {0}lo {1} {0}hi {2}", "xyz"[axis], box_.lo[axis] + (*radii)[species],
                                         box_.hi[axis] - (*radii)[species]);
            line("group type_{0} type {0}\nfix wall_{0} type_{0} wall/reflect{1} units box", form_.types[species],
                 faces);
        }
    }

    void write_run() {
        if (box_.flat)
            line("fix plane all enforce2d");
        const std::int64_t steps = scene_.get(keys::steps), every = std::max<std::int64_t>(1, steps / 10);
        line("\ncompute_modify thermo_temp extra/dof {}",
             box_.dimensions() * static_cast<double>(all_.size()) -
                 degrees_of_freedom(scene_, box_, all_.size(), setup_.topology.pinned.size()));
        line("thermo_style custom step temp pe ke etotal press\nthermo_modify norm no format float %.12g\nthermo {}",
             every);
        line("dump frames all custom {} dump.lammpstrj id type x y z vx vy vz mass{}", every,
             deck_.atom_style == "sphere" ? " radius" : "");
        line("dump_modify frames sort id format float %.12g{}\ntimestep {}\nrun {}",
             units_.name == "lj" ? "" : " units yes", scene_.get(keys::dt), steps);
    }

    const Setup& setup_;
    const Scene& scene_;
    const Particles& all_;
    const Box& box_;
    const Units& units_;
    const LammpsForm form_;
    LammpsDeck deck_;
};

} // namespace

LammpsDeck LammpsDeck::of(const Setup& setup) {
    return DeckWriter(setup).write();
}

} // namespace nanscope
