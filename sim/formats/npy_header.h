#pragma once

#include "sim/base/array.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// A member of NumPy's records, or the whole of a plain element.
struct NpyField {
    std::string name;
    std::string dtype; ///< as the file has it, such as "<f4". It is "[" for a nested record
    std::uint64_t count = 1;

    bool is_big_endian() const { return dtype.starts_with('>'); }
    /// Nothing unless it is a number or a truth value.
    std::optional<Scalar> scalar() const;
    /// 'f', or 'U' for a text, and so on.
    char kind() const { return dtype.size() > 1 ? dtype[1] : '?'; }
    /// Of one of its `count` values. It is 0 for what cannot be read, such as a Python object.
    std::uint64_t size() const;
};

/// What stands before the data in a .npy file.
struct NpyHeader {
    /// No header reaches further into its file.
    static constexpr std::size_t longest = 1 << 20;

    std::vector<NpyField> fields;
    bool has_records = false;
    bool is_fortran_order = false;
    std::vector<std::uint64_t> shape;
    std::size_t data_offset = 0;

    /// From the start of a file. Throws an InputError that names it.
    static NpyHeader parse(std::string_view start, const std::string& name);
    /// A double, as a header may claim more than an integer holds.
    double elements() const;
    /// 0 if any field cannot be read.
    std::uint64_t element_size() const;
    /// "(100, 3)"
    std::string shape_text() const;
};

} // namespace nanscope
