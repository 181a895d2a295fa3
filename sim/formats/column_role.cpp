#include "sim/formats/column_role.h"

#include "sim/base/errors.h"
#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace nanscope {

ColumnRole ColumnRole::named(std::string_view name) {
    static const std::map<std::string, Field> singles{{"id", Field::Id},
                                                      {"ids", Field::Id},
                                                      {"particleid", Field::Id},
                                                      {"particleidentifier", Field::Id},
                                                      {"atomid", Field::Id},
                                                      {"partid", Field::Id},
                                                      {"idp", Field::Id},
                                                      {"species", Field::Species},
                                                      {"element", Field::Species},
                                                      {"symbol", Field::Species},
                                                      {"type", Field::Species},
                                                      {"typelabel", Field::Species},
                                                      {"particletype", Field::Species},
                                                      {"parttype", Field::Species},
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
    static const std::map<std::string, Field> triples{
        {"", Field::Position},           {"r", Field::Position},          {"pos", Field::Position},
        {"position", Field::Position},   {"positions", Field::Position},  {"points", Field::Position},
        {"v", Field::Velocity},          {"vel", Field::Velocity},        {"velo", Field::Velocity},
        {"velocity", Field::Velocity},   {"velocities", Field::Velocity}, {"f", Field::Force},
        {"force", Field::Force},         {"forces", Field::Force},        {"omega", Field::Spin},
        {"momenta", Field::Momentum},    {"momentum", Field::Momentum},   {"p", Field::Position},
        {"coord", Field::Position},      {"coords", Field::Position},     {"coordinates", Field::Position},
        {"angularvelocity", Field::Spin}};
    std::string plain = lower_case(name);
    // LAMMPS names the results of fixes, variables and computes so.
    const bool is_computed = plain.size() > 3 && plain[1] == '_';
    // ParaView numbers the components, as in "Points:0".
    if (plain.size() > 2 && plain[plain.size() - 2] == ':' && plain.back() >= '0' && plain.back() <= '2')
        plain.replace(plain.size() - 2, 2, 1, "xyz"[plain.back() - '0']);
    std::erase_if(plain, [](char c) { return c == '_' || c == '.' || c == ' '; });
    ColumnRole role{.name = std::string(name)};
    if (const auto single = singles.find(plain); single != singles.end())
        role.field = single->second;
    if (const auto triple =
            plain.empty() || is_computed ? triples.end() : triples.find(plain.substr(0, plain.size() - 1));
        triple != triples.end() && plain.back() >= 'x' && plain.back() <= 'z')
        role = {
            triple->second, plain.back() - 'x', role.name, {}, triple->first, name.back() >= 'X' && name.back() <= 'Z'};
    return role;
}

ColumnRole ColumnRole::unnamed(std::size_t column) {
    return {.name = "column" + std::to_string(column + 1)};
}

std::vector<ColumnRole> roles_of_given_columns(const Texts& names, const std::string& path) {
    std::vector<ColumnRole> roles;
    roles.reserve(names.size());
    for (const std::string& name : names)
        roles.push_back(name == skipped_column ? ColumnRole{ColumnRole::Field::Skipped} : ColumnRole::named(name));
    settle_rival_roles(roles);
    if (!has_position_axis(roles, 0) || !has_position_axis(roles, 1))
        throw InputError(fmt::format("the columns {} lack x or y", in_quotes(join(names, ","))), {path});
    return roles;
}

Texts guessed_columns(std::size_t width) {
    return width == 2   ? Texts{"x", "y"}
           : width == 3 ? Texts{"x", "y", "z"}
           : width == 6 ? Texts{"x", "y", "z", "vx", "vy", "vz"}
                        : Texts();
}

std::string note_on_guessed_columns(const Texts& names, const std::string& path) {
    return fmt::format("{}: its columns have no names, so they are guessed to be {}; --columns names others", path,
                       join(names, ", "));
}

std::string columns_complaint(const Texts& given, std::size_t width) {
    const std::string has = counted(static_cast<std::int64_t>(width), "column");
    if (!given.empty())
        return fmt::format("it has {}, but --columns names {}; write _ for each that is to be left out", has,
                           given.size());
    constexpr std::size_t most_of_one_particle = 16;
    if (width > most_of_one_particle)
        return fmt::format(
            "it has {}, and no header that names x and y. Each particle must have a row of its own in each frame; "
            "if it does, name all columns with --columns, and write _ for each that is to be left out",
            has);
    Texts example{"id", "x", "y", "z", "vx", "vy", "vz"};
    example.resize(width < 7 ? 4 : 7);
    example.resize(std::max(width, example.size()), std::string(skipped_column));
    return fmt::format("it has {}, and no header that names x and y: name them all in their order, as in --columns {}. "
                       "An _ leaves one out",
                       has, join(example, ","));
}

void settle_rival_roles(std::vector<ColumnRole>& roles) {
    using Field = ColumnRole::Field;
    // Beside another position, px, py and pz are a momentum, and rx, ry and rz something like a rotation.
    for (const char* stem : {"p", "r"}) {
        const auto is_short = [&](const ColumnRole& role) {
            return role.field == Field::Position && role.stem == stem;
        };
        if (std::ranges::any_of(roles, [&](const ColumnRole& role) {
                return role.field == Field::Position && role.axis == 0 && !is_short(role);
            }))
            for (ColumnRole& role : roles)
                role.field = is_short(role) ? Field::Extra : role.field;
    }

    // A component belongs with those that are spelled like it: the atomic number Z is no rival to pos, or to x, y, z.
    std::map<std::string, std::set<int>> axes_by_stem;
    std::map<std::pair<std::string, bool>, std::set<int>> axes_by_spelling;
    for (const ColumnRole& role : roles)
        if (role.field >= Field::Position && role.field <= Field::Momentum) {
            axes_by_stem[role.stem].insert(role.axis);
            axes_by_spelling[{role.stem, role.has_capital_axis}].insert(role.axis);
        }
    const auto rank = [&](std::size_t column) {
        const ColumnRole& role = roles[column];
        // A name says more than a type's number, and a velocity more than a momentum.
        const bool is_second_best = role.field == Field::Momentum || lower_case(role.name) == "type";
        return std::tuple(is_second_best, -std::ssize(axes_by_stem[role.stem]),
                          -std::ssize(axes_by_spelling[{role.stem, role.has_capital_axis}]));
    };
    std::vector<std::size_t> order(roles.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t column) { return roles[column].field <= Field::Skipped; });
    std::ranges::stable_sort(order, {}, rank);

    std::set<std::pair<Field, int>> filled;
    for (const std::size_t column : order) {
        ColumnRole& role = roles[column];
        const Field place = role.field == Field::Momentum   ? Field::Velocity
                            : role.field == Field::Diameter ? Field::Radius
                                                            : role.field;
        if (!filled.emplace(place, role.axis).second)
            role.field = Field::Extra;
    }
}

bool has_position_axis(const std::vector<ColumnRole>& roles, int axis) {
    return std::ranges::any_of(
        roles, [&](const ColumnRole& role) { return role.field == ColumnRole::Field::Position && role.axis == axis; });
}

} // namespace nanscope
