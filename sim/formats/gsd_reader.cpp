#include "sim/base/array.h"
#include "sim/base/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/gsd_box.h"
#include "sim/formats/gsd_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// The chunks that fill a field of a ParticleFile.
constexpr std::array<std::string_view, 15> gsd_fields{"particles/N",         "particles/types",     "particles/typeid",
                                                      "particles/position",  "particles/velocity",  "particles/mass",
                                                      "particles/diameter",  "particles/charge",    "log/particles/id",
                                                      "log/particles/force", "log/particles/omega", "bonds/N",
                                                      "bonds/types",         "bonds/typeid",        "bonds/group"};

/// A row of each chunk, as the schema has it where no frame gives one.
const std::map<std::string, Numbers, std::less<>> gsd_defaults{{"configuration/step", {0}},
                                                               {"particles/velocity", {0, 0, 0}},
                                                               {"particles/mass", {1}},
                                                               {"particles/charge", {0}},
                                                               {"particles/body", {-1}},
                                                               {"particles/moment_inertia", {0, 0, 0}},
                                                               {"particles/orientation", {1, 0, 0, 0}},
                                                               {"particles/angmom", {0, 0, 0, 0}},
                                                               {"particles/image", {0, 0, 0}}};

/// HOOMD-blue's schema. A frame takes what it lacks from the first frame if that has as many particles, and else has
/// the default. Writers leave out whatever equals those.
class GsdFrames : public FrameReader {
public:
    explicit GsdFrames(InputStream stream) : stream_(std::move(stream)) { read_index(); }

    bool begins(std::size_t frame) override {
        if (chunks_.empty() || frame > chunks_.back().frame)
            read_index();
        // Frames without any chunk would let a few bytes claim endless ones.
        return !chunks_.empty() && frame <= chunks_.back().frame && frame <= 1000 * chunks_.size();
    }

    std::optional<ParticleFile> read(std::size_t frame) override {
        if (!begins(frame) && frame > 0)
            return std::nullopt;
        frame_ = frame;
        try {
            return read_frame();
        } catch (const TruncatedFile& cut) {
            leave_out(frame, cut);
            return std::nullopt;
        }
    }

private:
    std::string bytes_of(std::uint64_t location, double count, std::string_view what) {
        std::string bytes = count < 0x1p43 ? stream_.bytes_at(location, static_cast<std::uint64_t>(count)) : "";
        if (static_cast<double>(bytes.size()) != count)
            throw TruncatedFile(fmt::format("the file is truncated or damaged: {} lies beyond its end", what),
                                {stream_.name()});
        return bytes;
    }

    void read_index() {
        GsdHeader header;
        const std::string start = stream_.bytes_at(0, sizeof header);
        std::copy(start.begin(), start.end(), reinterpret_cast<char*>(&header));
        if (start.size() < sizeof header || header.magic != GsdHeader::signature)
            throw stream_.error("this is not a GSD file");
        if (header.version >> 16 > 2)
            throw stream_.error(fmt::format("this is version {} of GSD; 1 and 2 can be read", header.version >> 16));
        if (const std::string_view schema(header.schema.data(), strnlen(header.schema.data(), header.schema.size()));
            schema != "hoomd")
            throw stream_.error(
                fmt::format("this GSD file holds no particles: its schema is {}, not 'hoomd'", in_quotes(schema)));

        const std::string names =
            bytes_of(header.names_location, 64 * static_cast<double>(header.name_blocks), "the list of names");
        names_.clear();
        for (std::size_t at = 0; at < names.size() && names[at] != 0 && names_.size() <= UINT16_MAX;) {
            const std::size_t length = names_.emplace_back(&names[at], strnlen(&names[at], 4096)).size();
            at += header.version >> 16 < 2 ? 64 : length + 1;
        }
        const std::string index =
            bytes_of(header.index_location, 32 * static_cast<double>(header.index_entries), "the index");
        chunks_.resize(header.index_entries);
        std::copy(index.begin(), index.end(), reinterpret_cast<char*>(chunks_.data()));
        chunks_.erase(std::ranges::find(chunks_, 0U, &GsdChunk::location), chunks_.end());
        if (!std::ranges::is_sorted(chunks_, {}, &GsdChunk::frame) ||
            std::ranges::any_of(chunks_, [&](const GsdChunk& chunk) { return chunk.name >= names_.size(); }))
            throw stream_.error("the file's index is damaged");
    }

    const GsdChunk* find(std::string_view name, std::uint64_t frame) const {
        for (auto chunk = std::ranges::lower_bound(chunks_, frame, {}, &GsdChunk::frame);
             chunk != chunks_.end() && chunk->frame == frame; ++chunk)
            if (names_[chunk->name] == name)
                return &*chunk;
        return nullptr;
    }

    /// Null where neither this frame nor, with that many rows, the first has it.
    const GsdChunk* chunk_for(std::string_view name, std::optional<std::uint64_t> rows = {}) const {
        const GsdChunk *own = find(name, frame_), *first = find(name, 0);
        return own ? own : first && first->rows == rows.value_or(first->rows) ? first : nullptr;
    }

    /// A chunk that the whole file lacks stays empty, so that a scene may give masses or a temperature. One that some
    /// frames have is given to all, as they must have the same columns.
    Numbers default_numbers(std::string_view name, std::uint64_t rows) const {
        const auto usual = gsd_defaults.find(name);
        Numbers values;
        if (usual != gsd_defaults.end() && std::ranges::count(names_, name) > 0)
            for (std::uint64_t row = 0; row < rows; ++row)
                values.insert(values.end(), usual->second.begin(), usual->second.end());
        return values;
    }

    Numbers numbers(std::string_view name, std::uint64_t rows, std::uint32_t columns = 1) {
        constexpr std::array<std::string_view, 11> codes{"",   "u1", "u2", "u4", "u8", "i1",
                                                         "i2", "i4", "i8", "f4", "f8"};
        const GsdChunk* chunk = chunk_for(name, rows);
        if (!chunk)
            return default_numbers(name, rows);
        const std::optional<Scalar> scalar = Scalar::from_code(chunk->type < codes.size() ? codes[chunk->type] : "");
        if (!scalar || chunk->rows != rows || chunk->columns != columns)
            throw stream_.error(
                fmt::format("{} in frame {} must hold {} × {} numbers", in_quotes(name), frame_, rows, columns));
        const std::string bytes =
            bytes_of(chunk->location, static_cast<double>(rows) * columns * static_cast<double>(scalar->size), name);
        Numbers values(bytes.size() / scalar->size);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = as_number(scalar->read(reinterpret_cast<const std::byte*>(&bytes[i * scalar->size]))).value();
        return values;
    }

    Vectors vectors(std::string_view name, std::uint64_t rows) {
        const Numbers values = numbers(name, rows, 3);
        Vectors triples;
        for (std::size_t at = 0; at < values.size(); at += 3)
            triples.emplace_back(values[at], values[at + 1], values[at + 2]);
        return triples;
    }

    std::int64_t whole(double number, std::string_view name, double most) const {
        if (!(number >= 0 && number <= most))
            throw stream_.error(fmt::format("{} holds {}, but must be from 0 to {:.0f}", name, number, most));
        return static_cast<std::int64_t>(number);
    }

    std::uint64_t count(std::string_view name) {
        const Numbers value = numbers(name, 1);
        return static_cast<std::uint64_t>(value.empty() ? 0 : whole(value[0], name, most_particles));
    }

    void read_cell(ParticleFile& file) {
        const Numbers dimensions = numbers("configuration/dimensions", 1), given = numbers("configuration/box", 6);
        if (!dimensions.empty() && dimensions[0] != 2 && dimensions[0] != 3)
            throw stream_.error(fmt::format("configuration/dimensions holds {}, but must be 2 or 3", dimensions[0]));
        GsdBox box;
        std::ranges::copy(given, box.numbers.begin());
        // HOOMD-blue 2 says so by the dimensions and keeps Lz at 1. Later versions say so by Lz.
        file.is_flat = dimensions == Numbers{2} || box.numbers[2] == 0;
        Vectors& positions = file.particles.positions;
        if (given.empty() && std::ranges::any_of(positions, [](const Vec3& position) {
                return std::max({std::abs(position.x), std::abs(position.y), std::abs(position.z)}) > 0.5;
            })) {
            file.notes.push_back(stream_.name() + ": it gives no box, and its particles lie outside the unit cube "
                                                  "that GSD assumes then, so that cube is not used");
            return;
        }
        UnitCell& cell = file.cell.emplace();
        file.cell_origin = {stream_.name()};
        if (file.is_flat) {
            box.numbers[2] = 1;
            box.numbers[4] = box.numbers[5] = 0;
            cell.boundary[2] = Boundary::Open;
        }
        cell.edges = box.edges();
        cell.origin = cell.edges * Vec3(-0.5);
        for (std::size_t axis = 0; const double kind : numbers("log/nanscope/boundary", 3))
            cell.boundary[axis++] = static_cast<Boundary>(whole(kind, "log/nanscope/boundary", 2));
        if (const Numbers centre = numbers("log/nanscope/centre", 3); !centre.empty()) {
            cell.origin += Vec3(centre[0], centre[1], centre[2]);
            for (Vec3& position : positions)
                position += Vec3(centre[0], centre[1], centre[2]);
        }
        unwrap_where_nothing_repeats(cell, file);
    }

    /// The schema knows periodic boxes only. So a particle beyond a wall or an open face was written into the box with
    /// an image flag, and here it goes back to where it was.
    static void unwrap_where_nothing_repeats(const UnitCell& cell, ParticleFile& file) {
        for (std::size_t axis = 0; axis < (file.is_flat ? 2U : 3U); ++axis) {
            const auto flags = std::ranges::find(file.extras, gsd_image_columns[axis], &ExtraColumn::name);
            if (cell.boundary[axis] == Boundary::Periodic || flags == file.extras.end())
                continue;
            for (std::size_t row = 0; double& flag : flags->numbers)
                file.particles.positions[row++] += std::exchange(flag, 0) * cell.edges[static_cast<int>(axis)];
        }
    }

    void read_species(Particles& particles) {
        const GsdChunk* types = chunk_for("particles/types");
        if (types && (types->rows > most_species_names || types->columns == 0))
            throw stream_.error("particles/types must hold at most 10,000 names");
        const std::string names =
            types ? bytes_of(types->location, static_cast<double>(types->rows) * types->columns, "particles/types")
                  : "A";
        std::vector<std::uint32_t> species;
        for (std::size_t at = 0, length = types ? types->columns : 1; at < names.size(); at += length)
            species.push_back(particles.species_index(names[at] == 0 ? "X" : names.substr(at, length).c_str()));
        Numbers ids = numbers("particles/typeid", particles.size());
        ids.resize(particles.size());
        for (const double id : ids)
            particles.species.push_back(species[static_cast<std::size_t>(
                whole(id, "particles/typeid", static_cast<double>(species.size()) - 1))]);
    }

    /// A log may hold a number for each particle under any name. Text is stored as bytes, so those do not count there.
    static bool is_per_particle(const std::string& name, const GsdChunk& chunk, std::uint64_t rows) {
        if (chunk.rows != rows || chunk.type > GsdChunk::F64 || name == "particles/type_shapes")
            return false;
        return name.starts_with("particles/") || name.starts_with("log/particles/") ||
               (name.starts_with("log/") && rows > 1 && chunk.type != GsdChunk::I8 && chunk.type != GsdChunk::U8);
    }

    /// The last part of a chunk's name, unless another chunk ends in the same: each force logs its own "energies".
    std::string column_name(const std::string& name) const {
        const std::string ending = name.substr(name.rfind('/'));
        const auto ends_alike = [&](const std::string& other) { return other != name && other.ends_with(ending); };
        return name.starts_with("particles/") || std::ranges::none_of(names_, ends_alike) ? ending.substr(1)
                                                                                          : name.substr(4);
    }

    void add_columns(ParticleFile& file, const std::string& name, std::size_t columns, const Numbers& values) const {
        const std::string stem = column_name(name);
        for (std::size_t part = 0; part < columns; ++part) {
            ExtraColumn& column = file.extras.emplace_back(
                ExtraColumn{name == "particles/image" && part < 3 ? std::string(gsd_image_columns[part])
                            : columns == 1                        ? stem
                                                                  : fmt::format("{}[{}]", stem, part + 1)});
            column.numbers.reserve(values.size() / columns);
            for (std::size_t at = part; at < values.size(); at += columns)
                column.numbers.push_back(values[at]);
        }
    }

    void read_others(ParticleFile& file) {
        const std::uint64_t rows = file.particles.size();
        Texts ignored;
        // Chunks that shared their bytes would let a small file claim any amount of memory.
        std::map<std::uint64_t, std::uint64_t> end_by_location;
        for (const std::string& name : names_) {
            if (name.starts_with("configuration/") || name.starts_with("log/nanscope/") ||
                std::ranges::count(gsd_fields, name) > 0)
                continue;
            const GsdChunk* chunk = chunk_for(name, rows);
            if (chunk && is_per_particle(name, *chunk, rows) && file.extras.size() + chunk->columns <= most_columns) {
                const std::uint64_t end = chunk->location + rows * chunk->columns;
                const auto after = end_by_location.lower_bound(end);
                if (rows > 0 && after != end_by_location.begin() && std::prev(after)->second > chunk->location)
                    throw stream_.error("the file's index is damaged: two chunks overlap");
                end_by_location[chunk->location] = end;
                add_columns(file, name, chunk->columns, numbers(name, rows, chunk->columns));
            } else if (const auto usual = gsd_defaults.find(name); !chunk && usual != gsd_defaults.end()) {
                add_columns(file, name, usual->second.size(), default_numbers(name, rows));
            } else if (chunk_for(name)) {
                ignored.push_back(in_quotes(name));
            }
        }
        if (!ignored.empty())
            file.notes.push_back(fmt::format("{}: ignoring {}", stream_.name(), join(ignored, ", ")));
    }

    ParticleFile read_frame() {
        ParticleFile file;
        Particles& particles = file.particles;
        const std::uint64_t rows = count("particles/N");
        particles.positions = vectors("particles/position", rows);
        // A writer leaves out positions that are all zero.
        if (particles.size() < rows && rows > 1000)
            throw stream_.error(fmt::format("frame {} announces {}, but has no positions", frame_,
                                            counted(static_cast<std::int64_t>(rows), "particle")));
        particles.positions.resize(rows, Vec3(0));
        particles.velocities = vectors("particles/velocity", rows);
        particles.forces = vectors("log/particles/force", rows);
        particles.spins = vectors("log/particles/omega", rows);
        particles.masses = numbers("particles/mass", rows);
        particles.charges = numbers("particles/charge", rows);
        for (const double diameter : numbers("particles/diameter", rows))
            particles.radii.push_back(diameter / 2);
        file.has_default_radii = particles.radii.empty();
        particles.radii.resize(rows, 0.5);
        for (const Numbers* amounts : {&particles.masses, &particles.radii})
            if (std::ranges::any_of(*amounts, [](double amount) { return amount < 0; }))
                throw stream_.error("a mass or a diameter is negative");
        for (const double id : numbers("log/particles/id", rows))
            particles.ids.push_back(whole(id, "log/particles/id", 0x1p53));
        read_species(particles);
        read_others(file);
        read_cell(file);
        const Numbers ends = numbers("bonds/group", count("bonds/N"), 2),
                      types = numbers("bonds/typeid", count("bonds/N"));
        const auto end = [&](std::size_t at) {
            return file.id_of(static_cast<std::size_t>(whole(ends[at], "bonds/group", static_cast<double>(rows) - 1)));
        };
        for (std::size_t bond = 0; 2 * bond < ends.size(); ++bond)
            file.bonds.push_back({end(2 * bond), end(2 * bond + 1),
                                  1 + (types.empty() ? 0 : whole(types[bond], "bonds/typeid", most_particles))});
        for (const double step : numbers("configuration/step", 1))
            file.step = whole(step, "configuration/step", 0x1p53);
        for (const double time : numbers("log/nanscope/time", 1))
            file.time = time;
        file.sort_species();
        return file;
    }

    InputStream stream_;
    Texts names_;
    std::vector<GsdChunk> chunks_;
    std::size_t frame_ = 0;
};

} // namespace

std::unique_ptr<FrameReader> open_gsd_reader(InputStream stream, const ReadOptions&) {
    return std::make_unique<GsdFrames>(std::move(stream));
}

} // namespace nanscope
