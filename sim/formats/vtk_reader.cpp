#include "sim/formats/single_frame.h"
#include "sim/formats/vtk_document.h"
#include "sim/formats/vtk_points.h"

#include <memory>
#include <string>
#include <utility>

namespace nanscope {

VtkPoints parse_vtk(std::string bytes, const std::string& path) {
    if (bytes.empty())
        throw TruncatedFile("the file is empty", {path});
    return looks_like_xml(bytes) ? parse_xml_vtk(std::move(bytes), path) : parse_legacy_vtk(bytes, path);
}

std::unique_ptr<FrameReader> open_vtk_reader(InputStream stream, const ReadOptions&) {
    return std::make_unique<SingleFrame>([file = std::make_shared<InputStream>(std::move(stream))] {
        return frame_of(parse_vtk(file->all_bytes(), file->name()), file->name());
    });
}

} // namespace nanscope
