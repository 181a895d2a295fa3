#include "sim/formats/particle_format.h"

#include "sim/base/errors.h"
#include "sim/base/files.h"
#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <utility>

namespace nanscope {

// Each is defined in the file that it is named after or one beside it, and is reached only through the table.
ParticleFormat::OpenReader open_xyz_reader, open_data_reader, open_dump_reader, open_gsd_reader, open_csv_reader,
    open_vtk_reader, open_pvd_reader, open_npy_reader, open_npz_reader;
ParticleFormat::OpenWriter open_xyz_writer, open_data_writer, open_dump_writer, open_gsd_writer, open_csv_writer,
    open_vtk_legacy_writer, open_vtp_writer, open_vtu_writer, open_pvd_writer;
ParticleFormat::Preview preview_table, preview_npy;

const std::vector<ParticleFormat>& particle_formats() {
    static const std::vector<ParticleFormat> formats{
        {.name = "XYZ",
         .mime_type = "chemical/x-xyz",
         .extensions = {".xyz", ".extxyz"},
         .takes_columns = true,
         .open_reader = open_xyz_reader,
         .open_writer = open_xyz_writer},
        {.name = "LAMMPS data",
         .mime_type = "application/x-lammps-data",
         .extensions = {".data", ".lmp"},
         .rarer_extensions = {".lammps"},
         .prefix = "data.",
         .holds_several_frames = false,
         .holds_time = false,
         .holds_bonds = true,
         .takes_columns = true,
         .open_reader = open_data_reader,
         .open_writer = open_data_writer},
        {.name = "LAMMPS dump",
         .mime_type = "application/x-lammps-dump",
         .extensions = {".dump", ".lammpstrj"},
         .rarer_extensions = {".lammpsdump"},
         .vague_extensions = {".liggghts"},
         .prefix = "dump.",
         .first_word = "ITEM:",
         .logs = {"log.lammps", "log.liggghts"},
         .holds_time = false,
         .open_reader = open_dump_reader,
         .open_writer = open_dump_writer},
        {.name = "GSD",
         .mime_type = "application/x-gsd",
         .extensions = {".gsd"},
         .is_binary = true,
         .holds_bonds = true,
         .needs_crossings = true,
         .open_reader = open_gsd_reader,
         .open_writer = open_gsd_writer},
        {.name = "legacy VTK",
         .extensions = {".vtk"},
         .encodings = {"binary", "text"},
         .is_binary = true,
         .holds_several_frames = false,
         .open_reader = open_vtk_reader,
         .open_writer = open_vtk_legacy_writer},
        {.name = "VTK PolyData",
         .extensions = {".vtp"},
         .read_only_extensions = {".pvtp"},
         .encodings = {"binary", "text", "compressed"},
         .is_binary = true,
         .holds_several_frames = false,
         .open_reader = open_vtk_reader,
         .open_writer = open_vtp_writer},
        {.name = "VTK UnstructuredGrid",
         .extensions = {".vtu"},
         .read_only_extensions = {".pvtu"},
         .encodings = {"binary", "text", "compressed"},
         .is_binary = true,
         .holds_several_frames = false,
         .open_reader = open_vtk_reader,
         .open_writer = open_vtu_writer},
        {.name = "ParaView collection",
         .extensions = {".pvd"},
         .encodings = {"binary", "text", "compressed"},
         .frames_suffix = ".frames",
         .is_binary = true,
         .open_reader = open_pvd_reader,
         .open_writer = open_pvd_writer},
        {.name = "NumPy",
         .extensions = {".npy"},
         .is_binary = true,
         .takes_columns = true,
         .open_reader = open_npy_reader,
         .preview = preview_npy},
        {.name = "NumPy archive",
         .extensions = {".npz"},
         .is_binary = true,
         .takes_columns = true,
         .open_reader = open_npz_reader},
        {.name = "CSV",
         .extensions = {".csv"},
         .rarer_extensions = {".txt"},
         .read_only_extensions = {".tsv"},
         .vague_extensions = {".dat"},
         .holds_time = false,
         .takes_columns = true,
         .takes_any_name = true,
         .open_reader = open_csv_reader,
         .open_writer = open_csv_writer,
         .preview = preview_table},
    };
    return formats;
}

namespace {

const Texts compressor_extensions{".gz", ".bz2", ".xz", ".zst"};

/// In lower case, and without its folder, its compressor's extension, or a frame's number as in "points.csv.12".
std::filesystem::path telling_name(const std::string& path) {
    std::filesystem::path name = lower_case(std::filesystem::path(path).filename().string());
    if (std::ranges::count(compressor_extensions, name.extension().string()) > 0)
        name = name.stem();
    const bool ends_in_number = name.extension().string().find_first_not_of(".0123456789") == std::string::npos;
    return ends_in_number && name.stem().has_extension() ? name.stem() : name;
}

bool ends_in_one_of(const std::filesystem::path& name, const Texts& extensions) {
    return std::ranges::count(extensions, name.extension().string()) > 0;
}

const ParticleFormat* first_format_that(const auto& fits) {
    const auto found = std::ranges::find_if(particle_formats(), fits);
    return found == particle_formats().end() ? nullptr : &*found;
}

} // namespace

const ParticleFormat* format_of_name(const std::string& path) {
    const std::filesystem::path name = telling_name(path);
    const auto by_extension = [&](const ParticleFormat& format) {
        return ends_in_one_of(name, format.extensions) || ends_in_one_of(name, format.rarer_extensions) ||
               ends_in_one_of(name, format.read_only_extensions);
    };
    const auto by_prefix = [&](const ParticleFormat& format) {
        return !format.prefix.empty() && name.string().starts_with(format.prefix);
    };
    if (const ParticleFormat* format = first_format_that(by_extension))
        return format;
    if (const ParticleFormat* format = first_format_that(by_prefix))
        return format;
    return first_format_that(
        [&](const ParticleFormat& format) { return ends_in_one_of(name, format.vague_extensions); });
}

const ParticleFormat* format_of_file(InputStream& stream, bool has_given_columns) {
    const ParticleFormat* named = format_of_name(stream.name());
    // People give LAMMPS's dumps every kind of name.
    if (!(named && named->is_binary) && stream.next_filled_line())
        if (const ParticleFormat* evident = first_format_that([&](const ParticleFormat& format) {
                return !format.first_word.empty() && trimmed(stream.line()).starts_with(format.first_word);
            }))
            return evident;
    return named || !has_given_columns
               ? named
               : first_format_that([](const ParticleFormat& format) { return format.takes_any_name; });
}

const ParticleFormat& format_to_write(const std::string& path) {
    const std::string last = extension_of(path);
    // A pipe or a device has no extension.
    const ParticleFormat* format = format_of_name(last.empty() ? "pipe.xyz" : path);
    const bool is_compressed = std::ranges::count(compressor_extensions, last) > 0;
    if (!format || !format->open_writer || ends_in_one_of(telling_name(path), format->read_only_extensions) ||
        (is_compressed && last != ".gz"))
        throw InputError(fmt::format("the name of a particle file must end in {}, with or without .gz",
                                     particle_extensions_text(true)),
                         {path});
    if (is_compressed && !format->frames_suffix.empty())
        throw InputError("this file only lists its frames: leave out .gz, and give --encoding compressed", {path});
    return *format;
}

std::string folder_of_frames(const std::string& path) {
    const ParticleFormat* format = format_of_name(path);
    return format && !format->frames_suffix.empty() ? path + format->frames_suffix : "";
}

std::optional<ColumnPreview> preview_columns(const std::string& path) {
    InputStream stream(path);
    const ParticleFormat* format = format_of_file(stream, true);
    return format->preview ? format->preview(std::move(stream)) : std::nullopt;
}

std::string particle_extensions_text(bool only_written) {
    Texts all;
    for (const ParticleFormat& format : particle_formats())
        if (format.open_writer || !only_written)
            all.insert(all.end(), format.extensions.begin(), format.extensions.end());
    return join(std::span(all).first(all.size() - 1), ", ") + " or " + all.back();
}

Texts particle_file_patterns() {
    Texts patterns;
    for (const ParticleFormat& format : particle_formats()) {
        for (const Texts* extensions :
             {&format.extensions, &format.rarer_extensions, &format.read_only_extensions, &format.vague_extensions})
            for (const std::string& extension : *extensions) {
                patterns.push_back('*' + extension);
                for (const std::string& compressor : compressor_extensions)
                    patterns.push_back(fmt::format("*{}{}", extension, compressor));
            }
        if (!format.prefix.empty())
            patterns.push_back(format.prefix + '*');
    }
    return patterns;
}

} // namespace nanscope
