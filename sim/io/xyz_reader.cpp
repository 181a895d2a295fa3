#include "sim/io/xyz_reader.h"

#include "sim/core/text.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <istream>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace nanscope {
namespace {

using Words = std::vector<std::string_view>;
using HeaderKeys = std::map<std::string, std::string>;

constexpr std::string_view blanks = " \t\r";

/// The key=value pairs of an extended XYZ comment line, keys in lower case. Free text yields none.
HeaderKeys header_keys(std::string_view line) {
    HeaderKeys keys;
    for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
        const Words before = split(line.substr(0, equals), blanks);
        line = trimmed(line.substr(equals + 1));
        const std::size_t bracket = line.empty() ? std::string_view::npos : std::string_view("\"'{[").find(line[0]);
        const bool enclosed = bracket != std::string_view::npos;
        const std::size_t end = !enclosed                ? line.find_first_of(blanks)
                                : line.starts_with("[[") ? line.find("]]")
                                                         : line.find("\"'}]"[bracket], 1);
        if (!before.empty())
            keys[lower_case(before.back())] = line.substr(0, end).substr(enclosed ? 1 : 0);
        line = end == std::string_view::npos ? "" : line.substr(end + 1);
    }
    return keys;
}

/// Where each field starts in a row.
struct Columns {
    std::optional<std::size_t> species, position, velocity, momentum, mass, radius, id, charge, spin;
    std::size_t width = 0;
    bool declared = false; ///< by a Properties key, so every row has exactly this width
};

class XyzReader {
public:
    XyzReader(std::istream& stream, std::string name) : stream_(stream), name_(std::move(name)) {}

    ParticleFile read() {
        const std::int64_t count = read_count();
        if (!next_line())
            throw truncated(0, count);
        const HeaderKeys keys = header_keys(line_);
        read_cell(keys);
        const auto properties = keys.find("properties");
        const Columns columns = properties == keys.end() ? Columns{.species = 0, .position = 1, .width = 4}
                                                         : declared_columns(properties->second);
        for (std::int64_t row = 0; row < count; ++row) {
            if (!next_filled_line())
                throw truncated(row, count);
            read_row(columns);
        }
        if (next_filled_line()) {
            if (!parse_integer(trimmed(line_)))
                throw error(fmt::format("the first line announces {}, but more follow", counted(count, "particle")));
            file_.notes.push_back(fmt::format("{} holds several frames; the first is used", name_));
        }
        return std::move(file_);
    }

private:
    InputError error(const std::string& cause) const { return InputError(cause, {name_, line_number_}); }

    InputError truncated(std::int64_t found, std::int64_t count) const {
        return error(fmt::format("the file is truncated: it ends after {} of {}", with_commas(found),
                                 counted(count, "particle")));
    }

    bool next_line() {
        if (!std::getline(stream_, line_))
            return false;
        if (++line_number_ == 1 && line_.starts_with("\xEF\xBB\xBF"))
            line_.erase(0, 3);
        return true;
    }

    bool next_filled_line() {
        while (next_line())
            if (!trimmed(line_).empty())
                return true;
        return false;
    }

    double number(std::string_view word) const {
        if (const std::optional<double> value = parse_number(word))
            return *value;
        throw error(fmt::format("{} is not a number", in_quotes(word)));
    }

    std::int64_t read_count() {
        if (!next_filled_line())
            throw error("the file is empty");
        const std::optional<std::int64_t> count = parse_integer(split(line_, blanks).front());
        if (!count || *count < 0)
            throw error(fmt::format("an XYZ file is UTF-8 text that starts with the number of particles, not with {}",
                                    in_quotes(trimmed(line_))));
        return *count;
    }

    Words header_list(const HeaderKeys& keys, const std::string& key, std::size_t length) const {
        const auto entry = keys.find(lower_case(key));
        if (entry == keys.end())
            return {};
        Words words = split(entry->second, " \t,[]");
        if (words.size() != length)
            throw error(fmt::format("{} needs {} values, not {}", key, length, words.size()));
        return words;
    }

    void read_cell(const HeaderKeys& keys) {
        const Words lattice = header_list(keys, "Lattice", 9);
        if (lattice.empty())
            return;
        const Words origin = header_list(keys, "Origin", 3);
        const Words periodic = header_list(keys, "pbc", 3);
        const Words boundaries = header_list(keys, "nanscope_boundary", 3);

        FileCell cell{.origin = {name_, line_number_}};
        for (std::size_t row = 0; row < 3; ++row) {
            const auto axis = static_cast<int>(row);
            const double edge = number(lattice[4 * row]);
            cell.box.lo[axis] = origin.empty() ? 0 : number(origin[row]);
            cell.box.hi[axis] = cell.box.lo[axis] + edge;
            for (std::size_t column = 0; column < 3; ++column)
                cell.skewed |= column != row && std::abs(number(lattice[3 * row + column])) > 1e-12 * std::abs(edge);

            const std::string flag = periodic.empty() ? "t" : lower_case(periodic[row]);
            cell.box.boundary[row] = flag.starts_with('t') || flag == "1" ? Boundary::Periodic : Boundary::Open;
            if (!boundaries.empty())
                cell.box.boundary[row] = boundary_named(boundaries[row]).value_or(cell.box.boundary[row]);
        }
        file_.cell = cell;
    }

    Columns declared_columns(std::string_view properties) {
        struct Known {
            std::optional<std::size_t> Columns::*column;
            std::int64_t width;
            Words names;
        };
        static const std::vector<Known> known{
            {&Columns::species, 1, {"species", "element", "type"}},
            {&Columns::position, 3, {"pos", "position", "positions"}},
            {&Columns::velocity, 3, {"vel", "velo", "velocity", "velocities"}},
            {&Columns::momentum, 3, {"momenta", "momentum"}},
            {&Columns::mass, 1, {"mass", "masses"}},
            {&Columns::radius, 1, {"radius", "radii"}},
            {&Columns::charge, 1, {"charge", "charges", "initial_charges"}},
            {&Columns::spin, 3, {"omega"}},
            {&Columns::id, 1, {"id", "ids"}},
        };
        const Words parts = split(properties, ":");
        Columns columns{.declared = true};
        Texts ignored;
        for (std::size_t i = 0; i < parts.size(); i += 3) {
            const std::int64_t width = i + 2 < parts.size() ? parse_integer(parts[i + 2]).value_or(0) : 0;
            if (width < 1 || width > 10000)
                throw error("Properties must list name:type:width for each column, as in species:S:1:pos:R:3");
            const std::string name = lower_case(parts[i]);
            const auto field =
                std::ranges::find_if(known, [&](const Known& k) { return std::ranges::count(k.names, name); });
            if (field != known.end() && field->width != width)
                throw error(fmt::format("the column {} must have width {}, not {}", name, field->width, width));
            if (field != known.end() && !(columns.*field->column))
                columns.*field->column = columns.width;
            else if (name != "forces")
                ignored.push_back(in_quotes(parts[i]));
            columns.width += static_cast<std::size_t>(width);
        }
        if (!columns.position)
            throw error("Properties names no pos column");
        if (columns.momentum && !columns.velocity && !columns.mass)
            throw error("the file gives momenta but no masses, so its velocities are unknown: add a masses column");
        if (!ignored.empty())
            file_.notes.push_back(fmt::format("{}: ignoring the columns {}", name_, join(ignored, ", ")));
        return columns;
    }

    void read_row(const Columns& columns) {
        const Words words = split(line_, blanks);
        if (words.size() < columns.width || (columns.declared && words.size() > columns.width))
            throw error(fmt::format("this row has {} where {} are expected{}", counted(std::ssize(words), "column"),
                                    columns.width, stream_.eof() ? ": the file is truncated" : ""));
        Particles& particles = file_.particles;
        if (words.size() > columns.width && particles.size() == 0)
            file_.notes.push_back(fmt::format("{}: ignoring the columns after x, y and z, as no Properties key "
                                              "names them",
                                              name_));

        const auto triple = [&](std::size_t first) {
            return Vec3{number(words[first]), number(words[first + 1]), number(words[first + 2])};
        };
        const auto amount = [&](std::size_t column, std::string_view what) {
            const double value = number(words[column]);
            if (value < 0 && std::isfinite(value))
                throw error(fmt::format("the {} must not be negative, but is {}", what, value));
            return value;
        };
        particles.positions.push_back(triple(columns.position.value()));
        if (columns.mass)
            particles.masses.push_back(amount(*columns.mass, "mass"));
        if (columns.radius)
            particles.radii.push_back(amount(*columns.radius, "radius"));
        if (columns.charge)
            particles.charges.push_back(number(words[*columns.charge]));
        if (columns.spin)
            particles.spins.push_back(triple(*columns.spin));
        if (columns.velocity)
            particles.velocities.push_back(triple(*columns.velocity));
        else if (columns.momentum)
            particles.velocities.push_back(triple(*columns.momentum) / particles.masses.back());
        if (columns.species)
            particles.species.push_back(particles.species_index(words[*columns.species]));
        if (columns.id) {
            const std::optional<std::int64_t> id = parse_integer(words[*columns.id]);
            if (!id || *id < 0 || *id > std::int64_t{1} << 53)
                throw error(
                    fmt::format("the id {} is not a whole number from 0 to 2^53", in_quotes(words[*columns.id])));
            particles.ids.push_back(*id);
        }
    }

    std::istream& stream_;
    std::string name_;
    std::string line_;
    int line_number_ = 0;
    ParticleFile file_;
};

} // namespace

ParticleFile read_xyz(std::istream& stream, const std::string& name) {
    return XyzReader(stream, name).read();
}

} // namespace nanscope
