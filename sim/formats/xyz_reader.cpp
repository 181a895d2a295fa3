#include "sim/core/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/row_reader.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

using HeaderKeys = std::map<std::string, std::string>;

/// After the first character, which opens the value.
std::size_t find_unescaped(std::string_view text, char closing) {
    for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1)
        if (text[at] == closing)
            return at;
    return std::string_view::npos;
}

/// The key=value pairs of an extended XYZ comment line, keys in lower case. Free text yields none.
HeaderKeys header_keys(std::string_view line) {
    HeaderKeys keys;
    for (std::size_t equals = line.find('='); equals != std::string_view::npos; equals = line.find('=')) {
        const Words before = split(line.substr(0, equals), " \t");
        line = trimmed(line.substr(equals + 1));
        const std::size_t bracket = line.empty() ? std::string_view::npos : std::string_view("\"'{[").find(line[0]);
        const bool enclosed = bracket != std::string_view::npos;
        const std::size_t end = !enclosed                ? line.find_first_of(" \t")
                                : line.starts_with("[[") ? line.find("]]")
                                                         : find_unescaped(line, "\"'}]"[bracket]);
        if (!before.empty())
            keys[lower_case(before.back())] = line.substr(0, end).substr(enclosed ? 1 : 0);
        line = end == std::string_view::npos ? "" : line.substr(end + 1);
    }
    return keys;
}

Words header_list(const InputStream& stream, const HeaderKeys& keys, const std::string& key, std::size_t length) {
    const auto entry = keys.find(lower_case(key));
    if (entry == keys.end())
        return {};
    Words words = split(entry->second, " \t,[]");
    if (words.size() != length)
        stream.refuse_line(fmt::format("{} needs {} values, not {}", key, length, words.size()));
    return words;
}

std::optional<UnitCell> xyz_cell(const InputStream& stream, const HeaderKeys& keys) {
    const Words lattice = header_list(stream, keys, "Lattice", 9);
    if (lattice.empty())
        return std::nullopt;
    const Words origin = header_list(stream, keys, "Origin", 3), periodic = header_list(stream, keys, "pbc", 3);
    const Words boundaries = header_list(stream, keys, "nanscope_boundary", 3);
    UnitCell cell;
    for (std::size_t row = 0; row < 3; ++row) {
        const auto edge = static_cast<int>(row);
        cell.origin[edge] = origin.empty() ? 0 : number_in(stream, origin[row]);
        for (std::size_t column = 0; column < 3; ++column)
            cell.edges[edge][static_cast<int>(column)] = number_in(stream, lattice[3 * row + column]);
        const std::string flag = periodic.empty() ? "t" : lower_case(periodic[row]);
        cell.boundary[row] = flag.starts_with('t') || flag == "1" ? Boundary::Periodic : Boundary::Open;
        if (!boundaries.empty())
            cell.boundary[row] = boundary_named(boundaries[row]).value_or(cell.boundary[row]);
    }
    return cell;
}

std::vector<ColumnRole> declared_roles(const InputStream& stream, std::string_view properties) {
    const Words parts = split(properties, ":");
    std::vector<ColumnRole> roles;
    for (std::size_t i = 0; i < parts.size() && roles.size() <= most_columns; i += 3) {
        const std::int64_t width = i + 2 < parts.size() ? parse_integer(parts[i + 2]).value_or(0) : 0;
        if (width < 1 || width > static_cast<std::int64_t>(most_columns))
            stream.refuse_line("Properties must list name:type:width for each column, as in species:S:1:pos:R:3");
        const std::string name(parts[i]), type = lower_case(parts[i + 1]);
        const bool is_triple = name.size() > 1 && ColumnRole::named(name + 'x').field != ColumnRole::Field::Extra;
        if (is_triple && width != 3)
            throw stream.error(fmt::format("the column {} must have width 3, not {}", name, width));
        for (int part = 0; part < width; ++part) {
            ColumnRole role = is_triple    ? ColumnRole::named(name + "xyz"[part])
                              : width == 1 ? ColumnRole::named(name)
                                           : ColumnRole{.name = fmt::format("{}[{}]", name, part + 1)};
            role.is_text = type == "s" || type == "l";
            roles.push_back(role);
        }
    }
    return roles;
}

void read_xyz_rows(InputStream& stream, std::int64_t count, const HeaderKeys& keys, ParticleFile& file) {
    const bool is_declared = keys.contains("properties");
    RowReader rows(stream, declared_roles(stream, is_declared ? keys.at("properties") : "species:S:1:pos:R:3"), file,
                   count);
    if (!rows.has(ColumnRole::Field::Position))
        throw stream.error("Properties names no pos column");
    Words words;
    for_each_row(stream, count, [&] {
        const bool ignores_the_rest = !is_declared && !file.notes.empty();
        if (const auto rest = rows.scan(); rest && (rest->empty() || ignores_the_rest))
            return rows.keep();
        split_words(stream.line(), words);
        if (!is_declared && words.size() > rows.width()) {
            words.resize(rows.width());
            if (file.notes.empty())
                file.notes.push_back(stream.name() +
                                     ": ignoring the columns after x, y and z, as no Properties key names them");
        }
        rows.read(words);
    });
    rows.finish();
}

} // namespace

bool parse_xyz_frame(InputStream& stream, ParticleFile* file) {
    const bool is_first = stream.place().offset == 0;
    if (!stream.next_filled_line())
        return false;
    const Words first = split(stream.line(), " \t\r");
    if (!parse_number(first[0]) || (!is_first && first.size() > 3))
        stream.refuse_line(
            is_first ? fmt::format("an XYZ file is UTF-8 text that starts with the number of particles, not with {}",
                                   in_quotes(trimmed(stream.line())))
                     : "more rows follow than the frame's first line announces");
    const std::int64_t count = count_in(stream, first[0], "the number of particles", most_particles);
    if (!stream.next_line())
        throw TruncatedFile("the file is truncated: it ends after the number of particles", stream.where());
    if (!file) {
        for_each_row(stream, count, {});
        return true;
    }
    HeaderKeys keys = header_keys(stream.line());
    file->cell = xyz_cell(stream, keys);
    file->cell_origin = stream.where();
    file->step = parse_integer(keys.contains("step") ? keys["step"] : keys["timestep"]);
    // LAMMPS's plain XYZ has the comment "Atoms. Timestep: 5", and a time may follow.
    if (const Words words = split(stream.line(), " \t\r"); words.size() > 2 && words[1] == "Timestep:")
        file->step = parse_integer(words[2]);
    file->time = parse_number(keys["time"]);
    file->units = keys["nanscope_units"];
    read_xyz_rows(stream, count, keys, *file);
    if (file->cell && file->cell->span_missing_edges(file->particles.positions))
        file->notes.push_back(
            fmt::format("{}: the cell's open edges have no length, so they span the particles", stream.name()));
    return true;
}

} // namespace nanscope
