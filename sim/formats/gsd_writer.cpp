#include "sim/core/text.h"
#include "sim/formats/gsd_layout.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

/// Chunks are written before the index names them, so the file is whole after every frame.
class GsdWriter : public ParticleWriter {
public:
    GsdWriter(const std::string& path, OutputFile::Mode mode) : path_(path), stream_(nullptr, std::fclose) {
        if (extension_of(path) == ".gz")
            packed_.emplace(path, mode);
        stream_.reset(packed_ ? std::tmpfile() : std::fopen(plain_.emplace(path, mode).working_path().c_str(), "r+be"));
        if (!stream_)
            fail();
        header_.names_location = sizeof header_;
        header_.name_blocks = 256;
        end_ = sizeof header_ + 64 * header_.name_blocks;
        put(header_.names_location, std::string(64 * header_.name_blocks, '\0'));
    }

    void write(ParticleFile frame) override {
        const UnitCell cell = upright_cell(frame, notes);
        const glm::dmat3& edges = cell.edges;
        const Vec3 centre = cell.origin + edges * Vec3(0.5);
        Particles& all = frame.particles;
        for (Vec3& position : all.positions)
            position -= centre;
        for (double& radius : all.radii)
            radius *= 2;
        const std::size_t first = index_.size();
        add<std::uint64_t>("configuration/step", GsdChunk::U64, std::array{frame.step.value_or(frames_)});
        add<float>("configuration/box", GsdChunk::F32,
                   std::array{edges[0].x, edges[1].y, edges[2].z, edges[1].x / edges[1].y, edges[2].x / edges[2].z,
                              edges[2].y / edges[2].z});
        add<std::uint32_t>("particles/N", GsdChunk::U32, std::array{all.size()});
        add_names("particles/types", all.species.empty() ? Texts{"X"} : all.species_names);
        add<std::uint32_t>("particles/typeid", GsdChunk::U32, all.species);
        for (const auto& [name, field] : {std::pair("particles/position", &all.positions),
                                          {"particles/velocity", &all.velocities},
                                          {"log/particles/force", &all.forces},
                                          {"log/particles/omega", &all.spins}})
            add<float>(name, GsdChunk::F32,
                       std::span(reinterpret_cast<const double*>(field->data()), 3 * field->size()), 3);
        for (const auto& [name, field] : {std::pair("particles/mass", &all.masses),
                                          {"particles/diameter", &all.radii},
                                          {"particles/charge", &all.charges}})
            add<float>(name, GsdChunk::F32, *field);
        add<std::int64_t>("log/particles/id", GsdChunk::I64, all.ids);
        add<double>("log/nanscope/centre", GsdChunk::F64, std::array{centre.x, centre.y, centre.z});
        add<std::uint8_t>("log/nanscope/boundary", GsdChunk::U8, cell.boundary);
        add<double>("log/nanscope/time", GsdChunk::F64, frame.time ? Numbers{*frame.time} : Numbers());
        add_bonds(frame);
        add_extras(frame);
        write_index(first);
        ++frames_;
    }

    void finish() override {
        if (plain_)
            return plain_->commit();
        std::rewind(stream_.get());
        std::string piece(1 << 16, '\0');
        while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream_.get()))
            packed_.value().write({piece.data(), count});
        packed_.value().commit();
    }

private:
    [[noreturn]] void fail() const {
        throw MachineError(fmt::format("cannot write {}: {}", path_, std::generic_category().message(errno)));
    }

    template <class Range>
    void put(std::uint64_t location, const Range& values) {
        const auto bytes = std::as_bytes(std::span(values));
        if (fseeko(stream_.get(), static_cast<off_t>(location), SEEK_SET) != 0 ||
            std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) != bytes.size() ||
            std::fflush(stream_.get()) != 0)
            fail();
    }

    template <class Stored, class Range>
    void add(const std::string& name, GsdChunk::Type type, const Range& values, std::uint32_t columns = 1) {
        if (values.empty())
            return;
        std::vector<Stored> stored(values.size());
        std::ranges::transform(values, stored.begin(), [](auto value) { return static_cast<Stored>(value); });
        const auto [known, is_new] = names_.emplace(name, names_.size());
        if (is_new) {
            if (names_length_ + name.size() + 2 > 64 * header_.name_blocks)
                throw InputError("there are too many columns for a GSD file", {path_});
            put(header_.names_location + std::exchange(names_length_, names_length_ + name.size() + 1), name);
        }
        index_.push_back({frames_, stored.size() / columns, end_, columns, known->second, type});
        put(std::exchange(end_, end_ + stored.size() * sizeof(Stored)), stored);
    }

    void add_names(const std::string& name, const Texts& names) {
        const std::size_t width = std::ranges::max(names, {}, &std::string::size).size() + 1;
        std::string bytes;
        for (const std::string& one : names)
            bytes += one + std::string(width - one.size(), '\0');
        add<std::int8_t>(name, GsdChunk::I8, bytes, static_cast<std::uint32_t>(width));
    }

    void add_bonds(const ParticleFile& frame) {
        if (frame.bonds.empty() && !names_.contains("bonds/N"))
            return;
        std::unordered_map<std::int64_t, std::size_t> row_of;
        for (std::size_t row = 0; row < frame.particles.size(); ++row)
            row_of[frame.id_of(row)] = row;
        std::vector<std::size_t> ends, types;
        Texts names{"1"};
        for (const auto& [a, b, type] : frame.bonds) {
            if (!row_of.contains(a) || !row_of.contains(b))
                throw InputError(fmt::format("a bond joins {} and {}, but no particle has one of those ids", a, b));
            ends.insert(ends.end(), {row_of[a], row_of[b]});
            types.push_back(static_cast<std::size_t>(std::clamp<std::int64_t>(type, 1, most_species_names) - 1));
            while (names.size() <= types.back())
                names.push_back(std::to_string(names.size() + 1));
        }
        add<std::uint32_t>("bonds/N", GsdChunk::U32, std::array{types.size()});
        add_names("bonds/types", names);
        add<std::uint32_t>("bonds/typeid", GsdChunk::U32, types);
        add<std::uint32_t>("bonds/group", GsdChunk::U32, ends, 2);
    }

    void add_extras(const ParticleFile& frame) {
        const std::array images{frame.extra("ix"), frame.extra("iy"), frame.extra("iz")};
        const bool has_images =
            std::ranges::all_of(images, [](const ExtraColumn* column) { return column && column->is_whole(); });
        Numbers flags;
        for (std::size_t at = 0; has_images && at < 3 * frame.particles.size(); ++at)
            flags.push_back(images[at % 3]->numbers[at / 3]);
        add<std::int32_t>("particles/image", GsdChunk::I32, flags, 3);
        std::set<std::string> taken{"id", "force", "omega"};
        for (const ExtraColumn& extra : frame.extras)
            if (extra.is_text || !taken.insert(as_word(extra.name)).second)
                notes.insert(fmt::format("the column {} is left out, as it holds text or its name is taken",
                                         in_quotes(extra.name)));
            else if (!has_images || std::ranges::count(images, &extra) == 0)
                add<double>("log/particles/" + as_word(extra.name), GsdChunk::F64, extra.numbers);
    }

    void write_index(std::size_t first) {
        std::ranges::sort(std::span(index_).subspan(first), {}, &GsdChunk::name);
        if (index_.size() < header_.index_entries)
            return put(header_.index_location + first * sizeof(GsdChunk), std::span(index_).subspan(first));
        std::vector<GsdChunk> larger = index_;
        larger.resize(header_.index_entries = std::max<std::size_t>(128, 2 * index_.size()));
        put(header_.index_location = std::exchange(end_, end_ + larger.size() * sizeof(GsdChunk)), larger);
        put(0, std::array{header_});
    }

    std::string path_;
    std::optional<OutputFile> plain_;
    std::optional<OutputStream> packed_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_;
    GsdHeader header_;
    std::map<std::string, std::uint16_t> names_;
    std::size_t names_length_ = 0;
    std::vector<GsdChunk> index_;
    std::uint64_t end_ = 0, frames_ = 0;
};

} // namespace

std::unique_ptr<ParticleWriter> open_gsd_writer(const std::string& path, OutputFile::Mode mode) {
    return std::make_unique<GsdWriter>(path, mode);
}

} // namespace nanscope
