#include "sim/formats/vtk_document.h"

#include "sim/base/files.h"
#include "sim/base/text.h"
#include "sim/formats/particle_file.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <utility>

namespace nanscope {

VtkDocument::VtkDocument(std::string bytes, std::string path) : bytes_(std::move(bytes)), path_(std::move(path)) {
    std::string_view xml = bytes_;
    // Raw appended data is not XML, so the parser gets only what comes before it.
    std::string head;
    if (const std::size_t mark = xml.find('_', xml.find('>', xml.find("<AppendedData")));
        mark != std::string_view::npos) {
        appended_ = xml.substr(mark + 1);
        xml = head = std::string(xml.substr(0, mark)) + "</AppendedData></VTKFile>";
    }
    const pugi::xml_parse_result result =
        document_.load_buffer(xml.data(), xml.size(), pugi::parse_escapes | pugi::parse_cdata, pugi::encoding_utf8);
    const bool ends_early = !result && xml.find("</VTKFile") == std::string_view::npos;
    is_unclosed_ = ends_early && type() == "Collection";
    // At most the XML declaration has been written, and perhaps the root's first letters.
    const bool has_hardly_begun = (xml.empty() || looks_like_xml(xml)) && std::ranges::count(xml, '>') <= 1;
    if (ends_early && !is_unclosed_ && (root() || has_hardly_begun))
        throw TruncatedFile("the file is truncated: it ends before </VTKFile>", place_at(result.offset));
    if (!result && !is_unclosed_)
        throw InputError("this is not well-formed XML: " + lower_case(result.description()), place_at(result.offset));
    if (!root())
        throw InputError("this XML is no VTK file: it has no element VTKFile", {path_});
}

bool VtkDocument::is_cut_within(pugi::xml_node node) const {
    return is_unclosed_ && bytes_.find('>', static_cast<std::size_t>(node.offset_debug())) == std::string::npos;
}

Location VtkDocument::place_at(std::ptrdiff_t offset) const {
    const auto end = bytes_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(bytes_));
    return {path_, static_cast<int>(std::min<std::ptrdiff_t>(std::count(bytes_.begin(), end, '\n') + 1, INT32_MAX))};
}

std::string VtkDocument::path_of(const std::string& name) const {
    return path_from(std::filesystem::path(path_).parent_path(), name);
}

bool looks_like_xml(std::string_view bytes) {
    const std::size_t first = bytes.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
    return first != std::string_view::npos && bytes[first] == '<';
}

} // namespace nanscope
