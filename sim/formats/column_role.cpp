#include "sim/formats/column_role.h"

#include "sim/core/text.h"

#include <map>
#include <string>
#include <string_view>

namespace nanscope {

ColumnRole ColumnRole::named(std::string_view name) {
    static const std::map<std::string, Field> singles{{"id", Field::Id},
                                                      {"ids", Field::Id},
                                                      {"particleid", Field::Id},
                                                      {"particleidentifier", Field::Id},
                                                      {"atomid", Field::Id},
                                                      {"species", Field::Species},
                                                      {"element", Field::Species},
                                                      {"symbol", Field::Species},
                                                      {"type", Field::Species},
                                                      {"typelabel", Field::Species},
                                                      {"particletype", Field::Species},
                                                      {"mass", Field::Mass},
                                                      {"masses", Field::Mass},
                                                      {"m", Field::Mass},
                                                      {"radius", Field::Radius},
                                                      {"radii", Field::Radius},
                                                      {"diameter", Field::Diameter},
                                                      {"q", Field::Charge},
                                                      {"charge", Field::Charge},
                                                      {"charges", Field::Charge},
                                                      {"initialcharges", Field::Charge}};
    static const std::map<std::string, Field> triples{{"", Field::Position},
                                                      {"r", Field::Position},
                                                      {"pos", Field::Position},
                                                      {"position", Field::Position},
                                                      {"positions", Field::Position},
                                                      {"v", Field::Velocity},
                                                      {"vel", Field::Velocity},
                                                      {"velo", Field::Velocity},
                                                      {"velocity", Field::Velocity},
                                                      {"velocities", Field::Velocity},
                                                      {"f", Field::Force},
                                                      {"force", Field::Force},
                                                      {"forces", Field::Force},
                                                      {"omega", Field::Spin},
                                                      {"momenta", Field::Momentum},
                                                      {"momentum", Field::Momentum}};
    std::string plain = lower_case(name);
    // LAMMPS names the results of fixes, variables and computes so.
    const bool is_computed = plain.size() > 3 && plain[1] == '_';
    std::erase_if(plain, [](char c) { return c == '_' || c == '.' || c == ' '; });
    ColumnRole role{.name = std::string(name)};
    if (const auto single = singles.find(plain); single != singles.end())
        role.field = single->second;
    if (const auto triple =
            plain.empty() || is_computed ? triples.end() : triples.find(plain.substr(0, plain.size() - 1));
        triple != triples.end() && plain.back() >= 'x' && plain.back() <= 'z')
        role = {triple->second, plain.back() - 'x', role.name};
    return role;
}

} // namespace nanscope
