#include "sim/formats/npy_header.h"

#include "sim/base/text.h"
#include "sim/formats/particle_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace nanscope {

namespace {

/// The header is a Python literal, as in {'descr': '<f4', 'fortran_order': False, 'shape': (100, 3), }.
class NpyDictionary {
public:
    NpyDictionary(std::string_view text, const std::string& name) : rest_(text), name_(name) {}

    void read_into(NpyHeader& header) {
        bool has_shape = false;
        expect('{');
        while (!take('}')) {
            const std::string key = quoted();
            expect(':');
            if (key == "shape") {
                header.shape = extents();
                has_shape = true;
            } else if (key == "descr") {
                header.has_records = take('[');
                header.fields = header.has_records ? fields() : std::vector<NpyField>{{.dtype = quoted()}};
            } else {
                header.is_fortran_order |= token() == "True" && key == "fortran_order";
            }
            take(',');
        }
        if (!has_shape || header.fields.empty())
            refuse();
    }

private:
    [[noreturn]] void refuse() const { throw InputError("the NumPy header gives no shape or no type", {name_}); }

    bool take(char wanted) {
        rest_ = trimmed(rest_);
        const bool is_there = rest_.starts_with(wanted);
        rest_.remove_prefix(is_there ? 1 : 0);
        return is_there;
    }

    void expect(char wanted) {
        if (!take(wanted))
            refuse();
    }

    std::string_view up_to(std::string_view ends) {
        const std::size_t end = rest_.find_first_of(ends);
        if (end == std::string_view::npos)
            refuse();
        const std::string_view text = rest_.substr(0, end);
        rest_.remove_prefix(end);
        return text;
    }

    std::string_view token() { return trimmed(up_to(",)}")); }

    std::string quoted() {
        const char quote = take('"') ? '"' : '\'';
        if (quote == '\'')
            expect(quote);
        std::string text(up_to({&quote, 1}));
        rest_.remove_prefix(1);
        return text;
    }

    std::vector<std::uint64_t> extents() {
        std::vector<std::uint64_t> all;
        for (expect('('); !take(')'); take(',')) {
            // Python 2 wrote 3L.
            const std::string_view word = token();
            const std::int64_t extent = parse_integer(word.substr(0, word.find('L'))).value_or(-1);
            if (extent < 0 || all.size() == 32)
                refuse();
            all.push_back(static_cast<std::uint64_t>(extent));
        }
        return all;
    }

    void skip_list() {
        for (int depth = 1; depth > 0; rest_.remove_prefix(1)) {
            up_to("[]");
            depth += rest_[0] == '[' ? 1 : -1;
        }
    }

    std::vector<NpyField> fields() {
        std::vector<NpyField> all;
        for (; !take(']'); take(',')) {
            expect('(');
            NpyField& field = all.emplace_back(NpyField{quoted()});
            expect(',');
            field.dtype = take('[') ? "[" : quoted();
            if (field.dtype == "[")
                skip_list();
            for (const std::uint64_t extent : take(',') ? extents() : std::vector<std::uint64_t>())
                field.count = std::min<std::uint64_t>(field.count * std::min<std::uint64_t>(extent, 1 << 20), 1 << 20);
            expect(')');
        }
        return all;
    }

    std::string_view rest_;
    const std::string& name_;
};

} // namespace

std::optional<Scalar> NpyField::scalar() const {
    return dtype.size() < 2 ? std::nullopt : Scalar::from_code(dtype.substr(1) == "b1" ? "u1" : dtype.substr(1));
}

std::uint64_t NpyField::size() const {
    const std::int64_t length = dtype.size() > 2 ? parse_integer(std::string_view(dtype).substr(2)).value_or(0) : 0;
    if (length <= 0 || length > 1 << 20 || (!scalar() && kind() != 'S' && kind() != 'U' && kind() != 'V'))
        return 0;
    return static_cast<std::uint64_t>(length) * (kind() == 'U' ? 4 : 1);
}

NpyHeader NpyHeader::parse(std::string_view start, const std::string& name) {
    constexpr std::string_view magic = "\x93NUMPY";
    if (start.size() < 12 && magic.starts_with(start.substr(0, magic.size())))
        throw TruncatedFile("this is not a NumPy file, or it is truncated", {name});
    if (!start.starts_with(magic))
        throw InputError("this is not a NumPy file", {name});
    const std::size_t length_bytes = start[magic.size()] == 1 ? 2 : 4;
    std::uint32_t length = 0;
    std::memcpy(&length, start.data() + 8, length_bytes);
    NpyHeader header{.data_offset = 8 + length_bytes + length};
    if (header.data_offset > std::min(start.size(), longest))
        throw TruncatedFile("the NumPy header is truncated, or longer than 1 MiB", {name});
    NpyDictionary(start.substr(8 + length_bytes, length), name).read_into(header);
    return header;
}

double NpyHeader::elements() const {
    double count = 1;
    for (const std::uint64_t extent : shape)
        count = extent == 0 ? 0 : std::min(count * static_cast<double>(extent), 1e30);
    return count;
}

std::uint64_t NpyHeader::element_size() const {
    std::uint64_t size = 0;
    for (const NpyField& field : fields) {
        if (field.size() * field.count == 0)
            return 0;
        size += field.size() * field.count;
    }
    return size;
}

std::string NpyHeader::shape_text() const {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

} // namespace nanscope
