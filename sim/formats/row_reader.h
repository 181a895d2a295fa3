#pragma once

#include "sim/formats/input_stream.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

using Words = std::vector<std::string_view>;

/// Splits at blanks and tabs, into a list that is used again for each row.
void split_words(std::string_view line, Words& words);

/// A number as programs print it, with any spelling of NaN and Inf.
std::optional<double> parse_printed_number(std::string_view word);

/// What a column of a text file holds.
struct ColumnRole {
    enum class Field {
        Extra,
        Skipped,
        Id,
        Species,
        Position,
        Velocity,
        Force,
        Spin,
        Momentum,
        Mass,
        Radius,
        Diameter,
        Charge
    };
    Field field = Field::Extra;
    int axis = 0;
    std::string name;
    std::optional<bool> is_text; ///< of an extra; else its first row decides

    /// By the names that LAMMPS, OVITO, ASE and spreadsheets use, in any letter case.
    static ColumnRole named(std::string_view name);
};

/// Turns rows of words into particles.
class RowReader {
public:
    /// Of two columns with one role, the later becomes an extra.
    RowReader(const InputStream& stream, std::vector<ColumnRole> roles, ParticleFile& file);

    bool has(ColumnRole::Field field) const;
    std::size_t width() const { return roles_.size(); }
    void read(const Words& words);
    /// Call this after the last row.
    void finish();

private:
    double amount(std::string_view word, std::string_view what) const;
    std::uint32_t species_of(std::string_view word);
    void read_extra(ExtraColumn& column, const ColumnRole& role, std::string_view word);

    const InputStream& stream_;
    std::vector<ColumnRole> roles_;
    ParticleFile& file_;
    std::vector<Vectors*> vectors_; ///< those that each row adds to
    std::map<std::string, std::uint32_t, std::less<>> species_;
};

/// The number in a word of the stream's current line.
double number_in(const InputStream& stream, std::string_view word);
/// Likewise a whole number from 0 to `most`, which is called `what`.
std::int64_t count_in(const InputStream& stream, std::string_view word, std::string_view what, std::int64_t most);

} // namespace nanscope
