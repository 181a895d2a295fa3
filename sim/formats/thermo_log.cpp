#include "sim/formats/thermo_log.h"

#include "sim/base/text.h"
#include "sim/formats/words.h"

#include <algorithm>

namespace nanscope {

namespace {

constexpr std::size_t step_column = SIZE_MAX;

std::optional<std::int64_t> step_in(std::string_view word) {
    const std::optional<std::int64_t> step = parse_integer(word);
    return step >= 0 ? step : std::nullopt;
}

} // namespace

ThermoLog::ThermoLog(const std::string& path) : stream_(path) {
    read_on();
}

void ThermoLog::read_on() {
    Words words;
    while (stream_.next_line()) {
        // Its last number may yet grow.
        if (stream_.is_line_open())
            return stream_.go_to(stream_.line_place());
        split_words(stream_.line(), words);
        if (!words.empty())
            read_line(words);
    }
}

std::size_t ThermoLog::column_named(std::string_view name) {
    const auto [place, is_new] = places_.emplace(name, columns_.size());
    if (is_new)
        columns_.emplace_back(name);
    if (columns_.size() > most_columns)
        throw stream_.error("there are more than 10,000 columns");
    return place->second;
}

void ThermoLog::begin_row(std::int64_t step) {
    if (step < step_) {
        restarts_ = true;
        rows_.erase(rows_.lower_bound(step), rows_.end());
    }
    step_ = step;
}

/// A run begins with the step that the one before it ended on.
void ThermoLog::set(std::size_t column, double value) {
    auto& row = rows_[step_];
    std::erase_if(row, [&](const auto& cell) { return cell.first == column; });
    row.emplace_back(column, value);
}

void ThermoLog::read_line(const Words& words) {
    const auto is_number = [](std::string_view word) { return parse_printed_number(word).has_value(); };
    if (words.size() > 2 && words[0].starts_with("---") && words[1] == "Step" && step_in(words[2])) {
        begin_row(step_in(words[2]).value());
        is_in_block_ = true;
    } else if (is_in_block_ && words.size() % 3 == 0 && words[1] == "=") {
        for (std::size_t word = 0; word < words.size(); word += 3)
            if (const std::optional<double> value = parse_printed_number(words[word + 2]))
                set(column_named(words[word]), *value);
    } else if (words[0] == "Loop") {
        heading_.clear();
        is_in_block_ = false;
    } else if (words.size() == heading_.size() && std::ranges::all_of(words, is_number)) {
        const auto place = static_cast<std::size_t>(std::ranges::find(heading_, step_column) - heading_.begin());
        const std::optional<std::int64_t> step = step_in(words[place]);
        if (!step)
            return;
        begin_row(*step);
        for (std::size_t word = 0; word < words.size(); ++word)
            if (heading_[word] != step_column)
                set(heading_[word], parse_printed_number(words[word]).value());
    } else if (follows_memory_line_ && std::ranges::count(words, "Step") > 0) {
        heading_.clear();
        for (const std::string_view name : words)
            heading_.push_back(name == "Step" ? step_column : column_named(name));
    }
    // The log also echoes the input, in which anything may be called Step. A heading comes right after this line.
    follows_memory_line_ = lower_case(stream_.line().substr(0, 40)).find("memory") != std::string::npos;
}

std::vector<Reading> ThermoLog::at(std::int64_t step) const {
    std::vector<Reading> readings;
    if (const auto row = rows_.find(step); row != rows_.end())
        for (const auto& [column, value] : row->second)
            readings.push_back({columns_[column], value});
    return readings;
}

} // namespace nanscope
