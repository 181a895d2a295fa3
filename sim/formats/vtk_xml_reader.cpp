#include "sim/base/text.h"
#include "sim/formats/input_stream.h"
#include "sim/formats/vtk_document.h"
#include "sim/formats/vtk_packing.h"
#include "sim/formats/vtk_points.h"
#include "sim/formats/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace nanscope {

namespace {

class XmlVtkParser {
public:
    XmlVtkParser(const VtkDocument& document, const std::string& path) : document_(document), path_(path) {
        const pugi::xml_node root = document.root();
        packing_ = {std::string_view(root.attribute("header_type").value()) == "UInt64" ? 8U : 4U,
                    std::string_view(root.attribute("byte_order").value()) == "BigEndian",
                    root.attribute("compressor").value()};
        is_raw_ = std::string_view(root.child("AppendedData").attribute("encoding").value()) == "raw";
        if (!is_raw_)
            for (const pugi::xml_node piece : root.child(document.type().c_str()))
                note_offsets_in(piece);
    }

    VtkPoints parse() {
        const pugi::xml_node set = document_.root().child(document_.type().c_str());
        if (!set.child("Piece"))
            throw InputError(fmt::format("it has no Piece in an element {}", document_.type()), {path_});
        VtkPoints points;
        for (const pugi::xml_node piece : set.children("Piece"))
            points.append(read_piece(piece), path_);
        for (const pugi::xml_node node : set.child("FieldData"))
            if (is_array(node))
                points.field_data.push_back(read_array(
                    node, node.attribute("NumberOfTuples") ? count(node, "NumberOfTuples", most_particles) : 1));
        return points;
    }

private:
    static bool is_array(pugi::xml_node node) {
        return std::string_view(node.name()) == "DataArray" || std::string_view(node.name()) == "Array";
    }

    /// In base64, an appended array ends where the next begins, be that one of those that are not read.
    void note_offsets_in(pugi::xml_node piece) {
        for (const pugi::xml_node group : piece) {
            offsets_.insert(group.attribute("offset").as_ullong());
            for (const pugi::xml_node array : group)
                offsets_.insert(array.attribute("offset").as_ullong());
        }
    }

    std::uint64_t count(pugi::xml_node node, const char* attribute, std::int64_t most) const {
        const std::string_view text = trimmed(node.attribute(attribute).value());
        const std::int64_t number = parse_integer(text).value_or(-1);
        if (number < 0 || number > most)
            throw InputError(fmt::format("{} must be a whole number from 0 to {}, not {}", attribute, with_commas(most),
                                         in_quotes(text)),
                             document_.place_of(node));
        return static_cast<std::uint64_t>(number);
    }

    VtkPoints read_piece(pugi::xml_node piece) {
        const std::uint64_t rows = count(piece, "NumberOfPoints", most_particles);
        VtkPoints points{.is_single = true};
        if (rows == 0)
            return points;
        const auto add = [&](pugi::xml_node node) {
            points.arrays.push_back(read_array(node, rows));
            points.is_single &= std::string_view(node.attribute("type").value()) != "Float64";
            if (points.arrays.size() > most_columns)
                throw InputError("there are more than 10,000 arrays", document_.place_of(node));
        };
        const pugi::xml_node places = piece.child("Points").find_child(is_array);
        if (!places)
            throw InputError("this Piece has no array in an element Points", document_.place_of(piece));
        add(places);
        points.arrays[0].name = "points";
        if (points.arrays[0].components < 2 || points.arrays[0].components > 3 || points.arrays[0].numbers.empty())
            throw InputError("the points must be numbers, with NumberOfComponents=\"3\"", document_.place_of(places));
        for (const pugi::xml_node node : piece.child("PointData"))
            if (is_array(node))
                add(node);
        note_what_is_ignored(piece, rows, points);
        return points;
    }

    void note_what_is_ignored(pugi::xml_node piece, std::uint64_t rows, VtkPoints& points) const {
        for (const pugi::xml_node node : piece.child("CellData"))
            if (is_array(node) && points.notes.size() < 100)
                points.ignore("the cell data " + in_quotes(node.attribute("Name").value()), path_);
        for (const auto& [attribute, cells] : {std::pair{"NumberOfLines", "its lines"},
                                               {"NumberOfPolys", "its polygons"},
                                               {"NumberOfStrips", "its strips"}})
            if (piece.attribute(attribute).as_ullong() > 0)
                points.ignore(cells, path_);
        // Particles have a cell each, or one for all, or none.
        if (const std::uint64_t cells = piece.attribute("NumberOfCells").as_ullong(); cells > 1 && cells != rows)
            points.ignore("the cells that join its points", path_);
    }

    static Scalar scalar_named(std::string_view type) {
        const std::size_t digits = std::min(type.find_first_of("123456789"), type.size());
        const std::string_view kind = type.substr(0, digits);
        const std::int64_t bits = parse_integer(type.substr(digits)).value_or(0);
        const char letter = kind == "Float" ? 'f' : kind == "Int" ? 'i' : kind == "UInt" ? 'u' : '?';
        const std::optional<Scalar> scalar = Scalar::from_code(fmt::format("{}{}", letter, bits / 8));
        if (!scalar || bits % 8 != 0)
            throw InputError(fmt::format("its type {} cannot be read", in_quotes(type)));
        return *scalar;
    }

    std::string binary_data(pugi::xml_node node, std::uint64_t most) const {
        const std::string_view format = node.attribute("format").value();
        if (format == "binary")
            return packing_.unpack(from_vtk_base64(node.text().get()), most);
        if (format != "appended")
            throw InputError(fmt::format("its format must be ascii, binary or appended, not {}", in_quotes(format)));
        const std::uint64_t offset = count(node, "offset", INT64_MAX);
        const std::string_view data = document_.appended().substr(std::min(offset, document_.appended().size()));
        if (is_raw_)
            return packing_.unpack(data, most);
        const auto next = offsets_.upper_bound(offset);
        const std::string_view text = next == offsets_.end() ? data : data.substr(0, *next - offset);
        return packing_.unpack(from_vtk_base64(text.substr(0, text.find('<'))), most);
    }

    static Numbers text_data(pugi::xml_node node, std::uint64_t most) {
        std::string_view text = node.text().get();
        Numbers numbers;
        if (const std::string_view odd = scan_numbers(text, most, numbers); !odd.empty())
            throw InputError(fmt::format("{} is not a number", in_quotes(odd)));
        if (!trimmed(text).empty())
            throw InputError(fmt::format("it has more than the {} values that the file announces", most));
        return numbers;
    }

    /// Each ends in a zero. As text, they are the numbers of their characters.
    Texts strings(pugi::xml_node node, bool is_text) const {
        std::string bytes = is_text ? "" : binary_data(node, UINT64_MAX);
        for (const double code : is_text ? text_data(node, UINT64_MAX) : Numbers())
            bytes += static_cast<char>(code >= -128 && code < 256 ? static_cast<int>(code) : '?');
        Texts words;
        for (std::size_t at = 0; at < bytes.size(); at += words.back().size() + 1)
            words.emplace_back(&bytes[at]);
        return words;
    }

    NamedArray read_array(pugi::xml_node node, std::uint64_t rows) const {
        NamedArray array{node.attribute("Name").as_string("unnamed")};
        try {
            if (*node.attribute("NumberOfComponents").value())
                array.components = std::max<std::size_t>(1, count(node, "NumberOfComponents", most_columns));
            const std::uint64_t values = rows * array.components;
            const std::string_view type = node.attribute("type").value();
            const bool is_text = lower_case(node.attribute("format").as_string("ascii")) == "ascii";
            if (type == "String") {
                array.words = strings(node, is_text);
            } else if (is_text) {
                array.numbers = text_data(node, values);
            } else if (type == "Bit") {
                const std::string bytes = binary_data(node, (values + 7) / 8);
                for (std::uint64_t bit = 0; bit < std::min(values, 8 * bytes.size()); ++bit)
                    array.numbers.push_back(static_cast<unsigned char>(bytes[bit / 8]) >> (7 - bit % 8) & 1);
            } else {
                const Scalar scalar = scalar_named(type);
                array.numbers =
                    numbers_from_bytes(binary_data(node, values * scalar.size), scalar, packing_.is_big_endian);
            }
            if (const std::size_t found = array.numbers.size() + array.words.size(); found != values)
                throw InputError(fmt::format("it has {} values where {} are announced", found, values));
        } catch (const InputError& error) {
            const std::string cause = fmt::format("the array {}: {}", in_quotes(array.name), error.what());
            // Appended data is the one part that the XML parser has not seen to be whole.
            const std::string_view tail = document_.appended();
            if (!tail.empty() && !trimmed(tail).ends_with("</VTKFile>"))
                throw TruncatedFile(cause, document_.place_of(node));
            throw InputError(cause, document_.place_of(node));
        }
        return array;
    }

    const VtkDocument& document_;
    const std::string& path_;
    VtkPacking packing_;
    bool is_raw_ = false;
    std::set<std::uint64_t> offsets_;
};

} // namespace

VtkPoints parse_xml_vtk(std::string bytes, const std::string& path, bool may_name_pieces) {
    const VtkDocument document(std::move(bytes), path);
    const std::string type = document.type();
    if (type == "PolyData" || type == "UnstructuredGrid")
        return XmlVtkParser(document, path).parse();
    if (!may_name_pieces || (type != "PPolyData" && type != "PUnstructuredGrid"))
        throw InputError(fmt::format("a VTK file of the type {} holds no particles; PolyData and UnstructuredGrid do",
                                     in_quotes(type)),
                         {path});
    VtkPoints points;
    for (const pugi::xml_node piece : document.root().child(type.c_str()).children("Piece")) {
        const std::string source = document.path_of(piece.attribute("Source").value());
        points.append(parse_xml_vtk(bytes_of_named_file(source, document.place_of(piece)), source, false), path);
    }
    return points;
}

} // namespace nanscope
