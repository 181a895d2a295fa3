#pragma once

#include "sim/base/errors.h"

#include <pugixml.hpp>

#include <string>
#include <string_view>

namespace nanscope {

/// One of VTK's XML files, parsed.
class VtkDocument {
public:
    /// Throws an InputError unless it is one. A program may leave an index of other files unclosed while it runs.
    VtkDocument(std::string bytes, std::string path);
    VtkDocument(const VtkDocument&) = delete;
    VtkDocument& operator=(const VtkDocument&) = delete;

    pugi::xml_node root() const { return document_.child("VTKFile"); }
    /// "PolyData", say. It is also the name of the root's child.
    std::string type() const { return root().attribute("type").value(); }
    /// What follows the underscore in AppendedData, up to the file's end. It need not be text.
    std::string_view appended() const { return appended_; }
    bool is_unclosed() const { return is_unclosed_; }
    /// The file ends within this element's tag, whose attributes may then be missing or cut short.
    bool is_cut_within(pugi::xml_node node) const;
    Location place_of(pugi::xml_node node) const { return place_at(node.offset_debug()); }
    /// Of a file that this one names.
    std::string path_of(const std::string& name) const;

private:
    Location place_at(std::ptrdiff_t offset) const;

    std::string bytes_, path_;
    std::string_view appended_;
    pugi::xml_document document_;
    bool is_unclosed_ = false;
};

/// By its first character.
bool looks_like_xml(std::string_view bytes);

} // namespace nanscope
