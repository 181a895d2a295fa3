#include "sim/formats/vtk_points.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <utility>

namespace nanscope {

namespace {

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

} // namespace nanscope
