#include "sim/formats/interleaved_table.h"

#include "sim/base/text.h"
#include "sim/formats/table_extras.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace nanscope {

namespace {

class GatheredFrames : public FrameReader {
public:
    GatheredFrames(ParticleFile table, const TableLayout& layout, const std::string& path)
        : layout_(layout), table_(std::move(table)) {
        if (layout.frame_column == TableLayout::no_column) {
            interpret_table_extras(table_, layout, path);
            gather_by_order(path);
            return;
        }
        const std::string& name = layout.roles[layout.frame_column].name;
        const auto column = std::ranges::find(table_.extras, name, &ExtraColumn::name);
        if (column == table_.extras.end() || column->is_text ||
            std::ranges::any_of(column->numbers, [](double x) { return std::isnan(x); }))
            throw InputError(fmt::format("the rows of a frame do not lie together, so the column {} must hold a number "
                                         "in each row",
                                         in_quotes(name)),
                             {path});
        std::map<double, std::vector<std::size_t>> rows;
        for (std::size_t row = 0; row < column->numbers.size(); ++row)
            rows[column->numbers[row]].push_back(row);
        frames_.assign(std::make_move_iterator(rows.begin()), std::make_move_iterator(rows.end()));
        table_.extras.erase(column);
        interpret_table_extras(table_, layout, path);
        table_.notes.push_back(
            fmt::format("{}: its rows are gathered into frames by the column {}", path, in_quotes(name)));
    }

    std::optional<ParticleFile> read(std::size_t frame) override {
        if (!begins(frame))
            return std::nullopt;
        ParticleFile file = table_.with_rows(frames_[frame].second);
        if (layout_.frame_column == TableLayout::no_column)
            return file;
        file.step = layout_.step_of_frame(frames_[frame].first);
        if (names_time(layout_.roles[layout_.frame_column].name))
            file.time = frames_[frame].first;
        return file;
    }

    bool begins(std::size_t frame) override { return frame < frames_.size(); }

private:
    void gather_by_order(const std::string& path) {
        std::map<std::int64_t, std::size_t> counts;
        for (std::size_t row = 0; row < table_.particles.size(); ++row) {
            const std::size_t frame = counts[table_.particles.ids[row]]++;
            frames_.resize(std::max(frames_.size(), frame + 1));
            frames_[frame].second.push_back(row);
        }
        // Or else it is one frame, in which an id is wrong.
        if (frames_.size() < 2 || frames_[1].second.size() < frames_[0].second.size())
            throw InputError(
                fmt::format("the id {} comes more than once; if a column parts frames, name it frame", table_.id_of(0)),
                {path});
        table_.notes.push_back(path + ": the rows of each id are taken for its frames, in their order");
    }

    TableLayout layout_;
    ParticleFile table_;
    std::vector<std::pair<double, std::vector<std::size_t>>> frames_; ///< each one's value and rows
};

} // namespace

std::unique_ptr<FrameReader> open_interleaved_table(ParticleFile table, const TableLayout& layout,
                                                    const std::string& path) {
    return std::make_unique<GatheredFrames>(std::move(table), layout, path);
}

} // namespace nanscope
