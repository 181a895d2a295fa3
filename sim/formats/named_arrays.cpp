#include "sim/formats/named_arrays.h"

#include "sim/base/text.h"
#include "sim/formats/column_role.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <optional>

namespace nanscope {

namespace {

template <class T>
void unpack_numbers(std::string_view bytes, bool is_big_endian, Numbers& numbers) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        std::array<char, sizeof(T)> raw{};
        std::memcpy(raw.data(), bytes.data() + i * sizeof(T), sizeof(T));
        if (is_big_endian)
            std::ranges::reverse(raw);
        T number{};
        std::memcpy(&number, raw.data(), sizeof(T));
        numbers[i] = static_cast<double>(number);
    }
}

/// The role of the first component, if the name is that of a vector.
ColumnRole role_of_vectors(std::string_view name) {
    const std::string plain = lower_case(name);
    // As a column's name, each of these would say too little or something else.
    const std::string stem = plain == "x" || plain == "xyz" ? "pos" : plain == "u" ? "vel" : std::string(name);
    return name.empty() ? ColumnRole() : ColumnRole::named(stem + 'x');
}

/// One component of an array.
struct ArrayColumn {
    const NamedArray* array = nullptr;
    std::size_t component = 0;

    bool is_text() const { return !array->words.empty(); }
    double number(std::size_t row) const { return array->numbers[row * array->components + component]; }
    const std::string& word(std::size_t row) const { return array->words[row * array->components + component]; }

    Numbers numbers() const {
        Numbers all(is_text() ? 0 : array->rows());
        for (std::size_t row = 0; row < all.size(); ++row)
            all[row] = number(row);
        return all;
    }
};

class ArrayFiller {
public:
    ArrayFiller(ParticleFile& file, const std::vector<NamedArray>& arrays, const std::string& path)
        : file_(file), all_(file.particles), path_(path), rows_(arrays.empty() ? 0 : arrays[0].rows()) {
        for (const NamedArray& array : arrays)
            add_columns(array);
        settle_rival_roles(roles_);
    }

    void fill() {
        if (!has_position_axis(roles_, 0) || !has_position_axis(roles_, 1))
            throw InputError("nothing in it is named as the positions are: position, pos, points, or x and y", {path_});
        if (!has_position_axis(roles_, 2))
            note("it gives no z, so that is 0");
        for (std::size_t column = 0; column < roles_.size(); ++column)
            if (!take(roles_[column], columns_[column]))
                keep_as_extra(roles_[column].name, columns_[column]);
        for (std::size_t column = 0; column < roles_.size(); ++column)
            for (std::size_t row = 0; roles_[column].field == Kind::Momentum && row < all_.masses.size(); ++row)
                all_.velocities[row][roles_[column].axis] /= all_.masses[row];
        file_.sort_species();
    }

private:
    using Kind = ColumnRole::Field;

    void note(const std::string& text) { file_.notes.push_back(path_ + ": " + text); }

    void add_columns(const NamedArray& array) {
        if (roles_.size() + array.components > most_columns)
            throw InputError("its arrays have more than 10,000 components in all", {path_});
        const bool is_vector = array.components >= 2 && array.components <= 4 && names_vectors(array.name);
        for (std::size_t part = 0; part < array.components; ++part) {
            ColumnRole role = array.components == 1   ? ColumnRole::named(array.name)
                              : is_vector && part < 3 ? role_of_vectors(array.name)
                                                      : ColumnRole();
            if (array.components > 1) {
                role.axis = static_cast<int>(part);
                role.name = fmt::format("{}[{}]", array.name, part + 1);
            }
            if (!array.words.empty() && role.field != Kind::Species)
                role.field = Kind::Extra;
            roles_.push_back(role);
            columns_.push_back({&array, part});
        }
    }

    /// False if it is no field.
    bool take(const ColumnRole& role, const ArrayColumn& column) {
        switch (role.field) {
        case Kind::Skipped: break;
        case Kind::Extra: return false;
        case Kind::Id: return take_ids(role.name, column);
        case Kind::Species: return take_species(role.name, column);
        case Kind::Position: take_component(all_.positions, role.axis, column); break;
        case Kind::Momentum:
            if (std::ranges::count(roles_, Kind::Mass, &ColumnRole::field) == 0)
                return false;
            [[fallthrough]];
        case Kind::Velocity: take_component(all_.velocities, role.axis, column); break;
        case Kind::Force: take_component(all_.forces, role.axis, column); break;
        case Kind::Spin: take_component(all_.spins, role.axis, column); break;
        case Kind::Mass: all_.masses = amounts(role.name, column, 1); break;
        case Kind::Radius: all_.radii = amounts(role.name, column, 1); break;
        case Kind::Diameter: all_.radii = amounts(role.name, column, 0.5); break;
        case Kind::Charge: all_.charges = column.numbers(); break;
        }
        return true;
    }

    void take_component(Vectors& vectors, int axis, const ArrayColumn& column) const {
        vectors.resize(rows_, Vec3(0));
        for (std::size_t row = 0; row < rows_; ++row)
            vectors[row][axis] = column.number(row);
    }

    Numbers amounts(const std::string& name, const ArrayColumn& column, double factor) const {
        Numbers values = column.numbers();
        for (double& value : values) {
            if (value < 0 && std::isfinite(value))
                throw InputError(fmt::format("{} must not be negative, but is {} in row {}", in_quotes(name), value,
                                             &value - values.data()),
                                 {path_});
            value *= factor;
        }
        return values;
    }

    static bool is_count(double number) { return number >= 0 && number <= 0x1p53 && number == std::floor(number); }

    bool take_ids(const std::string& name, const ArrayColumn& column) {
        std::vector<std::int64_t> ids;
        ids.reserve(rows_);
        for (std::size_t row = 0; row < rows_ && is_count(column.number(row)); ++row)
            ids.push_back(static_cast<std::int64_t>(column.number(row)));
        std::vector<std::int64_t> sorted = ids;
        if (!std::ranges::is_sorted(sorted))
            std::ranges::sort(sorted);
        if (ids.size() < rows_ || std::ranges::adjacent_find(sorted) != sorted.end()) {
            note(fmt::format("{} is not taken for the ids, as those must be whole, not negative and all different",
                             in_quotes(name)));
            return false;
        }
        all_.ids = std::move(ids);
        return true;
    }

    bool take_species(const std::string& name, const ArrayColumn& column) {
        std::map<std::string, std::uint32_t> places;
        std::vector<std::uint32_t> species;
        species.reserve(rows_);
        for (std::size_t row = 0; row < rows_; ++row) {
            // Spelling a number takes far longer than comparing it with the one before.
            if (row > 0 && !column.is_text() && column.number(row) == column.number(row - 1)) {
                species.push_back(species.back());
                continue;
            }
            const std::string word = column.is_text() ? column.word(row)
                                     : is_count(std::abs(column.number(row)))
                                         ? fmt::format("{:.0f}", column.number(row))
                                         : "";
            species.push_back(places.emplace(word, places.size()).first->second);
            if (word.empty() || places.size() > most_species_names) {
                note(fmt::format("{} is not taken for the species, as those must be at most 10,000 names or whole "
                                 "numbers",
                                 in_quotes(name)));
                return false;
            }
        }
        all_.species = std::move(species);
        all_.species_names.resize(places.size());
        for (const auto& [word, place] : places)
            all_.species_names[place] = word;
        return true;
    }

    void keep_as_extra(const std::string& name, const ArrayColumn& column) {
        ExtraColumn& extra = file_.extras.emplace_back(ExtraColumn{name, column.is_text(), column.numbers()});
        for (std::size_t row = 0; column.is_text() && row < rows_; ++row)
            extra.words.push_back(column.word(row));
    }

    ParticleFile& file_;
    Particles& all_;
    const std::string& path_;
    std::size_t rows_;
    std::vector<ColumnRole> roles_;
    std::vector<ArrayColumn> columns_;
};

} // namespace

Numbers numbers_from_bytes(std::string_view bytes, Scalar scalar, bool is_big_endian) {
    Numbers numbers(bytes.size() / scalar.size);
    if (scalar == Scalar{'f', 4}) {
        unpack_numbers<float>(bytes, is_big_endian, numbers);
    } else if (scalar == Scalar{'f', 8}) {
        unpack_numbers<double>(bytes, is_big_endian, numbers);
    } else {
        std::array<std::byte, 8> raw{};
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            for (std::size_t byte = 0; byte < scalar.size; ++byte)
                raw[is_big_endian ? scalar.size - 1 - byte : byte] =
                    static_cast<std::byte>(bytes[i * scalar.size + byte]);
            numbers[i] = as_number(scalar.read(raw.data())).value();
        }
    }
    return numbers;
}

bool names_positions(std::string_view name) {
    return role_of_vectors(name).field == ColumnRole::Field::Position;
}

bool names_vectors(std::string_view name) {
    const ColumnRole::Field field = role_of_vectors(name).field;
    return field >= ColumnRole::Field::Position && field <= ColumnRole::Field::Momentum;
}

void fill_from_arrays(ParticleFile& file, const std::vector<NamedArray>& arrays, const std::string& path) {
    ArrayFiller(file, arrays, path).fill();
}

} // namespace nanscope
