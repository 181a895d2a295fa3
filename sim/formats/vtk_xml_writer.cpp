#include "sim/formats/vtk_output.h"
#include "sim/formats/vtk_packing.h"
#include "sim/formats/writer_parts.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <cstdint>
#include <memory>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

class XmlVtkWriter : public pugi::xml_writer {
public:
    XmlVtkWriter(OutputStream& stream, std::string encoding) : stream_(stream), encoding_(std::move(encoding)) {}

    void write_frame(const VtkOutput& output, const std::string& type) {
        pugi::xml_document document;
        pugi::xml_node root = document.append_child("VTKFile");
        root.append_attribute("type") = type.c_str();
        root.append_attribute("version") = "1.0";
        root.append_attribute("byte_order") = "LittleEndian";
        root.append_attribute("header_type") = "UInt64";
        if (encoding_ == "compressed")
            root.append_attribute("compressor") = "vtkZLibDataCompressor";
        pugi::xml_node set = root.append_child(type.c_str());
        const pugi::xml_node field_data = set.append_child("FieldData");
        for (const VtkOutputArray& array : output.field_data)
            add(field_data, array).append_attribute("NumberOfTuples") = array.array.rows();

        const std::size_t count = output.points.array.rows();
        pugi::xml_node piece = set.append_child("Piece");
        piece.append_attribute("NumberOfPoints") = count;
        const pugi::xml_node point_data = piece.append_child("PointData");
        for (const VtkOutputArray& array : output.point_data)
            add(point_data, array);
        add(piece.append_child("Points"), output.points);
        add_vertices(piece, count, type == "PolyData");
        document.save(*this, " ");
    }

private:
    void write(const void* data, std::size_t size) override { stream_.write({static_cast<const char*>(data), size}); }

    /// ParaView draws no point that is not in a cell.
    void add_vertices(pugi::xml_node piece, std::size_t count, bool is_poly_data) const {
        piece.append_attribute(is_poly_data ? "NumberOfVerts" : "NumberOfCells") = count;
        const pugi::xml_node cells = piece.append_child(is_poly_data ? "Verts" : "Cells");
        for (const auto& [name, first] : {std::pair{"connectivity", 0.0}, {"offsets", 1.0}}) {
            Numbers numbers(count);
            std::iota(numbers.begin(), numbers.end(), first);
            add(cells, {{name, 1, std::move(numbers)}, {'i', 4}});
        }
        constexpr double vertex = 1;
        if (!is_poly_data)
            add(cells, {{"types", 1, Numbers(count, vertex)}, {'u', 1}});
    }

    pugi::xml_node add(pugi::xml_node parent, const VtkOutputArray& output) const {
        if (output.array.words.empty()) {
            const char* kind = output.scalar.is_floating() ? "Float" : output.scalar.kind == 'i' ? "Int" : "UInt";
            return add(parent.append_child("DataArray"), fmt::format("{}{}", kind, 8 * output.scalar.size), output);
        }
        VtkOutputArray characters{{output.array.name}, {'i', 1}};
        for (const std::string& word : output.array.words)
            for (const char c : word + '\0')
                characters.array.numbers.push_back(static_cast<signed char>(c));
        return add(parent.append_child("Array"), "String", characters);
    }

    pugi::xml_node add(pugi::xml_node node, const std::string& type, const VtkOutputArray& output) const {
        node.append_attribute("type") = type.c_str();
        node.append_attribute("Name") = output.array.name.c_str();
        if (output.array.components > 1)
            node.append_attribute("NumberOfComponents") = output.array.components;
        node.append_attribute("format") = encoding_ == "text" ? "ascii" : "binary";
        node.text() = (encoding_ == "text" ? '\n' + text_of(output)
                                           : to_vtk_base64(bytes_of(output, false), encoding_ == "compressed"))
                          .c_str();
        return node;
    }

    OutputStream& stream_;
    std::string encoding_;
};

FrameWriter xml_frame_writer(const std::string& type, const std::string& encoding) {
    return [=](OutputStream& stream, ParticleFile& frame, std::size_t, std::set<std::string>& notes) {
        XmlVtkWriter(stream, encoding).write_frame(VtkOutput(frame, notes), type);
    };
}

} // namespace

std::unique_ptr<ParticleWriter> open_vtp_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                const std::vector<std::uint64_t>& layout) {
    return open_text_writer(std::move(file), options, layout, xml_frame_writer("PolyData", options.encoding));
}

std::unique_ptr<ParticleWriter> open_vtu_writer(std::shared_ptr<GrowingFile> file, const WriteOptions& options,
                                                const std::vector<std::uint64_t>& layout) {
    return open_text_writer(std::move(file), options, layout, xml_frame_writer("UnstructuredGrid", options.encoding));
}

} // namespace nanscope
