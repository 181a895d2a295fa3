#include "sim/formats/vtk_output.h"

#include "sim/base/text.h"
#include "sim/formats/vtk_points.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <utility>

namespace nanscope {

namespace {

Numbers flattened(const Vectors& vectors) {
    Numbers numbers;
    numbers.reserve(3 * vectors.size());
    for (const Vec3& vector : vectors)
        numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
    return numbers;
}

} // namespace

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
