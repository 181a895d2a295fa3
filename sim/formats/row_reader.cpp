#include "sim/formats/row_reader.h"

#include "sim/base/text.h"
#include "sim/formats/elements.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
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

/// Taking fresh memory by small pages is a fifth of the time of reading.
template <class T>
void widen(std::vector<T>& array, std::size_t room) {
    if (array.empty())
        return;
    std::vector<T> wider;
    wider.reserve(room);
    constexpr std::size_t huge_page = 2 << 20;
    void* start = wider.data();
    if (std::size_t bytes = room * sizeof(T); std::align(huge_page, huge_page, start, bytes))
        madvise(start, bytes, MADV_HUGEPAGE);
    wider.assign(std::make_move_iterator(array.begin()), std::make_move_iterator(array.end()));
    array = std::move(wider);
}

} // namespace

RowReader::RowReader(const InputStream& stream, std::vector<ColumnRole> roles, ParticleFile& file,
                     std::int64_t announced)
    : stream_(stream), roles_(std::move(roles)), file_(file), cells_(roles_.size()),
      announced_(static_cast<std::size_t>(announced)) {
    if (roles_.size() > most_columns)
        throw stream.error("there are more than 10,000 columns");
    settle_rival_roles(roles_);
    for (std::size_t column = 0; column < roles_.size(); ++column) {
        const ColumnRole& role = roles_[column];
        cells_[column].is_text = role.field == Field::Species || role.field == Field::Skipped;
        if (role.field == Field::Extra)
            file.extras.push_back({role.name});
        if (Vectors* vectors = vectors_of(file.particles, role.field)) {
            const auto known = std::ranges::find(triples_, vectors, &Triple::vectors);
            Triple& triple = known != triples_.end() ? *known : triples_.emplace_back(Triple{vectors});
            triple.cells[static_cast<std::size_t>(role.axis)] = &cells_[column];
        } else if (role.field != Field::Skipped) {
            single_columns_.push_back(column);
        }
    }
}

bool RowReader::has(Field field) const {
    return std::ranges::count(roles_, field, &ColumnRole::field) > 0;
}

double RowReader::amount(const RowCell& cell, std::string_view what) const {
    if (cell.number < 0 && std::isfinite(cell.number))
        throw stream_.error(fmt::format("the {} must not be negative, but is {}", what, cell.number));
    return cell.number;
}

std::int64_t RowReader::id_of(const RowCell& cell) const {
    const auto id = cell.number >= 0 && cell.number < 0x1p53 ? static_cast<std::int64_t>(cell.number) : 0;
    return static_cast<double>(id) == cell.number ? id : count_in(stream_, cell.word, "an id", largest_id);
}

std::uint32_t RowReader::species_of(std::string_view word) {
    Texts& names = file_.particles.species_names;
    if (const auto known = species_.find(word); known != species_.end())
        return known->second;
    if (names.size() == most_species_names || word.empty())
        throw stream_.error(word.empty() ? "the species is empty" : "there are more than 10,000 species");
    if (const std::optional<double> number = parse_printed_number(word); number && std::isnan(*number))
        throw stream_.error(fmt::format("the species must be a name or a number, but is {}", in_quotes(word)));
    names.emplace_back(word);
    return species_[names.back()] = static_cast<std::uint32_t>(names.size() - 1);
}

std::optional<std::string_view> RowReader::scan(char delimiter) {
    return rows_ > 0 ? scan_plain_cells(stream_.line(), delimiter, cells_) : std::nullopt;
}

void RowReader::read(const Words& words) {
    if (words.size() < roles_.size() && !stream_.is_line_open())
        if (const Words parted = part_touching_fields(words, roles_.size()); !parted.empty())
            return read(parted);
    if (words.size() != roles_.size())
        stream_.refuse_line(
            fmt::format("this row has {} where {} are expected", counted(std::ssize(words), "column"), roles_.size()));
    auto extra = file_.extras.begin();
    for (std::size_t column = 0; column < roles_.size(); ++column) {
        const ColumnRole& role = roles_[column];
        RowCell& cell = cells_[column];
        cell.word = words[column];
        if (role.field == Field::Extra) {
            read_extra(column, *extra++);
        } else if (role.field == Field::Id) {
            cell.number = static_cast<double>(count_in(stream_, cell.word, "an id", largest_id));
        } else if (!cell.is_text) {
            cell.number = number_or_missing(column);
        }
    }
    keep();
}

double RowReader::number_or_missing(std::size_t column) {
    const std::string_view word = cells_[column].word;
    if (word.empty() && column + 1 == cells_.size() && stream_.is_line_open())
        stream_.refuse_line("the last cell is empty");
    if ((word.size() > 40 && word[0] != '*') || parse_number(word) || !marks_a_missing_number(word))
        return number_in(stream_, word);
    gappy_fields_.insert(column);
    return NAN;
}

void RowReader::read_extra(std::size_t column, ExtraColumn& extra) {
    RowCell& cell = cells_[column];
    const bool may_be_number = !extra.is_text && !roles_[column].is_text.value_or(false);
    if (const std::optional<double> number = may_be_number ? parse_printed_number(cell.word) : std::nullopt) {
        cell.number = *number;
    } else if (may_be_number && marks_a_missing_number(cell.word)) {
        // This is how pandas and R write a NaN, which must not take the column out of the watch.
        cell.number = NAN;
        blanks_[column].emplace_back(rows_, cell.word);
    } else if (!extra.is_text) {
        turn_to_text(column, extra);
    }
}

void RowReader::turn_to_text(std::size_t column, ExtraColumn& extra) {
    for (const double earlier : std::exchange(extra.numbers, {}))
        extra.words.push_back(fmt::format("{}", earlier));
    for (auto& [row, word] : blanks_[column])
        extra.words[row] = std::move(word);
    blanks_.erase(column);
    extra.is_text = cells_[column].is_text = true;
}

/// A column without a single number, such as one for remarks, is text unless it is known to hold numbers.
void RowReader::settle_blanks() {
    const auto note_gaps = [this](const std::string& name) {
        file_.notes.push_back(fmt::format("{}: cells without a number in the column {} are read as NaN", stream_.name(),
                                          in_quotes(name)));
    };
    for (const std::size_t column : gappy_fields_)
        note_gaps(roles_[column].name);
    auto extra = file_.extras.begin();
    for (std::size_t column = 0; column < roles_.size(); ++column) {
        if (roles_[column].field != Field::Extra)
            continue;
        const auto blanks = blanks_.find(column);
        if (blanks != blanks_.end() && blanks->second.size() == rows_ && !roles_[column].is_text.has_value())
            turn_to_text(column, *extra);
        else if (blanks != blanks_.end())
            note_gaps(extra->name);
        ++extra;
    }
}

/// In a plane it is usual to give two components of a velocity, and one of a spin.
void RowReader::note_missing_components() {
    if (!has_position_axis(roles_, 2))
        return;
    const Particles& all = file_.particles;
    for (const auto& [vectors, cells] : triples_)
        for (std::size_t axis = 0; axis < 3; ++axis)
            if (!cells[axis])
                file_.notes.push_back(fmt::format("{}: no column gives the {} along {}, so that is 0", stream_.name(),
                                                  vectors == &all.velocities ? "velocity"
                                                  : vectors == &all.forces   ? "force"
                                                                             : "spin",
                                                  "xyz"[axis]));
}

/// A header may lie, so the room is never more than a multiple of what has come.
void RowReader::make_room() {
    room_ = rows_ < announced_ ? std::min(announced_, 16 * rows_) : 2 * rows_;
    const auto widen_all = [this](auto&... arrays) { (widen(arrays, room_), ...); };
    Particles& all = file_.particles;
    widen_all(all.ids, all.positions, all.velocities, all.forces, all.masses, all.radii, all.species, all.charges,
              all.spins);
    for (ExtraColumn& extra : file_.extras)
        widen_all(extra.numbers, extra.words);
}

void RowReader::keep() {
    if (rows_ >= room_)
        make_room();
    ++rows_;
    const auto component = [](const RowCell* cell) { return cell ? cell->number : 0; };
    for (const auto& [vectors, cells] : triples_)
        vectors->emplace_back(component(cells[0]), component(cells[1]), component(cells[2]));
    Particles& particles = file_.particles;
    auto extra = file_.extras.begin();
    for (const std::size_t column : single_columns_) {
        const RowCell& cell = cells_[column];
        switch (roles_[column].field) {
        case Field::Id: particles.ids.push_back(id_of(cell)); break;
        case Field::Species: particles.species.push_back(species_of(cell.word)); break;
        case Field::Mass: particles.masses.push_back(amount(cell, "mass")); break;
        case Field::Radius: particles.radii.push_back(amount(cell, "radius")); break;
        case Field::Diameter: particles.radii.push_back(amount(cell, "diameter") / 2); break;
        case Field::Charge: particles.charges.push_back(cell.number); break;
        default:
            if (cell.is_text)
                extra->words.emplace_back(cell.word);
            else
                extra->numbers.push_back(cell.number);
            ++extra;
        }
    }
}

/// ASE leaves out the masses unless they differ from the elements' own.
void RowReader::weigh_elements() {
    Particles& particles = file_.particles;
    if (!has(Field::Species) || !are_elements(particles.species_names))
        throw InputError("the file gives momenta but neither masses nor chemical elements, so its velocities are "
                         "unknown: add a masses column",
                         {stream_.name()});
    Numbers weights;
    for (const std::string& name : particles.species_names)
        weights.push_back(atomic_weight(name).value());
    for (const std::uint32_t species : particles.species)
        particles.masses.push_back(weights[species]);
    file_.notes.push_back(
        fmt::format("{}: it gives momenta but no masses, so those are the elements' atomic weights", stream_.name()));
}

void RowReader::finish() {
    settle_blanks();
    note_missing_components();
    Particles& particles = file_.particles;
    if (rows_ > 0 && has(Field::Momentum) && !has(Field::Mass))
        weigh_elements();
    for (const ColumnRole& role : roles_)
        for (std::size_t i = 0; role.field == Field::Momentum && i < particles.masses.size(); ++i)
            particles.velocities[i][role.axis] /= particles.masses[i];
    file_.sort_species();
}

} // namespace nanscope
