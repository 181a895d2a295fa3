#include "sim/formats/particle_file.h"

#include "sim/base/text.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

bool ExtraColumn::is_whole() const {
    return !is_text &&
           std::ranges::all_of(numbers, [](double x) { return std::abs(x) <= INT32_MAX && x == std::floor(x); });
}

const ExtraColumn* ParticleFile::extra(std::string_view name) const {
    const auto found = std::ranges::find(extras, name, &ExtraColumn::name);
    return found == extras.end() ? nullptr : &*found;
}

ParticleFile ParticleFile::with_rows(const std::vector<std::size_t>& rows) const {
    const auto picked = [&]<class T>(const std::vector<T>& all) {
        std::vector<T> some(all.empty() ? 0 : rows.size());
        for (std::size_t i = 0; i < some.size(); ++i)
            some[i] = all[rows[i]];
        return some;
    };
    ParticleFile part{.particles = {.ids = picked(particles.ids),
                                    .positions = picked(particles.positions),
                                    .velocities = picked(particles.velocities),
                                    .forces = picked(particles.forces),
                                    .masses = picked(particles.masses),
                                    .radii = picked(particles.radii),
                                    .species = picked(particles.species),
                                    .species_names = particles.species_names,
                                    .charges = picked(particles.charges),
                                    .spins = picked(particles.spins)},
                      .notes = notes};
    part.extras.reserve(extras.size());
    for (const ExtraColumn& column : extras)
        part.extras.push_back({column.name, column.is_text, picked(column.numbers), picked(column.words)});
    return part;
}

void ParticleFile::rename_in_notes(const std::string& path, const std::string& whole) {
    for (std::string& note : notes)
        if (note.starts_with(path + ':'))
            note.replace(0, path.size(), whole);
}

void ParticleFile::sort_species() {
    Texts& names = particles.species_names;
    const auto rank = [](const std::string& name) {
        return std::pair(parse_integer(name).value_or(INT64_MAX), std::string_view(name));
    };
    if (std::ranges::is_sorted(names, {}, rank))
        return;
    const Texts before = names;
    std::ranges::sort(names, {}, rank);
    std::vector<std::uint32_t> moved_to(names.size());
    for (std::size_t old = 0; old < names.size(); ++old)
        moved_to[old] =
            static_cast<std::uint32_t>(std::ranges::lower_bound(names, rank(before[old]), {}, rank) - names.begin());
    for (std::uint32_t& species : particles.species)
        species = moved_to[species];
}

} // namespace nanscope
