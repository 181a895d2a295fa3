#include "sim/formats/file_series.h"

#include "sim/base/text.h"
#include "sim/formats/particle_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

std::string file_name_of(const std::string& path) {
    return std::filesystem::path(path).filename();
}

/// The names of the files in a folder, or else of the folders in it.
Texts names_in(const std::filesystem::path& folder, bool of_folders) {
    Texts names;
    std::error_code error, ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error))
        if (std::string name = entry.path().filename();
            !name.starts_with('.') && entry.is_directory(ignored) == of_folders)
            names.push_back(std::move(name));
    if (error)
        throw InputError("cannot be read: " + error.message(), {folder});
    return names;
}

/// How many files each pattern in a folder has. Where no particle file is numbered, the frames may have a folder each,
/// or names such as fort.100, which do not tell their format.
std::map<std::string, std::int64_t> count_patterns(const std::filesystem::path& folder) {
    std::map<std::string, std::int64_t> counts;
    const auto has_series = [&] {
        return std::ranges::any_of(counts, [](const auto& entry) { return is_name_pattern(entry.first); });
    };
    const Texts files = names_in(folder, false);
    for (const std::string& name : files)
        if (format_of_name(name))
            ++counts[series_pattern_of(name)];
    for (const std::string& inner : has_series() ? Texts() : names_in(folder, true))
        if (const std::string pattern = series_pattern_of(inner); pattern != inner)
            for (const std::string& name : names_in(folder / inner, false))
                if (format_of_name(name))
                    ++counts[pattern + '/' + series_pattern_of(name)];
    for (const std::string& name : has_series() ? Texts() : files)
        if (const std::string pattern = series_pattern_of(name); pattern != name)
            ++counts[pattern];
    return counts;
}

/// A folder also holds inputs, logs and notes, and may hold several series. The longest is taken.
std::string pattern_in_folder(const std::string& folder, Texts& notes) {
    const std::map<std::string, std::int64_t> counts = count_patterns(folder);
    std::vector<std::pair<std::string, std::int64_t>> ranked(counts.begin(), counts.end());
    const auto rank = [](const auto& entry) {
        // LIGGGHTS and LAMMPS write such a file beside each VTK file of particles.
        const bool is_box = entry.first.find("_boundingBox") != std::string::npos;
        return is_box || !is_name_pattern(entry.first) ? 0 : -entry.second;
    };
    std::ranges::stable_sort(ranked, {}, rank);
    if (ranked.empty() || rank(ranked[0]) == 0)
        throw InputError(fmt::format("this folder has no numbered particle files, such as frame_0001.csv. A quoted "
                                     "pattern, such as '{}', names others",
                                     (std::filesystem::path(folder) / "*.xyz").string()),
                         {folder});
    std::string chosen = std::filesystem::path(folder) / ranked[0].first;
    Texts others;
    constexpr std::size_t most_named = 5;
    for (std::size_t other = 1; other < std::min(ranked.size(), most_named + 1); ++other)
        others.push_back(in_quotes(ranked[other].first));
    const std::string rest = join(others, ", ") + (ranked.size() > most_named + 1 ? " and more" : "");
    if (ranked.size() > 1 && rank(ranked[1]) == rank(ranked[0]))
        throw InputError(fmt::format("this folder has several series that are equally long; name one, as in '{}'. The "
                                     "other files are {}",
                                     chosen, rest),
                         {folder});
    if (!others.empty())
        notes.push_back(
            fmt::format("{}: reading the files {}, and ignoring {}", folder, in_quotes(ranked[0].first), rest));
    return chosen;
}

} // namespace

bool is_series(const std::string& name) {
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored))
        return std::filesystem::is_directory(name, ignored);
    return is_name_pattern(name);
}

FileSeries::FileSeries(const Texts& names) : name_(names.at(0)) {
    if (names.size() > 1) {
        members_ = names;
        sort_numerically(members_);
        name_ = fmt::format("{} to {}", members_.front(), file_name_of(members_.back()));
    } else {
        std::error_code ignored;
        pattern_ = std::filesystem::is_directory(name_, ignored) ? pattern_in_folder(name_, notes_) : name_;
        members_ = files_matching(pattern_);
        if (members_.empty())
            throw InputError("no file fits this pattern", {name_});
    }
    read_labels();
}

void FileSeries::note(const std::string& text) {
    if (std::string whole = name_ + ": " + text; std::ranges::count(notes_, whole) == 0)
        notes_.push_back(std::move(whole));
}

void FileSeries::read_labels() {
    labels_ = NameLabels(members_);
    if (labels_.differ_in_text)
        note("these names differ in more than their numbers, but each file is read as the next frame of the same "
             "particles");
    if (labels_.has_several_counters)
        note("several numbers vary in these names, and each file is read as a frame of its own. Parts that processes "
             "wrote are not joined: to look at one process, give a pattern that has its number");
}

void FileSeries::look_for_more() {
    if (pattern_.empty())
        return;
    const Texts now = files_matching(pattern_);
    const auto last = std::ranges::find(now, members_.back());
    if (last != now.end() && last - now.begin() >= std::ssize(members_))
        note("files have appeared before the last that was read; open it again to see them");
    // A program may delete its older files, and the last that was seen with them.
    const std::unordered_set<std::string_view> known(members_.begin(), members_.end());
    Texts added;
    std::copy_if(last == now.end() ? now.begin() : last + 1, now.end(), std::back_inserter(added),
                 [&](const std::string& name) { return !known.contains(name); });
    members_.insert(members_.end(), added.begin(), added.end());
    if (!added.empty())
        read_labels();
}

} // namespace nanscope
