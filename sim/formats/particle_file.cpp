#include "sim/formats/particle_file.h"

#include "sim/core/text.h"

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
