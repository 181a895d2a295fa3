#include "sim/formats/words.h"

#include "sim/base/text.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace nanscope {

namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

/// The end of the number that starts at `at`, or null.
const char* scan_number(const char* at, const char* end, double& number) {
    // A branch on the sign would be mispredicted for every second number.
    const bool is_negative = *at == '-';
    at += static_cast<std::ptrdiff_t>(is_negative);
    if (at == end || *at == '-')
        return nullptr;
    double size = 0;
    const auto [after, error] = fast_float::from_chars(at, end, size);
    number = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | static_cast<std::uint64_t>(is_negative) << 63);
    return error == std::errc() ? after : nullptr;
}

/// Fortran fills a field with asterisks where its number does not fit.
[[gnu::noinline]] std::optional<double> rare_number(std::string_view word) {
    return word.find_first_not_of('*') == std::string_view::npos ? NAN : parse_printed_number(word);
}

} // namespace

void split_words(std::string_view line, Words& words) {
    words.clear();
    for (const char *at = line.data(), *end = at + line.size(); at != end;) {
        const char* start = std::find_if_not(at, end, is_blank);
        at = std::find_if(start, end, is_blank);
        if (at != start)
            words.emplace_back(start, at);
    }
}

std::optional<double> parse_printed_number(std::string_view word) {
    if (const std::optional<double> plain = parse_number(word))
        return plain;
    // Plotting programs and web pages print a typographer's minus.
    if (constexpr std::string_view minus = "−"; word.starts_with(minus))
        return parse_number('-' + std::string(word.substr(minus.size())));
    std::string text = lower_case(word.substr(0, 400));
    const double sign = text.starts_with('-') ? -1 : 1;
    // Microsoft's older C library, and spreadsheets.
    for (const char* mark : {"1.#qnan", "1.#snan", "1.#ind", "#num!", "#div/0!", "#n/a", "#value!", "#ref!", "#name?",
                             "#null!", "#spill!", "#calc!", "err:5"})
        if (text.find(mark) <= 1)
            return NAN;
    const std::string_view bare = std::string_view(text).substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    if (bare == "nanq" || bare == "nans" || bare == "qnan" || bare == "snan")
        return NAN;
    if (text.find("1.#inf") <= 1 || bare == "∞")
        return sign * HUGE_VAL;
    // Fortran's exponent; and a number beyond the range of a double becomes 0 or Inf.
    std::ranges::replace(text, 'd', 'e');
    // Fortran drops the letter from an exponent of three digits, as in 0.15+101.
    if (const std::size_t at = text.find_last_of("+-");
        at != std::string::npos && at + 4 == text.size() && text.find('.') < at && text[at - 1] != 'e')
        text.insert(at, 1, 'e');
    long double wide = 0;
    const char* first = text.c_str() + (text.starts_with('+') ? 1 : 0);
    const auto [end, error] = std::from_chars(first, text.c_str() + text.size(), wide);
    if (error != std::errc() || word.size() > text.size() || end != text.data() + text.size() || text.starts_with("+-"))
        return std::nullopt;
    return std::abs(wide) > std::numeric_limits<double>::max() ? sign * HUGE_VAL : static_cast<double>(wide);
}

bool marks_a_missing_number(std::string_view word) {
    const std::string text = lower_case(word.substr(0, 40));
    return text.find_first_not_of('*') == std::string::npos || text == "na" || text == "n/a" || text == "<na>" ||
           text == "null" || text == "none" || text == "missing";
}

Words part_touching_fields(const Words& words, std::size_t count) {
    const auto begins_field = [](std::string_view word, std::size_t at) {
        // Without a point after it, the minus may be an exponent's, as in 0.15-101.
        return (word[at] == '*') != (word[at - 1] == '*') ||
               (word[at] == '-' && word[at - 1] >= '0' && word[at - 1] <= '9' && word.find('.', at) < word.size());
    };
    Words parts;
    std::size_t stars = 0, numbers = 0;
    for (const std::string_view word : words)
        for (std::size_t start = 0, at = 1; at <= word.size(); ++at)
            if (at == word.size() || begins_field(word, at)) {
                parts.push_back(word.substr(start, at - start));
                stars += word[start] == '*' ? at - start : 0;
                numbers += word[start] == '*' ? 0 : 1;
                start = at;
            }
    // Overflows in a row make one run of asterisks, which is as long as their fields.
    const std::size_t width = numbers < count ? stars / (count - numbers) : 0;
    Words fields;
    for (const std::string_view part : parts)
        fields.insert(fields.end(), part[0] == '*' && width > 1 ? part.size() / width : 1, part);
    return fields.size() == count ? fields : Words();
}

double number_in(const InputStream& stream, std::string_view word) {
    double value = 0;
    if (const auto [end, error] = fast_float::from_chars(word.begin(), word.end(), value);
        error == std::errc() && end == word.end())
        return value;
    if (const std::optional<double> printed = parse_printed_number(word))
        return *printed;
    stream.refuse_line(fmt::format("{} is not a number", in_quotes(word)));
}

std::int64_t count_in(const InputStream& stream, std::string_view word, std::string_view what, std::int64_t most) {
    std::optional<std::int64_t> count = parse_integer(word);
    if (const double number = count ? 0 : parse_number(word).value_or(-1);
        !count && number >= 0 && number <= 0x1p53 && number == std::floor(number))
        count = static_cast<std::int64_t>(number);
    if (!count || *count < 0 || *count > most)
        stream.refuse_line(
            fmt::format("{} must be a whole number from 0 to {}, not {}", what, with_commas(most), in_quotes(word)));
    return *count;
}

[[gnu::flatten]] std::string_view scan_numbers(std::string_view& text, std::uint64_t count, Numbers& numbers) {
    const auto is_space = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
    const char *at = text.data(), *end = at + text.size();
    // The count may lie, but no number is shorter than a digit and a blank.
    numbers.reserve(std::min<std::uint64_t>(count, text.size() / 2 + 1));
    while (numbers.size() < count && (at = std::find_if_not(at, end, is_space)) != end) {
        double number = 0;
        const char* after = scan_number(at, end, number);
        if (!after || (after != end && !is_space(*after))) {
            after = std::find_if(at, end, is_space);
            const std::optional<double> rare = rare_number({at, after});
            if (!rare) {
                text = {after, end};
                return {at, after};
            }
            number = *rare;
        }
        numbers.push_back(number);
        at = after;
    }
    text = {at, end};
    return {};
}

[[gnu::flatten]] std::optional<std::string_view> scan_plain_cells(std::string_view line, char delimiter,
                                                                  std::span<RowCell> cells) {
    const char other_delimiter = delimiter == ' ' ? '\t' : delimiter, other_blank = delimiter == ' ' ? '\t' : ' ';
    const char *at = line.data(), *end = at + line.size();
    for (RowCell& cell : cells) {
        while (at != end && (*at == ' ' || *at == other_blank))
            ++at;
        if (at == end)
            return std::nullopt;
        const char* start = at;
        if (cell.is_text)
            while (at != end && static_cast<unsigned char>(*at) > '#' && *at != '\'' && *at != ',' && *at != delimiter)
                ++at;
        else
            at = scan_number(at, end, cell.number);
        if (!at || at == start || (at != end && *at != delimiter && *at != other_delimiter))
            return std::nullopt;
        cell.word = {start, at};
        at += at != end ? 1 : 0;
    }
    while (at != end && is_blank(*at))
        ++at;
    return std::string_view(at, end);
}

} // namespace nanscope
