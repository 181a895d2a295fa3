#pragma once

#include "sim/base/errors.h"
#include "sim/scene/parameter.h"
#include "sim/system/cell.h"
#include "sim/system/particles.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// Limits on what is read. docs/files.md states them.
inline constexpr std::int64_t most_particles = INT32_MAX, largest_id = std::int64_t{1} << 53;
inline constexpr std::size_t most_species_names = 10'000, most_columns = 10'000, longest_line = 1 << 20;

/// A column that plays no part in a run. It is watched if it holds numbers, and kept for another file.
struct ExtraColumn {
    std::string name;
    bool is_text = false;
    Numbers numbers;
    Texts words;

    bool is_whole() const;
    bool operator==(const ExtraColumn&) const = default;
};

/// Between two ids; in a file without ids, between two rows, counted from 0.
struct FileBond {
    std::int64_t a = 0;
    std::int64_t b = 0;
    std::int64_t type = 1;
    bool operator==(const FileBond&) const = default;
};

/// A section of a LAMMPS data file, such as Pair Coeffs.
struct Coefficients {
    std::string style; ///< empty where the file does not say
    /// By one species, or by two; for bonds, by the type's number.
    std::vector<std::pair<Texts, Numbers>> rows;
};

/// One frame of a particle file. The arrays that the file lacks are empty.
struct ParticleFile {
    Particles particles;
    std::optional<UnitCell> cell;
    Location cell_origin;
    std::vector<FileBond> bonds;
    std::vector<std::array<std::int64_t, 3>> angles; ///< by ids, the corner in the middle. Their types are not kept
    std::vector<ExtraColumn> extras;
    Coefficients pair_coefficients, bond_coefficients, angle_coefficients;
    std::optional<std::int64_t> step;
    std::optional<double> time;
    std::string member; ///< the path of its file, if that is one of a series
    std::string units;
    bool is_flat = false;           ///< it says that it has two dimensions
    bool has_default_radii = false; ///< they are its format's default, which a scene's own radius overrules
    bool is_single = false;         ///< its numbers need no more digits than a float has
    Texts notes;                    ///< what was ignored or assumed

    /// Null if there is none of this name.
    const ExtraColumn* extra(std::string_view name) const;
    std::int64_t id_of(std::size_t row) const {
        return particles.ids.empty() ? static_cast<std::int64_t>(row) : particles.ids[row];
    }
    /// Only these rows' particles and extras, with the notes.
    ParticleFile with_rows(const std::vector<std::size_t>& rows) const;
    /// For one of several files that make up a whole, whose notes would otherwise differ only in their names.
    void rename_in_notes(const std::string& path, const std::string& whole);
    /// Numbers first and by value, so that species have the same order whichever comes first in a frame.
    void sort_species();
};

/// The file ends in the middle of a frame.
class TruncatedFile : public InputError {
public:
    using InputError::InputError;
};

} // namespace nanscope
