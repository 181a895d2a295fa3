#pragma once

#include "sim/base/value.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

/// Whether it has a * for any text, or a printf's "%d", "%04d" or "%.2f" for any number.
bool is_name_pattern(std::string_view name);
/// The name with "%d" for each number, as in "run/frame_%d.csv". Its folder and its extensions stay as they are.
std::string series_pattern_of(const std::string& path);
/// The files that fit a pattern, in numeric order.
Texts files_matching(const std::string& pattern);

/// Numbers in names count by their values, so frame_9 comes before frame_10, and t_0.25 before t_0.5.
void sort_numerically(Texts& names);

/// What the numbers in the names of a series say about its files.
struct NameLabels {
    NameLabels() = default;
    /// The names are in numeric order.
    explicit NameLabels(const Texts& names);

    /// One for each name, or none: a whole number that rises from name to name is a step, and any other a time.
    std::vector<std::int64_t> steps;
    Numbers times;
    bool differ_in_text = false;
    /// Several numbers vary and none rises throughout, as where one counts frames and another processes.
    bool has_several_counters = false;
};

} // namespace nanscope
