#include "sim/base/text.h"
#include "sim/formats/vtk_points.h"
#include "sim/formats/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace nanscope {

namespace {

/// A blank in a name is written as %20.
std::string percent_decoded(std::string_view word) {
    std::string text;
    for (std::size_t at = 0; at < word.size(); ++at) {
        unsigned code = 0;
        const bool is_escape = word[at] == '%' && at + 2 < word.size() &&
                               std::from_chars(&word[at + 1], &word[at + 2] + 1, code, 16).ptr == &word[at + 2] + 1;
        text += is_escape ? static_cast<char>(code) : word[at];
        at += is_escape ? 2 : 0;
    }
    return text;
}

/// A legacy file is a series of sections. Each is a line that starts with a keyword, and then as many numbers as that
/// line implies: as text, or packed and big-endian.
class LegacyVtkParser {
public:
    LegacyVtkParser(std::string_view bytes, const std::string& path) : whole_(bytes), rest_(bytes), path_(path) {}

    VtkPoints parse() {
        read_preamble();
        points_.is_single = true;
        while (next_heading())
            read_section(lower_case(words_[0]));
        if (points_.arrays.empty())
            throw TruncatedFile("the file has no POINTS; is it truncated?", {path_});
        if (cells_ > count_ || cell_entries_ > cells_)
            points_.ignore("the cells that join its points", path_);
        return std::move(points_);
    }

private:
    enum class Owner { Frame, Points, Cells };

    /// Lines mean nothing among packed numbers, so the place is then a byte.
    [[noreturn]] void refuse(std::string cause, const char* at = nullptr) const {
        const std::string_view before(whole_.data(), at ? at : heading_.data());
        const auto line = std::min<std::ptrdiff_t>(std::ranges::count(before, '\n') + 1, INT32_MAX);
        const Location where{path_, is_binary_ ? 0 : static_cast<int>(line)};
        cause += is_binary_ ? fmt::format(" (at byte {})", before.size()) : "";
        if (rest_.empty())
            throw TruncatedFile("the file is truncated: " + cause, where);
        throw InputError(cause, where);
    }

    [[noreturn]] void refuse_as_cut(std::uint64_t count) {
        rest_ = {};
        refuse(fmt::format("it ends within the {} values of {}", count, in_quotes(heading_)));
    }

    std::string_view next_line() {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
        return line;
    }

    bool next_heading() {
        for (words_.clear(); words_.empty() && !rest_.empty();) {
            heading_ = next_line();
            split_words(heading_.substr(0, longest_line), words_);
            heading_ = words_.empty() ? heading_ : trimmed(heading_);
        }
        return !words_.empty();
    }

    /// Without taking it.
    bool is_next(std::string_view keyword) const {
        const std::size_t start = is_binary_ && !rest_.starts_with('\n') ? 0 : rest_.find_first_not_of(" \t\r\n");
        return start != std::string_view::npos && lower_case(rest_.substr(start, keyword.size())) == keyword;
    }

    std::string_view word(std::size_t index) const {
        if (index >= words_.size())
            refuse(fmt::format("{} lacks a word or a number", in_quotes(heading_)));
        return words_[index];
    }

    std::uint64_t count(std::size_t index, std::int64_t most = std::int64_t{1} << 40) const {
        const std::int64_t number = parse_integer(word(index)).value_or(-1);
        if (number < 0 || number > most)
            refuse(fmt::format("in {}, {} must be a whole number from 0 to {}", in_quotes(heading_),
                               in_quotes(words_[index]), with_commas(most)));
        return static_cast<std::uint64_t>(number);
    }

    /// In text, the numbers may begin on the heading's own line.
    void end_heading_after(std::size_t count) {
        if (!is_binary_ && words_.size() > count)
            rest_ = {words_[count].data(), whole_.data() + whole_.size()};
    }

    void read_preamble() {
        if (!next_heading() || lower_case(heading_).find("vtk datafile") == std::string::npos)
            throw InputError("this is no VTK file: it starts with neither '# vtk DataFile' nor XML", {path_, 1});
        if (heading_.find('\r') != std::string_view::npos)
            throw InputError("the lines end in a carriage return alone; save the file with LF or CRLF", {path_, 1});
        next_line(); // the title
        const std::string encoding = next_heading() ? lower_case(words_[0]) : "";
        if (encoding != "ascii" && encoding != "binary")
            refuse("the third line of a VTK file, below its title, says ASCII or BINARY");
        is_binary_ = encoding == "binary";
    }

    Scalar scalar_named(std::string_view type) const {
        // VTK writes its own ids with 32 bits, and a long as the machine has it.
        static const std::map<std::string, Scalar> types{
            {"float", {'f', 4}},          {"double", {'f', 8}},        {"char", {'i', 1}},
            {"signed_char", {'i', 1}},    {"unsigned_char", {'u', 1}}, {"short", {'i', 2}},
            {"unsigned_short", {'u', 2}}, {"int", {'i', 4}},           {"unsigned_int", {'u', 4}},
            {"long", {'i', 8}},           {"unsigned_long", {'u', 8}}, {"vtkidtype", {'i', 4}},
            {"vtktypeint8", {'i', 1}},    {"vtktypeuint8", {'u', 1}},  {"vtktypeint16", {'i', 2}},
            {"vtktypeuint16", {'u', 2}},  {"vtktypeint32", {'i', 4}},  {"vtktypeuint32", {'u', 4}},
            {"vtktypeint64", {'i', 8}},   {"vtktypeuint64", {'u', 8}}, {"vtktypefloat32", {'f', 4}},
            {"vtktypefloat64", {'f', 8}}};
        const auto found = types.find(lower_case(type));
        if (found == types.end())
            refuse(fmt::format("{} is no type of number that VTK knows", in_quotes(type)));
        return found->second;
    }

    std::string_view take_bytes(std::uint64_t size, std::uint64_t values) {
        if (size > rest_.size())
            refuse_as_cut(values);
        const std::string_view bytes = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return bytes;
    }

    Numbers read_numbers(std::uint64_t values, std::string_view type) {
        const bool are_bits = lower_case(type) == "bit";
        const Scalar scalar = are_bits ? Scalar{'u', 1} : scalar_named(type);
        Numbers numbers;
        if (is_binary_ && are_bits) {
            const std::string_view bytes = take_bytes((values + 7) / 8, values);
            for (std::uint64_t bit = 0; bit < values; ++bit)
                numbers.push_back(static_cast<unsigned char>(bytes[bit / 8]) >> (7 - bit % 8) & 1);
        } else if (is_binary_) {
            numbers = numbers_from_bytes(take_bytes(values * scalar.size, values), scalar, true);
        } else if (const std::string_view odd = scan_numbers(rest_, values, numbers); !odd.empty()) {
            refuse(fmt::format("{} is not a number, and {} has only {} of its {} values", in_quotes(odd),
                               in_quotes(heading_), numbers.size(), values),
                   odd.data());
        } else if (numbers.size() < values) {
            refuse_as_cut(values);
        }
        return numbers;
    }

    void skip_numbers(std::uint64_t values, std::string_view type) {
        if (is_binary_)
            take_bytes(values * scalar_named(type).size, values);
        else
            read_numbers(values, type);
    }

    /// Each has a line, or else its length before it. The top two bits of that say how many bytes it takes.
    Texts read_strings(std::uint64_t values) {
        Texts words;
        while (words.size() < values) {
            if (rest_.empty())
                refuse_as_cut(values);
            if (!is_binary_) {
                words.push_back(percent_decoded(trimmed(next_line())));
                continue;
            }
            const std::size_t size = std::size_t{8} >> (static_cast<unsigned char>(rest_[0]) >> 6);
            std::uint64_t length = 0;
            for (const char byte : take_bytes(size, values))
                length = length << 8 | static_cast<unsigned char>(byte);
            words.emplace_back(take_bytes(length & ((std::uint64_t{1} << (8 * size - 2)) - 1), values));
        }
        return words;
    }

    /// It holds the ranges and the components' names of the array before it, and ends in a blank line.
    void skip_metadata() {
        if (!is_next("metadata"))
            return;
        next_heading();
        while (!trimmed(next_line()).empty()) {
        }
    }

    void read_array(std::string_view name, std::uint64_t components, std::uint64_t rows, std::string_view type) {
        NamedArray array{percent_decoded(name), std::max<std::size_t>(components, 1)};
        const std::string plain_type = lower_case(type);
        if (plain_type == "string" || plain_type == "utf8_string")
            array.words = read_strings(components * rows);
        else
            array.numbers = read_numbers(components * rows, type);
        skip_metadata();
        if (owner_ == Owner::Frame) {
            points_.field_data.push_back(std::move(array));
        } else if (owner_ == Owner::Cells) {
            points_.ignore("the cell data " + in_quotes(array.name), path_);
        } else if (array.rows() != count_) {
            points_.ignore(fmt::format("the array {}, which has no row for each point", in_quotes(array.name)), path_);
        } else {
            points_.is_single &= plain_type != "double" && plain_type != "vtktypefloat64";
            points_.arrays.push_back(std::move(array));
        }
        if (points_.arrays.size() + points_.field_data.size() + points_.notes.size() > most_columns)
            refuse("there are more than 10,000 arrays");
    }

    /// A program that writes its floats as they lie in memory gives numbers of every size, but no error.
    void question_byte_order(std::string_view packed, Scalar scalar) {
        const std::string_view sample = packed.substr(0, std::min<std::uint64_t>(count_, 100) * 3 * scalar.size);
        const auto count_wild = [&](bool is_big_endian) {
            return std::ranges::count_if(numbers_from_bytes(sample, scalar, is_big_endian), [](double number) {
                return number != 0 && !(std::abs(number) > 1e-20 && std::abs(number) < 1e20);
            });
        };
        if (count_wild(true) > 2 && count_wild(false) == 0)
            points_.notes.push_back(path_ +
                                    ": its points look little-endian, but are read as big-endian, as legacy VTK "
                                    "must be. Swap the bytes of each number when writing it");
    }

    void read_points() {
        if (!points_.arrays.empty())
            refuse("POINTS comes twice; a VTK file holds one frame");
        count_ = count(1, most_particles);
        const std::string_view type = word(2);
        scalar_named(type);
        end_heading_after(3);
        owner_ = Owner::Points;
        const std::string_view packed = rest_;
        read_array("points", 3, count_, type);
        if (is_binary_ && lower_case(type) != "bit")
            question_byte_order(packed, scalar_named(type));
        owner_ = Owner::Frame;
    }

    void read_cells(const std::string& keyword) {
        const std::uint64_t first = count(1), second = count(2);
        // Since version 5 the first number counts offsets, and the second no longer counts the cells' sizes.
        const bool has_offsets = is_next("offsets");
        const std::uint64_t cells = has_offsets && first > 0 ? first - 1 : first;
        if (keyword == "cells") {
            cells_ = cells;
            cell_entries_ = has_offsets ? second : second - std::min(first, second);
        } else if (keyword != "vertices" && cells > 0) {
            points_.ignore("its " + keyword, path_);
        }
        if (!has_offsets) {
            end_heading_after(3);
            return skip_numbers(second, "int");
        }
        for (const std::uint64_t values : {first, second}) {
            next_heading();
            skip_numbers(values, word(1));
            skip_metadata();
        }
    }

    void read_field() {
        for (std::uint64_t arrays = count(2); arrays > 0; --arrays) {
            if (!next_heading())
                refuse("a FIELD has fewer arrays than it announces");
            if (words_[0] == "NULL_ARRAY")
                continue;
            end_heading_after(4);
            read_array(words_[0], count(1, most_columns), count(2), word(3));
        }
    }

    void read_scalars() {
        const std::string_view name = word(1), type = word(2), heading = heading_;
        const std::uint64_t components = words_.size() > 3 ? count(3, most_columns) : 1;
        if (is_next("lookup_table")) {
            next_heading();
            end_heading_after(2);
            heading_ = heading;
        }
        read_array(name, components, rows_, type);
    }

    void read_attribute(const std::string& keyword) {
        static const std::map<std::string, std::uint64_t> widths{
            {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
            {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
        const std::string_view colour_type = is_binary_ ? "unsigned_char" : "float";
        const auto needs_owner = [&] {
            if (owner_ == Owner::Frame)
                refuse(fmt::format("{} must come after POINT_DATA", in_quotes(heading_)));
        };
        if (keyword == "scalars") {
            needs_owner();
            read_scalars();
        } else if (const auto width = widths.find(keyword); width != widths.end()) {
            needs_owner();
            end_heading_after(3);
            read_array(word(1), width->second, rows_, word(2));
        } else if (keyword == "color_scalars" || keyword == "texture_coordinates") {
            needs_owner();
            read_array(word(1), count(2, most_columns), rows_, keyword == "color_scalars" ? colour_type : word(3));
        } else if (keyword == "lookup_table") {
            skip_numbers(4 * count(2), colour_type);
            points_.ignore("its table of colours", path_);
        } else {
            refuse(parse_printed_number(words_[0])
                       ? "more numbers follow than the section before announces"
                       : fmt::format("{} is no keyword of a VTK file of particles", in_quotes(words_[0])));
        }
    }

    void read_section(const std::string& keyword) {
        if (keyword == "dataset") {
            if (const std::string kind = lower_case(word(1));
                kind != "polydata" && kind != "unstructured_grid" && kind != "structured_grid")
                refuse(fmt::format("a {} holds no particles; POLYDATA and UNSTRUCTURED_GRID do", in_quotes(words_[1])));
        } else if (keyword == "dimensions") {
            points_.ignore("the grid that joins its points", path_);
        } else if (keyword == "points") {
            read_points();
        } else if (keyword == "vertices" || keyword == "lines" || keyword == "polygons" ||
                   keyword == "triangle_strips" || keyword == "cells") {
            read_cells(keyword);
        } else if (keyword == "cell_types") {
            end_heading_after(2);
            skip_numbers(count(1), "int");
        } else if (keyword == "point_data" || keyword == "cell_data") {
            rows_ = count(1);
            owner_ = keyword == "point_data" ? Owner::Points : Owner::Cells;
            if (owner_ == Owner::Points && (points_.arrays.empty() || rows_ != count_))
                refuse(fmt::format("{} does not suit the {} POINTS before it", in_quotes(heading_), count_));
        } else if (keyword == "field") {
            read_field();
        } else {
            read_attribute(keyword);
        }
    }

    std::string_view whole_, rest_;
    const std::string& path_;
    std::string_view heading_ = whole_.substr(0, 0);
    Words words_; ///< of the heading
    bool is_binary_ = false;
    Owner owner_ = Owner::Frame; ///< of the arrays that come next
    std::uint64_t rows_ = 0;     ///< of those
    std::uint64_t count_ = 0, cells_ = 0, cell_entries_ = 0;
    VtkPoints points_;
};

} // namespace

VtkPoints parse_legacy_vtk(std::string_view bytes, const std::string& path) {
    return LegacyVtkParser(bytes, path).parse();
}

} // namespace nanscope
