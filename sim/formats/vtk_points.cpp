#include "sim/formats/vtk_points.h"

#include "sim/base/text.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

namespace nanscope {

namespace {

// The names of field data. ParaView knows the first, and VisIt the second.
constexpr const char *vtk_time = "TimeValue", *vtk_step = "CYCLE";
/// Its origin, its three edges, and the kinds of its boundaries by their places in the list below.
constexpr const char* vtk_cell = "nanscope_cell";
constexpr std::array vtk_boundaries{Boundary::Periodic, Boundary::Wall, Boundary::Open};
/// The first is that of type 1.
constexpr const char *vtk_type_names = "nanscope_type_names", *vtk_units = "nanscope_units";

std::optional<UnitCell> cell_in(const Numbers& numbers) {
    UnitCell cell;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const double kind = numbers.size() == 15 ? numbers[12 + axis] : -1;
        if (kind != 0 && kind != 1 && kind != 2)
            return std::nullopt;
        cell.boundary[axis] = vtk_boundaries[static_cast<std::size_t>(kind)];
        cell.origin[static_cast<int>(axis)] = numbers[axis];
        cell.edges[static_cast<int>(axis)] = {numbers[3 * axis + 3], numbers[3 * axis + 4], numbers[3 * axis + 5]};
    }
    return cell;
}

/// False if it means nothing here.
bool take_field_data(const NamedArray& array, ParticleFile& file) {
    const std::string name = lower_case(array.name);
    const bool is_number = array.numbers.size() == 1;
    if (is_number && (name == "timevalue" || name == "time" || name == "t")) {
        file.time = array.numbers[0];
    } else if (is_number && (name == "cycle" || name == "step") && std::abs(array.numbers[0]) <= 0x1p53) {
        file.step = static_cast<std::int64_t>(array.numbers[0]);
    } else if (name == vtk_cell) {
        file.cell = cell_in(array.numbers);
        return file.cell.has_value();
    } else if (name == vtk_units && array.words.size() == 1) {
        file.units = array.words[0];
    } else if (name == vtk_type_names && std::ranges::count(array.words, "") == 0) {
        for (std::string& species : file.particles.species_names)
            if (const std::int64_t type = parse_integer(species).value_or(0);
                type >= 1 && type <= std::ssize(array.words))
                species = array.words[static_cast<std::size_t>(type - 1)];
        file.sort_species();
    } else {
        return false;
    }
    return true;
}

Numbers flattened(const Vectors& vectors) {
    Numbers numbers;
    numbers.reserve(3 * vectors.size());
    for (const Vec3& vector : vectors)
        numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
    return numbers;
}

} // namespace

void VtkPoints::ignore(const std::string& what, const std::string& path) {
    if (std::string note = fmt::format("{}: ignoring {}", path, what); std::ranges::count(notes, note) == 0)
        notes.push_back(std::move(note));
}

void VtkPoints::append(VtkPoints piece, const std::string& path) {
    std::ranges::move(piece.notes, std::back_inserter(notes));
    if (field_data.empty())
        field_data = std::move(piece.field_data);
    // A process that holds no particles often writes no arrays either.
    if (arrays.empty() || arrays[0].rows() == 0) {
        arrays = std::move(piece.arrays);
        is_single = piece.is_single;
        return;
    }
    if (piece.arrays.empty() || piece.arrays[0].rows() == 0)
        return;
    is_single &= piece.is_single;
    const auto leave_out = [&](const NamedArray& array) {
        ignore(fmt::format("the array {}, which not all pieces have alike", in_quotes(array.name)), path);
    };
    std::vector<NamedArray> joined;
    for (NamedArray& array : arrays) {
        const auto more = std::ranges::find(piece.arrays, array.name, &NamedArray::name);
        if (more == piece.arrays.end() || more->components != array.components ||
            more->words.empty() != array.words.empty()) {
            leave_out(array);
            continue;
        }
        array.numbers.insert(array.numbers.end(), more->numbers.begin(), more->numbers.end());
        array.words.insert(array.words.end(), more->words.begin(), more->words.end());
        joined.push_back(std::move(array));
        piece.arrays.erase(more);
    }
    std::ranges::for_each(piece.arrays, leave_out);
    arrays = std::move(joined);
}

ParticleFile frame_of(const VtkPoints& points, const std::string& path) {
    ParticleFile file{.cell_origin = {path}, .is_single = points.is_single, .notes = points.notes};
    if (!points.arrays.empty())
        fill_from_arrays(file, points.arrays, path);
    Texts unknown;
    for (const NamedArray& array : points.field_data)
        if (!take_field_data(array, file))
            unknown.push_back(in_quotes(array.name));
    if (!unknown.empty())
        file.notes.push_back(fmt::format("{}: ignoring the field data {}", path, join(unknown, ", ")));
    return file;
}

VtkOutput::VtkOutput(const ParticleFile& frame, std::set<std::string>& notes) {
    const Particles& all = frame.particles;
    const Scalar real{'f', frame.is_single ? 4U : 8U}, whole{'i', 4}, wide{'i', 8}, exact{'f', 8};
    const auto add = [&](const std::string& name, Scalar scalar, std::size_t components, Numbers numbers) {
        const auto is_namesake = [&](const VtkOutputArray& other) { return other.array.name == name; };
        if (std::ranges::any_of(point_data, is_namesake))
            notes.insert(fmt::format("of the columns named {}, only the first is kept", in_quotes(name)));
        else if (!numbers.empty())
            point_data.push_back({{name, components, std::move(numbers)}, scalar});
    };
    points = {{"points", 3, flattened(all.positions)}, real};
    const bool has_wide_ids = std::ranges::any_of(all.ids, [](std::int64_t id) { return id > INT32_MAX; });
    add("id", has_wide_ids ? wide : whole, 1, {all.ids.begin(), all.ids.end()});

    // ParaView colours by numbers, so the names go beside them.
    const std::vector<std::int64_t> types = lammps_types(all.species_names);
    Numbers type_numbers(all.species.size());
    std::ranges::transform(all.species, type_numbers.begin(), [&](std::uint32_t species) { return types[species]; });
    add(frame.extra("type") ? "species" : "type", whole, 1, std::move(type_numbers));
    if (!std::ranges::equal(types, all.species_names, {}, [](std::int64_t type) { return std::to_string(type); }))
        field_data.push_back({{.name = vtk_type_names, .words = all.species_names}});

    add("velocity", real, 3, flattened(all.velocities));
    add("force", real, 3, flattened(all.forces));
    add("omega", real, 3, flattened(all.spins));
    add("mass", real, 1, all.masses);
    add("radius", real, 1, all.radii);
    add("charge", real, 1, all.charges);
    for (const ExtraColumn& extra : frame.extras)
        if (extra.is_text)
            notes.insert(fmt::format("the column {} is left out, as it holds text", in_quotes(extra.name)));
        else
            add(as_word(extra.name), extra.is_whole() ? whole : real, 1, extra.numbers);

    if (frame.time)
        field_data.push_back({{vtk_time, 1, {*frame.time}}, exact});
    if (frame.step)
        field_data.push_back(
            {{vtk_step, 1, {static_cast<double>(*frame.step)}}, std::abs(*frame.step) > INT32_MAX ? wide : whole});
    if (!frame.units.empty())
        field_data.push_back({{.name = vtk_units, .words = {frame.units}}});
    if (const std::optional<UnitCell>& cell = frame.cell) {
        Numbers numbers = flattened({cell->origin, cell->edges[0], cell->edges[1], cell->edges[2]});
        for (const Boundary kind : cell->boundary)
            numbers.push_back(static_cast<double>(std::ranges::find(vtk_boundaries, kind) - vtk_boundaries.begin()));
        field_data.push_back({{vtk_cell, 1, numbers}, exact});
    }
}

std::string bytes_of(const VtkOutputArray& output, bool is_big_endian) {
    const std::size_t size = output.scalar.size;
    std::string bytes(output.array.numbers.size() * size, '\0');
    for (char* at = bytes.data(); const double number : output.array.numbers) {
        // A NaN's sign differs between devices.
        output.scalar.write(std::isnan(number) ? double{NAN} : number, reinterpret_cast<std::byte*>(at));
        if (is_big_endian)
            std::reverse(at, at + size);
        at += size;
    }
    return bytes;
}

std::string text_of(const VtkOutputArray& output) {
    std::string text;
    std::array<char, 32> digits{};
    for (std::size_t count = 0; const double given : output.array.numbers) {
        const double number = std::isnan(given) ? NAN : given;
        char *const first = digits.data(), *const last = first + digits.size();
        const std::to_chars_result end =
            !output.scalar.is_floating() ? std::to_chars(first, last, static_cast<std::int64_t>(number))
            : output.scalar.size == 4    ? std::to_chars(first, last, static_cast<float>(number))
                                         : std::to_chars(first, last, number);
        ++count;
        text.append(first, end.ptr) += count % 6 == 0 || count == output.array.numbers.size() ? '\n' : ' ';
    }
    return text;
}

} // namespace nanscope
