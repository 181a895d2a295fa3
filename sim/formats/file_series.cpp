#include "sim/formats/file_series.h"

#include "sim/base/text.h"
#include "sim/formats/particle_format.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <glob.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

constexpr std::string_view decimal_digits = "0123456789";

std::size_t end_of_digits(std::string_view text, std::size_t from) {
    return std::min(text.find_first_not_of(decimal_digits, from), text.size());
}

/// The length of the "%d" or "%05d" at this place, or 0.
std::size_t placeholder_length(std::string_view pattern, std::size_t at) {
    const std::size_t end = pattern[at] == '%' ? end_of_digits(pattern, at + 1) : pattern.size();
    return pattern.substr(end, 1) == "d" ? end + 1 - at : 0;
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

/// In dump.0.100 the point parts two numbers. Nobody prints a fraction with zeros at its end, unless all have as many
/// digits, and then both readings give the same order.
bool points_may_be_decimal(std::string_view name) {
    for (std::size_t point = name.find('.', 1); point != std::string_view::npos; point = name.find('.', point + 1))
        if (const std::size_t end = end_of_digits(name, point + 1);
            end_of_digits(name, point - 1) == point && end > point + 2 && name[end - 1] == '0')
            return false;
    return true;
}

using NumericKey = std::vector<std::pair<std::string_view, double>>;

/// Each number with the text before it.
NumericKey numeric_key(std::string_view name, bool has_decimals) {
    NumericKey key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t start = std::min(name.find_first_of(decimal_digits, at), name.size());
        std::size_t end = end_of_digits(name, start);
        if (has_decimals && name.substr(end, 1) == "." && end_of_digits(name, end + 1) > end + 1)
            end = end_of_digits(name, end + 1);
        if (const std::string_view mark = name.substr(end, 2);
            (mark == "e-" || mark == "e+") && end_of_digits(name, end + 2) > end + 2)
            end = end_of_digits(name, end + 2);
        key.emplace_back(name.substr(at, start - at), parse_number(name.substr(start, end - start)).value_or(-1));
        at = end;
    }
    return key;
}

std::string file_name_of(const std::string& path) {
    return std::filesystem::path(path).filename();
}

/// A folder also holds inputs, logs and notes, and may hold several series. The longest is taken.
std::string pattern_in_folder(const std::string& folder, Texts& notes) {
    std::map<std::string, std::int64_t> counts;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (const std::string path = entry.path(); !file_name_of(path).starts_with('.') && format_of_name(path))
            if (std::error_code ignored; !entry.is_directory(ignored))
                ++counts[series_pattern_of(path)];
    if (error)
        throw InputError("cannot be read: " + error.message(), {folder});
    std::vector<std::pair<std::string, std::int64_t>> ranked(counts.begin(), counts.end());
    const auto rank = [](const auto& entry) {
        const std::string name = file_name_of(entry.first);
        // LIGGGHTS and LAMMPS write such a file beside each VTK file of particles.
        const bool is_box = name.find("_boundingBox") != std::string::npos;
        return is_box || name.find("%d") == std::string::npos ? 0 : -entry.second;
    };
    std::ranges::stable_sort(ranked, {}, rank);
    if (ranked.empty() || rank(ranked[0]) == 0)
        throw InputError(fmt::format("this folder has no numbered particle files, such as frame_0001.csv. A quoted "
                                     "pattern, such as '{}', names others",
                                     (std::filesystem::path(folder) / "*.xyz").string()),
                         {folder});
    Texts others;
    constexpr std::size_t most_named = 5;
    for (std::size_t other = 1; other < std::min(ranked.size(), most_named + 1); ++other)
        others.push_back(in_quotes(file_name_of(ranked[other].first)));
    const std::string rest = join(others, ", ") + (ranked.size() > most_named + 1 ? " and more" : "");
    if (ranked.size() > 1 && rank(ranked[1]) == rank(ranked[0]))
        throw InputError(fmt::format("this folder has several series that are equally long; name one, as in '{}'. The "
                                     "other files are {}",
                                     ranked[0].first, rest),
                         {folder});
    if (!others.empty())
        notes.push_back(fmt::format("{}: reading the files {}, and ignoring {}", folder,
                                    in_quotes(file_name_of(ranked[0].first)), rest));
    return ranked[0].first;
}

} // namespace

bool is_series(const std::string& name) {
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored))
        return std::filesystem::is_directory(name, ignored);
    return shell_pattern(name, "*").find('*') != std::string::npos;
}

std::string series_pattern_of(const std::string& path) {
    const auto [start, end] = stem_of(path);
    std::string pattern = path.substr(0, start);
    for (std::size_t at = start; at < end;) {
        const std::size_t after = end_of_digits(path, at);
        pattern += after > at ? std::string("%d") : std::string(1, path[at]);
        at = std::max(after, at + 1);
    }
    return pattern + path.substr(end);
}

std::optional<std::int64_t> number_in_name(const std::string& path) {
    const auto [start, end] = stem_of(path);
    const std::string_view stem = std::string_view(path).substr(start, end - start);
    const std::string_view head = stem.substr(0, stem.find_last_of(decimal_digits) + 1);
    const std::size_t first = head.find_last_not_of(decimal_digits) + 1;
    const bool is_fraction = first >= 2 && head[first - 1] == '.' && end_of_digits(head, first - 2) == first - 1;
    const std::optional<std::int64_t> number = parse_integer(head.substr(first));
    return is_fraction || number > largest_id ? std::nullopt : number;
}

void sort_numerically(Texts& names) {
    const bool has_decimals = std::ranges::all_of(names, points_may_be_decimal);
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
    // glob() cannot ask for digits alone, so fnmatch() looks again at what it has found.
    const std::string exact = shell_pattern(pattern, "+([0-9])");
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

FileSeries::FileSeries(const Texts& names) : name_(names.at(0)) {
    if (names.size() > 1) {
        members_ = names;
        sort_numerically(members_);
        name_ = fmt::format("{} to {}", members_.front(), file_name_of(members_.back()));
        return;
    }
    std::error_code ignored;
    pattern_ = std::filesystem::is_directory(name_, ignored) ? pattern_in_folder(name_, notes_) : name_;
    members_ = files_matching(pattern_);
    if (members_.empty())
        throw InputError("no file fits this pattern", {name_});
}

void FileSeries::look_for_more() {
    if (pattern_.empty())
        return;
    const Texts now = files_matching(pattern_);
    const auto last = std::ranges::find(now, members_.back());
    if (last != now.end() && last - now.begin() >= std::ssize(members_)) {
        const std::string note =
            name_ + ": files have appeared before the last that was read; open it again to see them";
        if (std::ranges::count(notes_, note) == 0)
            notes_.push_back(note);
    }
    // A program may delete its older files, and the last that was seen with them.
    const std::unordered_set<std::string_view> known(members_.begin(), members_.end());
    Texts added;
    std::copy_if(last == now.end() ? now.begin() : last + 1, now.end(), std::back_inserter(added),
                 [&](const std::string& name) { return !known.contains(name); });
    members_.insert(members_.end(), added.begin(), added.end());
}

} // namespace nanscope
