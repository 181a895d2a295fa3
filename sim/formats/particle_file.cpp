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

bool are_elements(const Texts& names) {
    static const std::vector<std::string_view> symbols =
        split("X H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb "
              "Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf "
              "Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr",
              " ");
    return std::ranges::all_of(names, [](const std::string& name) { return std::ranges::count(symbols, name) > 0; });
}

} // namespace nanscope
