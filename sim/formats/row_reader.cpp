#include "sim/formats/row_reader.h"

#include "sim/core/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

using Field = ColumnRole::Field;

Vectors* vectors_of(Particles& particles, Field field) {
    switch (field) {
    case Field::Position: return &particles.positions;
    case Field::Velocity:
    case Field::Momentum: return &particles.velocities;
    case Field::Force: return &particles.forces;
    case Field::Spin: return &particles.spins;
    default: return nullptr;
    }
}

/// Two roles that would fill the same place have the same result.
std::pair<Field, int> place_filled_by(const ColumnRole& role) {
    return {role.field == Field::Momentum   ? Field::Velocity
            : role.field == Field::Diameter ? Field::Radius
                                            : role.field,
            role.axis};
}

} // namespace

void split_words(std::string_view line, Words& words) {
    words.clear();
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
    for (const char *at = line.data(), *end = at + line.size(); at != end;) {
        const char* start = at = std::find_if_not(at, end, is_blank);
        // Eight bytes at a time, while none of them is as low as a blank.
        for (std::uint64_t bytes = 0; end - at >= 8; at += 8) {
            std::memcpy(&bytes, at, 8);
            if (const std::uint64_t low = (bytes - 0x2121212121212121) & ~bytes & 0x8080808080808080) {
                at += std::countr_zero(low) / 8;
                break;
            }
        }
        at = std::find_if(at, end, is_blank);
        if (at != start)
            words.emplace_back(start, at);
    }
}

std::optional<double> parse_printed_number(std::string_view word) {
    if (const std::optional<double> plain = parse_number(word))
        return plain;
    std::string text = lower_case(word.substr(0, 400));
    const double sign = text.starts_with('-') ? -1 : 1;
    // Microsoft's older C library, and spreadsheets.
    for (const char* mark : {"1.#qnan", "1.#snan", "1.#ind", "#num!", "#div/0!", "#n/a"})
        if (text.find(mark) <= 1)
            return NAN;
    if (text.find("1.#inf") <= 1)
        return sign * HUGE_VAL;
    // Fortran's exponent; and a number beyond the range of a double becomes 0 or Inf.
    std::ranges::replace(text, 'd', 'e');
    long double wide = 0;
    const char* first = text.c_str() + (text.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(first, text.c_str() + text.size(), wide);
    if (error != std::errc() || word.size() > text.size() || end != text.data() + text.size() || text.starts_with("+-"))
        return std::nullopt;
    return std::abs(wide) > std::numeric_limits<double>::max() ? sign * HUGE_VAL : static_cast<double>(wide);
}

double number_in(const InputStream& stream, std::string_view word) {
    double value = 0;
    if (const auto [end, error] = fast_float::from_chars(word.begin(), word.end(), value);
        error == std::errc() && end == word.end())
        return value;
    if (const std::optional<double> printed = parse_printed_number(word))
        return *printed;
    stream.refuse_line(word.empty() ? "a cell is empty where a number is needed"
                                    : fmt::format("{} is not a number", in_quotes(word)));
}

std::int64_t count_in(const InputStream& stream, std::string_view word, std::string_view what, std::int64_t most) {
    std::optional<std::int64_t> count = parse_integer(word);
    if (const double number = count ? 0 : parse_number(word).value_or(-1);
        !count && number >= 0 && number <= 0x1p53 && number == std::floor(number))
        count = static_cast<std::int64_t>(number);
    if (!count || *count < 0 || *count > most)
        stream.refuse_line(
            fmt::format("{} must be a whole number from 0 to {}, not {}", what, with_commas(most), in_quotes(word)));
    return *count;
}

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

RowReader::RowReader(const InputStream& stream, std::vector<ColumnRole> roles, ParticleFile& file)
    : stream_(stream), roles_(std::move(roles)), file_(file) {
    if (roles_.size() > most_columns)
        throw stream.error("there are more than 10,000 columns");
    // A name says more than a type's number, and a velocity more than a momentum.
    const auto is_second_best = [](const ColumnRole& role) {
        return role.field == Field::Momentum || lower_case(role.name) == "type";
    };
    std::set<std::pair<Field, int>> filled;
    for (const bool second : {false, true})
        for (ColumnRole& role : roles_)
            if (role.field > Field::Skipped && is_second_best(role) == second &&
                !filled.insert(place_filled_by(role)).second)
                role.field = Field::Extra;
    for (const ColumnRole& role : roles_)
        if (role.field == Field::Extra)
            file.extras.push_back({role.name});
        else if (Vectors* vectors = vectors_of(file.particles, role.field);
                 vectors && std::ranges::count(vectors_, vectors) == 0)
            vectors_.push_back(vectors);
    if (has(Field::Momentum) && !has(Field::Mass))
        throw stream.error("the file gives momenta but no masses, so its velocities are unknown: add a masses column");
}

bool RowReader::has(Field field) const {
    return std::ranges::count(roles_, field, &ColumnRole::field) > 0;
}

double RowReader::amount(std::string_view word, std::string_view what) const {
    const double value = number_in(stream_, word);
    if (value < 0 && std::isfinite(value))
        throw stream_.error(fmt::format("the {} must not be negative, but is {}", what, value));
    return value;
}

std::uint32_t RowReader::species_of(std::string_view word) {
    Texts& names = file_.particles.species_names;
    if (const auto known = species_.find(word); known != species_.end())
        return known->second;
    if (names.size() == most_species_names || word.empty())
        throw stream_.error(word.empty() ? "the species is empty" : "there are more than 10,000 species");
    names.emplace_back(word);
    return species_[names.back()] = static_cast<std::uint32_t>(names.size() - 1);
}

void RowReader::read_extra(ExtraColumn& column, const ColumnRole& role, std::string_view word) {
    if (column.numbers.empty() && column.words.empty())
        column.is_text = role.is_text.value_or(!parse_printed_number(word));
    if (const std::optional<double> number = column.is_text ? std::nullopt : parse_printed_number(word))
        return column.numbers.push_back(*number);
    for (const double earlier : std::exchange(column.numbers, {}))
        column.words.push_back(fmt::format("{}", earlier));
    column.is_text = true;
    column.words.emplace_back(word);
}

void RowReader::read(const Words& words) {
    if (words.size() != roles_.size())
        stream_.refuse_line(
            fmt::format("this row has {} where {} are expected", counted(std::ssize(words), "column"), roles_.size()));
    Particles& particles = file_.particles;
    for (Vectors* vectors : vectors_)
        vectors->emplace_back(0);
    auto extra = file_.extras.begin();
    for (auto word = words.begin(); const ColumnRole& role : roles_) {
        switch (role.field) {
        case Field::Skipped: break;
        case Field::Extra: read_extra(*extra++, role, *word); break;
        case Field::Id: particles.ids.push_back(count_in(stream_, *word, "an id", std::int64_t{1} << 53)); break;
        case Field::Species: particles.species.push_back(species_of(*word)); break;
        case Field::Mass: particles.masses.push_back(amount(*word, "mass")); break;
        case Field::Radius: particles.radii.push_back(amount(*word, "radius")); break;
        case Field::Diameter: particles.radii.push_back(amount(*word, "diameter") / 2); break;
        case Field::Charge: particles.charges.push_back(number_in(stream_, *word)); break;
        default: vectors_of(particles, role.field)->back()[role.axis] = number_in(stream_, *word);
        }
        ++word;
    }
}

void RowReader::finish() {
    Particles& particles = file_.particles;
    for (const ColumnRole& role : roles_)
        for (std::size_t i = 0; role.field == Field::Momentum && i < particles.masses.size(); ++i)
            particles.velocities[i][role.axis] /= particles.masses[i];
    file_.sort_species();
}

} // namespace nanscope
