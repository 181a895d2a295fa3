#include "sim/base/text.h"
#include "sim/formats/atom_columns.h"
#include "sim/formats/atom_styles.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

std::string style_that_keeps_most(const ParticleFile& frame) {
    const bool charged = !frame.particles.charges.empty();
    if (!frame.bonds.empty() || !frame.angles.empty() || frame.extra("mol"))
        return charged ? "full" : frame.angles.empty() ? "bond" : "angle";
    return charged ? "charge" : frame.particles.radii.empty() ? "atomic" : "sphere";
}

class DataWriter {
public:
    DataWriter(OutputStream& stream, ParticleFile& frame, const std::string& style, std::set<std::string>& notes)
        : stream_(stream), frame_(frame), all_(frame.particles), style_(style),
          columns_(split(std::ranges::find(atom_styles, style, &AtomStyle::name)->columns, " ")), notes_(notes),
          cell_(upright_cell(frame, notes)) {
        if (all_.species.empty()) {
            frame.particles.species.resize(all_.size());
            frame.particles.species_names = {"1"};
        }
        types_ = lammps_types(all_.species_names);
        shift_ = all_.ids.empty() || std::ranges::count(all_.ids, 0) > 0 ? 1 : 0;
        if (shift_ > 0 && !all_.ids.empty())
            notes.insert("each id is raised by 1, as LAMMPS has no atom 0");
        note_losses();
    }

    void write() {
        write_header();
        if (style_ != "sphere")
            write_masses();
        if (all_.size() == 0)
            return;
        write_atoms();
        if (!all_.velocities.empty())
            write_velocities();
        for (std::size_t bond = 0; has("mol") && bond < frame_.bonds.size(); ++bond)
            stream_.write(fmt::format("{}{} {} {} {}\n", bond == 0 ? "\nBonds\n\n" : "", bond + 1,
                                      frame_.bonds[bond].type, frame_.bonds[bond].a + shift_,
                                      frame_.bonds[bond].b + shift_));
        for (std::size_t number = 0; has("mol") && number < frame_.angles.size(); ++number) {
            const auto& [left, corner, right] = frame_.angles[number];
            stream_.write(fmt::format("{}{} 1 {} {} {}\n", number == 0 ? "\nAngles\n\n" : "", number + 1, left + shift_,
                                      corner + shift_, right + shift_));
        }
    }

private:
    bool has(std::string_view column) const { return std::ranges::count(columns_, column) > 0; }
    std::int64_t type_count() const { return std::ranges::max(types_); }
    double mass_of(std::size_t row) const { return all_.masses.empty() ? 1 : all_.masses[row]; }
    double radius_of(std::size_t row) const { return all_.radii.empty() ? 0.5 : all_.radii[row]; }

    const ExtraColumn* whole_extra(std::string_view name) const {
        const ExtraColumn* column = frame_.extra(name);
        return column && column->is_whole() ? column : nullptr;
    }

    void note_losses() {
        Texts lost;
        for (const auto& [name, is_lost] : {std::pair("the radii", !all_.radii.empty() && !has("diameter")),
                                            {"the spins", !all_.spins.empty() && !has("diameter")},
                                            {"the charges", !all_.charges.empty() && !has("q")},
                                            {"the bonds", !frame_.bonds.empty() && !has("mol")},
                                            {"the types of the angles", frame_.angle_coefficients.rows.size() > 1}})
            if (is_lost)
                lost.emplace_back(name);
        for (const ExtraColumn& extra : frame_.extras)
            if (!(extra.name == "mol" && has("mol")) && extra.name != "ix" && extra.name != "iy" &&
                extra.name != "iz" && extra.name != "type")
                lost.push_back("the column " + in_quotes(extra.name));
        if (!lost.empty())
            notes_.insert(fmt::format("the atom style {} has no place for {}", style_, join(lost, ", ")));
    }

    void write_header() {
        std::string text = fmt::format("LAMMPS data file written by Nanscope{}\n\n",
                                       frame_.units.empty() ? "" : ", units = " + as_word(frame_.units));
        for (std::size_t species = 0; species < types_.size(); ++species)
            if (all_.species_names[species] != std::to_string(types_[species]))
                text += fmt::format("# type {} is {}\n", types_[species], as_word(all_.species_names[species]));
        text += fmt::format("{} atoms\n{} atom types\n", all_.size(), type_count());
        if (has("mol") && !frame_.bonds.empty())
            text += fmt::format("{} bonds\n{} bond types\n", frame_.bonds.size(),
                                std::ranges::max(frame_.bonds, {}, &FileBond::type).type);
        if (has("mol") && !frame_.angles.empty())
            text += fmt::format("{} angles\n1 angle types\n", frame_.angles.size());
        text += '\n';
        for (int axis = 0; axis < 3; ++axis)
            text += fmt::format("{0} {1} {2}lo {2}hi\n", cell_.origin[axis],
                                cell_.origin[axis] + cell_.edges[axis][axis], "xyz"[axis]);
        if (cell_.is_skewed())
            text += fmt::format("{} {} {} xy xz yz\n", cell_.edges[1].x, cell_.edges[2].x, cell_.edges[2].y);
        stream_.write(text);
    }

    void write_masses() {
        if (all_.masses.empty())
            return;
        std::map<std::int64_t, std::size_t> first_of_type;
        for (std::size_t row = 0; row < all_.size(); ++row)
            if (mass_of(first_of_type.emplace(types_[all_.species[row]], row).first->second) != mass_of(row))
                notes_.insert(fmt::format(
                    "the atom style {} has one mass for each type, so each takes that of its first particle", style_));
        stream_.write("\nMasses\n\n");
        for (std::int64_t type = 1; type <= type_count(); ++type) {
            const auto first = first_of_type.find(type);
            const std::string name =
                first == first_of_type.end() ? "" : all_.species_names[all_.species[first->second]];
            stream_.write(fmt::format("{} {}{}\n", type, name.empty() ? 1 : mass_of(first->second),
                                      name.empty() || name == std::to_string(type) ? "" : " # " + as_word(name)));
        }
    }

    void add_ids(OutputTable& table) const {
        table.add_whole("id", [this](std::size_t row) { return frame_.id_of(row) + shift_; });
    }

    void write_atoms() {
        OutputTable table(frame_, as_word);
        const auto add_extra = [&](std::string_view name) {
            table.add_whole("", [own = whole_extra(name)](std::size_t row) {
                return own ? static_cast<std::int64_t>(own->numbers[row]) : 0;
            });
        };
        add_ids(table);
        if (has("mol"))
            add_extra("mol");
        table.add_whole("type", [this](std::size_t row) { return types_[all_.species[row]]; });
        if (has("q"))
            table.add_real("q", [this](std::size_t row) { return all_.charges.empty() ? 0 : all_.charges[row]; });
        if (has("diameter")) {
            table.add_real("diameter", [this](std::size_t row) { return 2 * radius_of(row); });
            table.add_real("density", [this](std::size_t row) { return mass_of(row) / sphere_volume(radius_of(row)); });
        }
        table.add("", all_.positions);
        if (whole_extra("ix"))
            std::ranges::for_each(std::array{"ix", "iy", "iz"}, add_extra);
        stream_.write(fmt::format("\nAtoms # {}\n\n", style_));
        table.write_rows(stream_, ' ');
    }

    void write_velocities() {
        OutputTable table(frame_, as_word);
        add_ids(table);
        table.add("v", all_.velocities);
        for (int axis = 0; axis < 3 && has("diameter"); ++axis)
            table.add_real("",
                           [this, axis](std::size_t row) { return all_.spins.empty() ? 0 : all_.spins[row][axis]; });
        stream_.write("\nVelocities\n\n");
        table.write_rows(stream_, ' ');
    }

    OutputStream& stream_;
    const ParticleFile& frame_;
    const Particles& all_;
    std::string style_;
    std::vector<std::string_view> columns_;
    std::set<std::string>& notes_;
    UnitCell cell_;
    std::vector<std::int64_t> types_;
    std::int64_t shift_ = 0;
};

void write_data_file(OutputStream& stream, ParticleFile& frame, const std::string& atom_style,
                     std::set<std::string>& notes) {
    const AtomStyle* asked = atom_style_named(atom_style.substr(0, atom_style.find(' ')));
    if (!asked && !atom_style.empty())
        throw InputError(unknown_atom_style(atom_style));
    const std::string style = asked && asked->is_written ? std::string(asked->name) : style_that_keeps_most(frame);
    if (asked && !asked->is_written)
        notes.insert(fmt::format("the atom style {} is only read, so {} is written", asked->name, style));
    DataWriter(stream, frame, style, notes).write();
}

} // namespace

std::unique_ptr<ParticleWriter> open_data_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                 const std::vector<std::uint64_t>& layout) {
    return open_text_writer(
        std::move(file), options, layout,
        [style = options.atom_style](OutputStream& stream, ParticleFile& frame, std::size_t,
                                     std::set<std::string>& notes) { write_data_file(stream, frame, style, notes); });
}

} // namespace nanscope
