#include "sim/io/npy.h"

#include "sim/base/errors.h"
#include "sim/base/text.h"
#include "sim/formats/npy_header.h"

#include <fmt/format.h>

#include <algorithm>

namespace nanscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

std::string record_description(const ValueType& type) {
    Texts fields;
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
        if (offset > end)
            fields.push_back(fmt::format("('', '|V{}')", offset - end));
    };
    for (const Member& member : type.members) {
        pad_to(member.offset);
        fields.push_back(fmt::format("('{}', '<{}'{})", member.name, member.scalar.code(),
                                     member.count > 1 ? fmt::format(", ({},)", member.count) : ""));
        end = member.offset + member.count * member.scalar.size;
    }
    pad_to(type.size);
    return "[" + join(fields, ", ") + "]";
}

} // namespace

Array parse_npy(std::string_view content, const std::string& name) {
    const auto error = [&](const std::string& cause) { return InputError(cause, {name}); };
    const NpyHeader header = NpyHeader::parse(content, name);
    content.remove_prefix(header.data_offset);
    const double count = header.elements();
    if (std::ranges::any_of(header.fields, &NpyField::is_big_endian))
        throw error("the data is big-endian: save it with a little-endian dtype, such as '<f4'");
    if (header.is_fortran_order)
        throw error("the data is in Fortran order: save numpy.ascontiguousarray(a) instead");

    const auto bytes = std::as_bytes(std::span(content));
    Array array{.name = name, .type = {.size = 1}, .bytes = {bytes.begin(), bytes.end()}};
    if (!header.has_records) {
        const std::optional<Scalar> scalar = header.fields[0].scalar();
        if (!scalar)
            throw error(fmt::format("the dtype {} has no match in OpenCL", in_quotes(header.fields[0].dtype)));
        array.type = {scalar->code(), scalar->size, {{.scalar = *scalar}}};
    } else if (count > 0) {
        array.type = {
            .name = "record",
            .size = std::max<std::size_t>(1, static_cast<std::size_t>(static_cast<double>(content.size()) / count))};
    }
    if (count * static_cast<double>(array.type.size) != static_cast<double>(content.size()))
        throw error(fmt::format("the file is truncated or damaged: its {} bytes of data do not suit the shape {}",
                                content.size(), header.shape_text()));
    return array;
}

std::string npy_bytes(const Array& array) {
    const ValueType& type = array.type;
    const Member whole = type.is_struct() ? Member{.scalar = {'u', type.size}} : type.members[0];
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{})}}",
                                     type.is_struct() ? record_description(type) : "'<" + whole.scalar.code() + "'",
                                     array.length(), whole.count > 1 ? fmt::format(" {}", whole.count) : "");
    const std::size_t length_bytes = header.size() < 65000 ? 2 : 4;
    header.append(63 - (8 + length_bytes + header.size()) % 64, ' ') += '\n';

    std::string file = std::string(magic) + static_cast<char>(length_bytes / 2) + '\0';
    for (std::size_t byte = 0; byte < length_bytes; ++byte)
        file += static_cast<char>(header.size() >> 8 * byte);
    file += header;
    // A float3 takes the room of four floats, and the fourth is left out.
    for (std::size_t element = 0; element < array.length(); ++element)
        file.append(reinterpret_cast<const char*>(&array.bytes[element * type.size]), whole.count * whole.scalar.size);
    return file;
}

} // namespace nanscope
