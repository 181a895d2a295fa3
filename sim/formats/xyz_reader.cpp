#include "sim/base/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/row_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

std::unique_ptr<FrameReader> open_csv_reader(InputStream stream, const ReadOptions& options);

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

void read_declared_rows(InputStream& stream, std::int64_t count, const std::vector<ColumnRole>& roles,
                        ParticleFile& file) {
    if (!has_position_axis(roles, 0) || !has_position_axis(roles, 1))
        throw stream.error("Properties names no pos column");
    if (!has_position_axis(roles, 2))
        file.notes.push_back(stream.name() + ": no column gives z, so that is 0");
    RowReader rows(stream, roles, file, count);
    Words words;
    for_each_row(stream, count, [&] {
        if (rows.scan() == "")
            return rows.keep();
        split_words(stream.line(), words);
        rows.read(words);
    });
    rows.finish();
}

/// What the rows hold where no Properties key says. By convention that is a species and x, y, z, but programs also
/// write bare coordinates, or whole float4s.
struct PlainLayout {
    bool has_species = true;
    std::string note;
};

bool is_type_number(double number) {
    return number >= 0 && std::isfinite(number) && number == std::floor(number);
}

/// Judges by the first rows, and leaves the stream where it was.
PlainLayout guess_plain_layout(InputStream& stream, std::int64_t count) {
    const InputStream::Place start = stream.place();
    bool starts_with_numbers = true, may_be_types = true, looks_like_types = true, may_have_two_labels = true;
    bool has_fractions = false;
    std::size_t widest = 0;
    Words words;
    const auto is_integer = [](std::string_view word) { return parse_integer(word).has_value(); };
    const auto is_real = [&](std::string_view word) { return !is_integer(word) && parse_printed_number(word); };
    for (std::int64_t row = 0; row < std::min<std::int64_t>(count, 1000) && stream.next_filled_line(); ++row) {
        split_words(stream.line(), words);
        const std::optional<double> first = parse_printed_number(words[0]);
        starts_with_numbers &= first.has_value();
        may_be_types &= is_type_number(first.value_or(0));
        looks_like_types &= is_integer(words[0]);
        has_fractions |= std::ranges::any_of(words, is_real);
        may_have_two_labels &= words.size() >= 5 && !is_real(words[0]) && is_integer(words[1]) &&
                               std::all_of(words.begin() + 2, words.begin() + 5, is_real);
        widest = std::max(widest, words.size());
    }
    stream.go_to(start);
    if (widest > 0 && may_have_two_labels)
        throw stream.error("the second column holds only whole numbers, so it is unclear whether it is x or a label: "
                           "name the columns in this line, as in Properties=id:I:1:species:S:1:pos:R:3");
    if (widest == 0 || !starts_with_numbers)
        return {};
    if (widest == 3)
        return {false};
    if (!may_be_types)
        return {false, "the first column holds no species, so the rows are read as x, y, z and further columns"};
    if (looks_like_types && has_fractions)
        return {};
    return {true, "the first column holds whole numbers, so it is read as the species; if it is x, name the columns in "
                  "the second line, as in Properties=pos:R:3:w:R:1"};
}

void read_plain_rows(InputStream& stream, std::int64_t count, const PlainLayout& layout, ParticleFile& file) {
    std::vector<ColumnRole> roles = declared_roles(stream, layout.has_species ? "species:S:1:pos:R:3" : "pos:R:3");
    const std::size_t named = roles.size();
    std::optional<RowReader> rows;
    bool has_longer_rows = false;
    Words words;
    for_each_row(stream, count, [&] {
        if (rows && rows->scan() == "")
            return rows->keep();
        split_words(stream.line(), words);
        if (!rows) {
            while (roles.size() < words.size())
                roles.push_back(ColumnRole::unnamed(roles.size()));
            rows.emplace(stream, roles, file, count);
        }
        // Some rows may carry a remark or a flag that others lack. The dash makes text of such a column.
        has_longer_rows |= words.size() > roles.size();
        if (words.size() >= named)
            words.resize(roles.size(), "-");
        rows->read(words);
    });
    if (rows)
        rows->finish();
    for (const std::string& name : file.particles.species_names)
        if (!is_type_number(parse_number(name).value_or(0)))
            throw stream.error(fmt::format("the first column began as the species, but also holds {}; if it is x, name "
                                           "the columns in each frame's second line, as in Properties=pos:R:3:w:R:1",
                                           in_quotes(name)));
    if (!layout.note.empty())
        file.notes.push_back(stream.name() + ": " + layout.note);
    if (has_longer_rows)
        file.notes.push_back(stream.name() + ": ignoring the columns that a frame's first row lacks");
}

bool is_row_of_numbers(std::string_view line) {
    const Words words = split(line, " \t\r,");
    return words.size() >= 3 &&
           std::ranges::all_of(words, [](std::string_view word) { return parse_printed_number(word).has_value(); });
}

/// The layout of plain rows is guessed once, so that all frames are read alike.
bool parse_xyz_frame(InputStream& stream, ParticleFile* file, const Texts& columns, std::optional<PlainLayout>& plain) {
    const bool is_first = stream.place().offset == 0;
    if (!stream.next_filled_line())
        return false;
    const Words first = split(stream.line(), " \t\r");
    if (!parse_number(first[0]) || is_row_of_numbers(stream.line()) || (!is_first && first.size() > 3))
        stream.refuse_line(
            is_first ? fmt::format("an XYZ file is UTF-8 text that starts with the number of particles, not with {}",
                                   in_quotes(trimmed(stream.line())))
                     : "more rows follow than the frame's first line announces");
    const std::int64_t count = count_in(stream, first[0], "the number of particles", most_particles);
    if (!stream.next_line())
        throw TruncatedFile("the file is truncated: it ends after the number of particles", stream.where());
    const std::string comment(stream.line());
    HeaderKeys keys = file || !plain ? header_keys(comment) : HeaderKeys();
    if (!plain && count > 0 && !keys.contains("properties") && columns.empty())
        plain = guess_plain_layout(stream, count);
    if (!file) {
        for_each_row(stream, count, {});
        return true;
    }
    file->cell = xyz_cell(stream, keys);
    file->cell_origin = stream.where();
    file->step = parse_integer(keys.contains("step") ? keys["step"] : keys["timestep"]);
    // LAMMPS's plain XYZ has the comment "Atoms. Timestep: 5", and a time may follow.
    if (const Words words = split(comment, " \t\r"); words.size() > 2 && words[1] == "Timestep:")
        file->step = parse_integer(words[2]);
    file->time = parse_number(keys["time"]);
    file->units = keys["nanscope_units"];
    if (!columns.empty())
        read_declared_rows(stream, count, roles_of_given_columns(columns, stream.name()), *file);
    else if (keys.contains("properties"))
        read_declared_rows(stream, count, declared_roles(stream, keys["properties"]), *file);
    else
        read_plain_rows(stream, count, plain.value_or(PlainLayout()), *file);
    if (file->cell && file->cell->span_missing_edges(file->particles.positions))
        file->notes.push_back(
            fmt::format("{}: the cell's open edges have no length, so they span the particles", stream.name()));
    return true;
}

FrameParser xyz_parser(const Texts& columns) {
    return [columns, plain = std::optional<PlainLayout>()](InputStream& stream, ParticleFile* file) mutable {
        return parse_xyz_frame(stream, file, columns, plain);
    };
}

} // namespace

std::unique_ptr<FrameReader> open_xyz_reader(InputStream stream, const ReadOptions& options) {
    // Scanners and many programs call a bare table of points .xyz.
    stream.go_to({});
    if (stream.next_filled_line() && is_row_of_numbers(stream.line()))
        return open_csv_reader(std::move(stream), options);
    return open_text_reader(std::move(stream), options, xyz_parser(options.columns));
}

} // namespace nanscope
