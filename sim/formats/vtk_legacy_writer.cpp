#include "sim/formats/vtk_output.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

std::string percent_encoded(const std::string& text) {
    std::string word;
    for (const char c : text)
        word += c > ' ' && c < 127 && c != '%' && c != '"' ? std::string(1, c)
                                                           : fmt::format("%{:02X}", static_cast<unsigned char>(c));
    return word;
}

/// It writes version 4.2, which every program reads.
class LegacyVtkWriter {
public:
    LegacyVtkWriter(OutputStream& stream, bool is_text) : stream_(stream), is_text_(is_text) {}

    void write(const VtkOutput& output) {
        const std::size_t count = output.points.array.rows();
        stream_.write(fmt::format("# vtk DataFile Version 4.2\nWritten by Nanscope\n{}\nDATASET POLYDATA\n",
                                  is_text_ ? "ASCII" : "BINARY"));
        write_field(output.field_data);
        write_values(fmt::format("POINTS {} {}", count, type_of(output.points)), output.points);
        // ParaView draws no point that is not in a cell.
        VtkOutputArray vertices{.scalar = {'i', 4}};
        for (std::size_t point = 0; point < count; ++point)
            vertices.array.numbers.insert(vertices.array.numbers.end(), {1, static_cast<double>(point)});
        write_values(fmt::format("VERTICES {} {}", count, 2 * count), vertices);
        if (!output.point_data.empty())
            stream_.write(fmt::format("POINT_DATA {}\n", count));
        write_field(output.point_data);
    }

private:
    static std::string_view type_of(const VtkOutputArray& output) {
        return !output.array.words.empty()   ? "string"
               : output.scalar.is_floating() ? (output.scalar.size == 4 ? "float" : "double")
                                             : (output.scalar.size == 4 ? "int" : "vtktypeint64");
    }

    void write_values(const std::string& heading, const VtkOutputArray& output) {
        stream_.write(heading + '\n');
        stream_.write(is_text_ ? text_of(output) : bytes_of(output, true));
        for (const std::string& word : output.array.words) {
            // A length of four bytes has 01 in its top bits.
            const VtkOutputArray length{{.numbers = {0x40000000 + static_cast<double>(word.size())}}, {'u', 4}};
            stream_.write(is_text_ ? percent_encoded(word) + '\n' : bytes_of(length, true) + word);
        }
        stream_.write(is_text_ ? "" : "\n");
    }

    /// Of SCALARS and VECTORS, VTK reads only the first unless it is asked for more. Of a FIELD it reads all.
    void write_field(const std::vector<VtkOutputArray>& arrays) {
        if (!arrays.empty())
            stream_.write(fmt::format("FIELD FieldData {}\n", arrays.size()));
        for (const VtkOutputArray& output : arrays)
            write_values(fmt::format("{} {} {} {}", percent_encoded(output.array.name), output.array.components,
                                     output.array.rows(), type_of(output)),
                         output);
    }

    OutputStream& stream_;
    bool is_text_;
};

} // namespace

std::unique_ptr<ParticleWriter> open_vtk_legacy_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                       const std::vector<std::uint64_t>& layout) {
    return open_text_writer(std::move(file), options, layout,
                            [is_text = options.encoding == "text"](OutputStream& stream, ParticleFile& frame,
                                                                   std::size_t, std::set<std::string>& notes) {
                                LegacyVtkWriter(stream, is_text).write(VtkOutput(frame, notes));
                            });
}

} // namespace nanscope
