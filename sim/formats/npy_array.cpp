#include "sim/formats/npy_array.h"

#include "sim/base/text.h"
#include "sim/formats/column_role.h"
#include "sim/formats/table_extras.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace nanscope {

namespace {

/// Texts are padded with zeros. Those of the kind 'U' are in UTF-32.
Texts words_from_bytes(std::string_view bytes, const NpyField& field) {
    Texts words;
    for (std::size_t at = 0; at < bytes.size(); at += field.size()) {
        const std::string_view padded = bytes.substr(at, field.size());
        if (field.kind() == 'S') {
            words.emplace_back(padded.substr(0, padded.find('\0')));
            continue;
        }
        std::u32string wide;
        for (const double code : numbers_from_bytes(padded, {'u', 4}, field.is_big_endian()))
            if (code != 0)
                wide += code < 0xD800 ? static_cast<char32_t>(code) : U'?';
        words.push_back(std::filesystem::path(wide).string());
    }
    return words;
}

} // namespace

NpyArray::NpyArray(Bytes bytes, std::string path) : bytes_(std::move(bytes)), path_(std::move(path)) {
    // Nearly every header is this short.
    constexpr std::size_t usual = 4096;
    try {
        header_ = NpyHeader::parse(bytes_(0, usual), path_);
    } catch (const TruncatedFile&) {
        header_ = NpyHeader::parse(bytes_(0, NpyHeader::longest), path_);
    }
}

bool NpyArray::has_doubles() const {
    return std::ranges::any_of(header_.fields, [](const NpyField& field) { return field.scalar() == Scalar{'f', 8}; });
}

std::string NpyArray::exactly(double offset, double count) const {
    std::string bytes = offset + count < 0x1p43 ? bytes_(header_.data_offset + static_cast<std::uint64_t>(offset),
                                                         static_cast<std::uint64_t>(count))
                                                : "";
    if (static_cast<double>(bytes.size()) != count)
        throw TruncatedFile(
            fmt::format("the file is truncated: it ends within its array of the shape {}", header_.shape_text()),
            {path_});
    return bytes;
}

std::string NpyArray::in_c_order() const {
    const std::vector<std::uint64_t>& shape = header_.shape;
    const std::uint64_t size = header_.element_size();
    const std::string given = exactly(0, header_.elements() * static_cast<double>(size));
    std::string ordered(given.size(), '\0');
    for (std::uint64_t from = 0; from < given.size() / size; ++from) {
        std::uint64_t to = 0, rest = from;
        for (const std::uint64_t extent : shape) {
            to = to * extent + rest % extent;
            rest /= extent;
        }
        given.copy(&ordered[to * size], size, from * size);
    }
    return ordered;
}

std::vector<NamedArray> NpyArray::read(std::optional<std::uint64_t> frame) {
    const std::uint64_t size = header_.element_size();
    if (size == 0)
        throw InputError(fmt::format("its dtype cannot be read: it must be made of numbers and texts, not {}",
                                     in_quotes(std::ranges::min(header_.fields, {}, &NpyField::size).dtype)),
                         {path_});
    double components = 1;
    for (std::size_t axis = frame ? 2 : 1; axis < header_.shape.size(); ++axis)
        components *= static_cast<double>(header_.shape[axis]);
    if (!(components >= 1 && components <= most_columns))
        throw InputError(fmt::format("an array of the shape {} does not have 1 to 10,000 values for each particle",
                                     header_.shape_text()),
                         {path_});
    const std::size_t axis = frame ? 1 : 0;
    const double rows = axis < header_.shape.size() ? static_cast<double>(header_.shape[axis]) : 1;
    const double count = rows * components * static_cast<double>(size),
                 offset = count * static_cast<double>(frame.value_or(0));
    if (header_.is_fortran_order && !reordered_)
        reordered_ = in_c_order();
    const std::string bytes =
        reordered_ ? reordered_->substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(count))
                   : exactly(offset, count);

    std::vector<NamedArray> arrays;
    std::uint64_t start = 0;
    for (const NpyField& field : header_.fields) {
        const std::uint64_t width = field.size() * field.count;
        std::string gathered;
        for (std::size_t at = start; header_.has_records && at < bytes.size(); at += size)
            gathered.append(bytes, at, width);
        start += width;
        // Such are the gaps between a struct's members.
        if (field.kind() == 'V')
            continue;
        const std::string_view own = header_.has_records ? gathered : bytes;
        NamedArray& array =
            arrays.emplace_back(NamedArray{field.name, static_cast<std::size_t>(components) * field.count});
        if (const std::optional<Scalar> scalar = field.scalar())
            array.numbers = numbers_from_bytes(own, *scalar, field.is_big_endian());
        else
            array.words = words_from_bytes(own, field);
    }
    return arrays;
}

bool has_axis_for_frames(const NpyHeader& header, const std::string& path) {
    const std::size_t axes = header.shape.size() + (header.has_records ? 1 : 0);
    if (axes < 2 || axes > 3 || (!header.has_records && !header.fields[0].scalar()))
        throw InputError(fmt::format("particles are numbers of the shape (N, k) or (frames, N, k), or records; this "
                                     "array has the shape {} and the dtype {}",
                                     header.shape_text(), in_quotes(header.fields[0].dtype)),
                         {path});
    return axes == 3;
}

Texts guessed_array_columns(std::size_t width) {
    return width == 4 ? Texts{"x", "y", "z", "w"} : guessed_columns(width);
}

ParticleFile frame_of_rows(NpyArray& array, std::optional<std::uint64_t> frame, const Texts& columns,
                           const std::string& path) {
    ParticleFile file{.is_single = !array.has_doubles()};
    std::vector<NamedArray> arrays = array.read(frame);
    if (array.header().has_records && !columns.empty())
        throw InputError("its records name their own fields, so --columns cannot", {path});
    if (!array.header().has_records) {
        const NamedArray rows = std::move(arrays[0]);
        const Texts names = columns.empty() ? guessed_array_columns(rows.components) : columns;
        if (names.size() != rows.components)
            throw InputError(
                columns_complaint(columns, rows.components) +
                    (frame ? ". Its axes must be (frames, particles, columns), as numpy.transpose can make them"
                     : rows.rows() < 10 ? ". Each particle must be a row, so this array may need a .T"
                                        : ""),
                {path});
        if (columns.empty())
            file.notes.push_back(note_on_guessed_columns(names, path));
        if (columns.empty() && frame)
            file.notes.push_back(fmt::format("{}: its shape {} is read as (frames, particles, columns)", path,
                                             array.header().shape_text()));
        arrays.clear();
        for (std::size_t column = 0; column < names.size(); ++column) {
            if (names[column] == skipped_column)
                continue;
            Numbers& numbers = arrays.emplace_back(NamedArray{names[column], 1, Numbers(rows.rows())}).numbers;
            for (std::size_t row = 0; row < numbers.size(); ++row)
                numbers[row] = rows.numbers[row * rows.components + column];
        }
    }
    fill_from_arrays(file, arrays, path);
    interpret_short_names(file, path);
    return file;
}

} // namespace nanscope
