#pragma once

#include "sim/formats/column_role.h"
#include "sim/formats/words.h"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

/// Turns rows into particles. Nearly all are plain, and take the quick way: scan(), then keep(). read() takes any row.
class RowReader {
public:
    /// Of two columns with one role, one becomes an extra. The announced number of rows only saves copying.
    RowReader(const InputStream& stream, std::vector<ColumnRole> roles, ParticleFile& file, std::int64_t announced = 0);
    RowReader(const RowReader&) = delete;
    RowReader& operator=(const RowReader&) = delete;

    bool has(ColumnRole::Field field) const;
    std::size_t width() const { return roles_.size(); }

    /// What follows the cells of the stream's line, if they are plain. The first row never is, as it shows which extras
    /// are text.
    std::optional<std::string_view> scan(char delimiter = ' ');
    std::string_view scanned(std::size_t column) const { return cells_[column].word; }
    double scanned_number(std::size_t column) const { return cells_[column].number; }
    void keep();
    void read(const Words& words);
    /// Call this after the last row.
    void finish();

private:
    /// The columns of a vector's components, or null for those that the file lacks.
    struct Triple {
        Vectors* vectors = nullptr;
        std::array<const RowCell*, 3> cells{};
    };

    /// The rows in which an extra lacks its number, and what stands there.
    using Blanks = std::vector<std::pair<std::size_t, std::string>>;

    double number_or_missing(std::size_t column);
    void read_extra(std::size_t column, ExtraColumn& extra);
    void turn_to_text(std::size_t column, ExtraColumn& extra);
    void settle_blanks();
    void note_missing_components();
    void make_room();
    void weigh_elements();
    double amount(const RowCell& cell, std::string_view what) const;
    std::int64_t id_of(const RowCell& cell) const;
    std::uint32_t species_of(std::string_view word);

    const InputStream& stream_;
    std::vector<ColumnRole> roles_;
    ParticleFile& file_;
    std::vector<RowCell> cells_;
    std::map<std::size_t, Blanks> blanks_; ///< by column
    std::set<std::size_t> gappy_fields_;   ///< the other columns in which a number was missing
    std::vector<Triple> triples_;
    std::vector<std::size_t> single_columns_;
    std::map<std::string, std::uint32_t, std::less<>> species_;
    std::size_t announced_, rows_ = 0, room_ = 0;
};

} // namespace nanscope
