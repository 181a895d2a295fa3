#pragma once

#include "sim/formats/frame_reader.h"
#include "sim/formats/particle_writer.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace nanscope {

/// The first rows of a file whose columns a user may name.
struct ColumnPreview {
    static constexpr std::size_t most_rows = 12;

    Texts names; ///< as they would be read; empty where they are not known and cannot be guessed
    bool are_guessed = false;
    std::vector<Texts> rows;
};

/// All that the rest of the program knows about a format of particle files. A new format takes a reader, a writer and
/// an entry in particle_format.cpp.
struct ParticleFormat {
    using OpenReader = std::unique_ptr<FrameReader>(InputStream stream, const ReadOptions& options);
    /// `layout` is empty for a new file, and otherwise what ParticleWriter::layout() gave for the frames in it.
    using OpenWriter = std::unique_ptr<ParticleWriter>(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                       const std::vector<std::uint64_t>& layout);
    /// Nothing if this file names its columns in a way that cannot be overruled.
    using Preview = std::optional<ColumnPreview>(InputStream stream);

    std::string name;      ///< as in "a LAMMPS data file"
    std::string mime_type; ///< in packaging/nanscope.xml; empty where the type is not ours to declare

    Texts extensions;           ///< those that messages and the help name
    Texts rarer_extensions;     ///< as good, but not advertised
    Texts read_only_extensions; ///< they promise something that the writer does not do
    Texts vague_extensions;     ///< they say so little that any format's prefix counts for more
    std::string prefix;         ///< LAMMPS's users put the kind in front, as in "data.melt"
    std::string first_word;     ///< a text file that begins with it has this format, whatever its name
    Texts logs;                 ///< the names of the thermo logs that its programs leave beside it
    Texts encodings;            ///< those that WriteOptions may ask for
    std::string frames_suffix;  ///< it only lists its frames, which are written to a folder named so after it

    bool is_binary = false;
    bool holds_several_frames = true;
    bool holds_time = true; ///< as Nanscope writes it
    bool holds_bonds = false;
    bool needs_crossings = false; ///< it keeps positions inside the box, with counts of how often each crossed a face
    bool takes_columns = false;   ///< from ReadOptions
    bool takes_any_name = false;  ///< of a file whose columns are given, and that no other format claims

    OpenReader* open_reader = nullptr;
    OpenWriter* open_writer = nullptr; ///< null if it is only read
    Preview* preview = nullptr;
};

const std::vector<ParticleFormat>& particle_formats();

/// The format that a name stands for, with or without that of a compressor, such as ".gz". Null if it stands for none.
const ParticleFormat* format_of_name(const std::string& path);
/// By its name, or by what its first filled line gives away. Null if it has none.
const ParticleFormat* format_of_file(InputStream& stream, bool has_given_columns = false);
/// Throws an InputError for a name that stands for no format that can be written.
const ParticleFormat& format_to_write(const std::string& path);
/// Where the frames go of a file that only lists them. Empty for any other name.
std::string folder_of_frames(const std::string& path);

/// Nothing for a file whose columns cannot be named. Throws an InputError if it cannot be read at all.
std::optional<ColumnPreview> preview_columns(const std::string& path);

/// For messages and the help: ".xyz, .extxyz, ... or .csv".
std::string particle_extensions_text(bool only_written = false);
/// For a file dialog: every pattern of a name that is read, such as "*.xyz", "*.xyz.gz" and "data.*".
Texts particle_file_patterns();

} // namespace nanscope
