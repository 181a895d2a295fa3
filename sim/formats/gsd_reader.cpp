#include "sim/core/array.h"
#include "sim/core/text.h"
#include "sim/formats/frame_reader.h"
#include "sim/formats/gsd_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

/// HOOMD-blue's schema, in which a frame takes what it lacks from the first.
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
            if (frame == 0)
                throw;
            truncation_ = fmt::format("{}; frame {} is left out", describe(cut), frame);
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

    Numbers numbers(std::string_view name, std::uint64_t rows, std::uint32_t columns = 1) {
        constexpr std::array<std::string_view, 11> codes{"",   "u1", "u2", "u4", "u8", "i1",
                                                         "i2", "i4", "i8", "f4", "f8"};
        const GsdChunk* chunk = chunk_for(name, rows);
        if (!chunk)
            return {};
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
        Numbers box = numbers("configuration/box", 6);
        if (box.empty())
            return;
        UnitCell& cell = file.cell.emplace();
        file.cell_origin = {stream_.name()};
        if (box[2] == 0) {
            box[2] = 1;
            cell.boundary[2] = Boundary::Open;
        }
        cell.edges = {box[0], 0, 0, box[3] * box[1], box[1], 0, box[4] * box[2], box[5] * box[2], box[2]};
        cell.origin = cell.edges * Vec3(-0.5);
        for (std::size_t axis = 0; const double kind : numbers("log/nanscope/boundary", 3))
            cell.boundary[axis++] = static_cast<Boundary>(whole(kind, "log/nanscope/boundary", 2));
        if (const Numbers centre = numbers("log/nanscope/centre", 3); !centre.empty()) {
            cell.origin += Vec3(centre[0], centre[1], centre[2]);
            for (Vec3& position : file.particles.positions)
                position += Vec3(centre[0], centre[1], centre[2]);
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

    void read_others(ParticleFile& file) {
        const std::uint64_t rows = file.particles.size();
        const Texts known{"N",        "types",  "typeid", "position", "velocity", "mass",
                          "diameter", "charge", "group",  "id",       "force",    "omega"};
        Texts ignored;
        for (const std::string& name : names_) {
            const GsdChunk* chunk = chunk_for(name);
            const std::string last = name.substr(name.rfind('/') + 1);
            const bool is_ours = name.starts_with("particles/") || name.starts_with("log/particles/");
            if (!chunk || name.starts_with("configuration/") || name.starts_with("log/nanscope/") ||
                ((is_ours || name.starts_with("bonds/")) && std::ranges::count(known, last) > 0))
                continue;
            if (!is_ours || chunk->rows != rows || chunk->columns > 9 || chunk->type > GsdChunk::F64 ||
                file.extras.size() > 100) {
                ignored.push_back(in_quotes(name));
                continue;
            }
            const Numbers values = numbers(name, rows, chunk->columns);
            for (std::uint32_t part = 0; part < chunk->columns; ++part) {
                ExtraColumn& column = file.extras.emplace_back(
                    ExtraColumn{last == "image" && part < 3 ? std::string{'i', "xyz"[part]}
                                : chunk->columns == 1       ? last
                                                            : fmt::format("{}[{}]", last, part + 1)});
                for (std::size_t at = part; at < values.size(); at += chunk->columns)
                    column.numbers.push_back(values[at]);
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
        for (const Numbers* amounts : {&particles.masses, &particles.radii})
            if (std::ranges::any_of(*amounts, [](double amount) { return amount < 0; }))
                throw stream_.error("a mass or a diameter is negative");
        for (const double id : numbers("log/particles/id", rows))
            particles.ids.push_back(whole(id, "log/particles/id", 0x1p53));
        read_species(particles);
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
        read_others(file);
        file.sort_species();
        return file;
    }

    InputStream stream_;
    Texts names_;
    std::vector<GsdChunk> chunks_;
    std::size_t frame_ = 0;
};

} // namespace

std::unique_ptr<FrameReader> open_gsd(InputStream stream) {
    return std::make_unique<GsdFrames>(std::move(stream));
}

} // namespace nanscope
