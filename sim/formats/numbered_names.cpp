#include "sim/formats/numbered_names.h"

#include "sim/base/text.h"
#include "sim/formats/particle_file.h"

#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace nanscope {

namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::size_t end_of_digits(std::string_view text, std::size_t from) {
    return std::min(text.find_first_not_of(decimal_digits, from), text.size());
}

/// The length of the "%d", "%05d" or "%.2f" at this place, or 0.
std::size_t placeholder_length(std::string_view pattern, std::size_t at) {
    const std::size_t end = pattern[at] == '%' ? pattern.find_first_not_of(".0123456789", at + 1) : pattern.size();
    return end < pattern.size() && std::string_view("defg").find(pattern[end]) != std::string_view::npos ? end + 1 - at
                                                                                                         : 0;
}

/// In the shell's own language, with `number` for each "%d".
std::string shell_pattern(std::string_view pattern, std::string_view number) {
    std::string shell;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        if (const std::size_t length = placeholder_length(pattern, at)) {
            shell += number;
            at += length - 1;
        } else {
            shell += std::string_view("[]?\\()").find(pattern[at]) == std::string_view::npos ? "" : "\\";
            shell += pattern[at];
        }
    }
    return shell;
}

/// Where a file's own name begins and ends, less its folder and such extensions as ".bz2".
std::pair<std::size_t, std::size_t> stem_of(std::string_view path) {
    const std::size_t start = path.rfind('/') + 1;
    const std::size_t dot = path.rfind('.');
    const bool has_extension = dot != std::string_view::npos && dot > start && end_of_digits(path, dot + 1) == dot + 1;
    return {start, has_extension ? dot : path.size()};
}

/// Calls `take` with each number of a name, after the text that stands before it.
void for_each_number(std::string_view name, bool has_decimals, const auto& take) {
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t start = std::min(name.find_first_of(decimal_digits, at), name.size());
        std::size_t end = end_of_digits(name, start);
        if (has_decimals && name.substr(end, 1) == "." && end_of_digits(name, end + 1) > end + 1)
            end = end_of_digits(name, end + 1);
        if (const std::string_view mark = name.substr(end, 2);
            (mark == "e-" || mark == "e+") && end_of_digits(name, end + 2) > end + 2)
            end = end_of_digits(name, end + 2);
        take(name.substr(at, start - at), name.substr(start, end - start));
        at = end;
    }
}

/// In dump.0.100 the point parts two numbers: nobody prints a fraction with zeros at its end, unless all in that place
/// have as many digits.
bool points_may_be_decimal(const Texts& names) {
    struct Fractions {
        std::size_t first_length = 0;
        bool lengths_differ = false, ends_in_zero = false;
    };
    std::vector<Fractions> places;
    for (const std::string& name : names) {
        std::size_t place = 0;
        for_each_number(name, true, [&](std::string_view, std::string_view number) {
            const std::string_view mantissa = number.substr(0, number.find('e')),
                                   fraction = mantissa.substr(std::min(mantissa.find('.'), mantissa.size()));
            Fractions& seen = place < places.size() ? places[place] : places.emplace_back(Fractions{fraction.size()});
            ++place;
            seen.lengths_differ |= fraction.size() != seen.first_length;
            seen.ends_in_zero |= fraction.size() > 2 && fraction.ends_with('0');
        });
    }
    return std::ranges::none_of(places, [](const Fractions& seen) { return seen.lengths_differ && seen.ends_in_zero; });
}

/// Each number with the text before it. The text after the last has -1.
using NumericKey = std::vector<std::pair<std::string_view, double>>;

NumericKey numeric_key(std::string_view name, bool has_decimals) {
    NumericKey key;
    for_each_number(name, has_decimals, [&](std::string_view before, std::string_view number) {
        key.emplace_back(before, parse_number(number).value_or(-1));
    });
    return key;
}

bool is_step_number(double number) {
    return number >= 0 && number <= static_cast<double>(largest_id) && number == std::floor(number);
}

} // namespace

bool is_name_pattern(std::string_view name) {
    return shell_pattern(name, "*").find('*') != std::string::npos;
}

std::string series_pattern_of(const std::string& path) {
    const auto [start, end] = stem_of(path);
    std::string pattern = path.substr(0, start);
    for_each_number(std::string_view(path).substr(start, end - start), true,
                    [&](std::string_view before, std::string_view number) {
                        pattern.append(before).append(number.empty() ? "" : "%d");
                    });
    return pattern + path.substr(end);
}

void sort_numerically(Texts& names) {
    const bool has_decimals = points_may_be_decimal(names);
    std::vector<std::pair<NumericKey, std::string_view>> keyed;
    keyed.reserve(names.size());
    for (const std::string& name : names)
        keyed.emplace_back(numeric_key(name, has_decimals), name);
    std::sort(keyed.begin(), keyed.end());
    Texts sorted;
    sorted.reserve(names.size());
    for (const auto& [key, name] : keyed)
        sorted.emplace_back(name);
    names = std::move(sorted);
}

Texts files_matching(const std::string& pattern) {
    // glob() cannot ask for a number, so fnmatch() looks again at what it has found.
    const std::string exact = shell_pattern(pattern, "+([0-9])?(.+([0-9]))?(e[-+]+([0-9]))");
    glob_t found{};
    glob(shell_pattern(pattern, "[0-9]*").c_str(), GLOB_NOSORT | GLOB_MARK, nullptr, &found);
    Texts files;
    for (std::size_t i = 0; i < found.gl_pathc; ++i)
        if (const char* path = found.gl_pathv[i];
            !std::string_view(path).ends_with('/') && fnmatch(exact.c_str(), path, FNM_EXTMATCH) == 0)
            files.emplace_back(path);
    globfree(&found);
    sort_numerically(files);
    return files;
}

NameLabels::NameLabels(const Texts& names) {
    const bool has_decimals = points_may_be_decimal(names);
    // A lone name has no other to differ from, so its folder and its extensions are kept out.
    const auto [start, end] = stem_of(names.at(0));
    const auto key_of = [&, from = start, to = end](std::string_view name) {
        return numeric_key(names.size() == 1 ? name.substr(from, to - from) : name, has_decimals);
    };
    const NumericKey first = key_of(names[0]);
    std::vector<Numbers> places(first.size());
    for (const std::string& name : names) {
        const NumericKey key = key_of(name);
        differ_in_text =
            !std::ranges::equal(key, first, {}, &NumericKey::value_type::first, &NumericKey::value_type::first);
        if (differ_in_text)
            return;
        for (std::size_t place = 0; place < key.size(); ++place)
            places[place].push_back(key[place].second);
    }
    int varying = 0;
    for (const Numbers& numbers : places) {
        varying += std::ranges::adjacent_find(numbers, std::not_equal_to()) != numbers.end() ? 1 : 0;
        if (numbers[0] < 0 || std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end())
            continue;
        if (std::ranges::all_of(numbers, is_step_number))
            steps.assign(numbers.begin(), numbers.end());
        else if (names.size() > 1)
            times = numbers;
    }
    has_several_counters = varying > 1 && steps.empty() && times.empty();
}

} // namespace nanscope
