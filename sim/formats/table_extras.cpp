#include "sim/formats/table_extras.h"

#include "sim/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace nanscope {

namespace {

class ExtrasReview {
public:
    ExtrasReview(ParticleFile& file, bool has_z, const std::string& path)
        : file_(file), all_(file.particles), path_(path), has_z_(has_z) {}

    /// A delimiter at the end of each line makes one.
    void drop_empty_unnamed_columns() {
        std::erase_if(file_.extras, [](const ExtraColumn& column) {
            return column.name.starts_with("column") && column.is_text &&
                   std::ranges::all_of(column.words, &std::string::empty);
        });
    }

    void take_velocity() {
        const ExtraColumn *u = numeric("u"), *v = numeric("v"), *w = numeric("w");
        if (!all_.velocities.empty() || !u || !v || (has_z_ && !w))
            return;
        all_.velocities.reserve(all_.size());
        for (std::size_t i = 0; i < all_.size(); ++i)
            all_.velocities.emplace_back(u->numbers[i], v->numbers[i], has_z_ ? w->numbers[i] : 0);
        note(fmt::format("the columns {} are taken for the velocity", has_z_ ? "u, v and w" : "u and v"));
        drop("u");
        drop("v");
        if (has_z_)
            drop("w");
    }

    /// An r may also be the red of a colour, or the distance from the origin or from an axis.
    void take_radius() {
        const ExtraColumn* r = numeric("r");
        if (!all_.radii.empty() || !r || (numeric("g") && numeric("b")) || numeric("theta") || numeric("phi") ||
            std::ranges::any_of(r->numbers, [](double x) { return x < 0; }))
            return;
        for (const Vec3& axes : {Vec3(1, 1, 1), Vec3(1, 1, 0), Vec3(1, 0, 1), Vec3(0, 1, 1)}) {
            const auto may_be_distance = [&](double given, const Vec3& position) {
                const Vec3 arm = axes * position;
                return !(std::abs(given - std::hypot(arm.x, arm.y, arm.z)) > 0.01 * given);
            };
            if (std::ranges::equal(r->numbers, all_.positions, may_be_distance))
                return;
        }
        all_.radii = r->numbers;
        note("the column r is taken for the radius; give it another name if it is not");
        drop("r");
    }

    /// Two coordinates alone are plainly a plane. With other numbers beside them, one may be the third.
    void question_missing_z() {
        if (!has_z_ && std::ranges::any_of(
                           file_.extras, [](const ExtraColumn& column) { return !column.is_text && !is_time(column); }))
            note("no column is named z, so that is 0");
    }

    void take_time() {
        const auto time = std::ranges::find_if(file_.extras, is_time);
        if (time != file_.extras.end() && !time->numbers.empty() && std::isfinite(time->numbers[0]) &&
            std::ranges::adjacent_find(time->numbers, std::not_equal_to()) == time->numbers.end())
            file_.time = time->numbers[0];
    }

    /// For a table that has nothing to tell frames apart. A time may be that of a frame, or each particle's own.
    void question_frames() {
        auto counter = std::ranges::find_if(file_.extras, [](const ExtraColumn& column) {
            return is_time(column) &&
                   std::ranges::adjacent_find(column.numbers, std::not_equal_to()) != column.numbers.end();
        });
        const bool has_time = counter != file_.extras.end();
        if (!has_time)
            counter = std::ranges::find_if(file_.extras, climbs_in_even_stairs);
        const bool has_counter = counter != file_.extras.end();
        const std::string advice = fmt::format("if {} parts frames, name it frame",
                                               has_counter ? "the column " + in_quotes(counter->name) : "a column");
        if (!all_.ids.empty() && std::ranges::count(all_.ids, all_.ids[0]) > 1)
            throw InputError(fmt::format("the id {} comes more than once; {}", all_.ids[0], advice), {path_});
        if (has_time || (has_counter && all_.ids.empty()))
            note("all rows are read as one frame; " + advice);
    }

private:
    /// In lower case, and without a unit.
    static std::string plain_name(const ExtraColumn& column) {
        return lower_case(trimmed(std::string_view(column.name).substr(0, column.name.find_first_of("([/"))));
    }

    static bool is_time(const ExtraColumn& column) { return names_time(column.name); }

    /// As the frame's number does, where each frame has the same particles.
    static bool climbs_in_even_stairs(const ExtraColumn& column) {
        const Numbers& values = column.numbers;
        const auto first_rise = std::ranges::adjacent_find(values, std::not_equal_to());
        const auto stair = static_cast<std::size_t>(first_rise - values.begin()) + 1;
        if (first_rise == values.end() || stair < 2 || values.size() % stair != 0)
            return false;
        for (std::size_t row = 1; row < values.size(); ++row)
            if (!(row % stair == 0 ? values[row] > values[row - 1] : values[row] == values[row - 1]))
                return false;
        return true;
    }

    const ExtraColumn* numeric(const std::string& name) const {
        const auto found = std::ranges::find(file_.extras, name, plain_name);
        return found == file_.extras.end() || found->is_text || found->numbers.empty() ? nullptr : &*found;
    }

    void drop(const std::string& name) { file_.extras.erase(std::ranges::find(file_.extras, name, plain_name)); }
    void note(const std::string& text) { file_.notes.push_back(path_ + ": " + text); }

    ParticleFile& file_;
    Particles& all_;
    const std::string& path_;
    bool has_z_;
};

} // namespace

void interpret_table_extras(ParticleFile& file, const TableLayout& layout, const std::string& path) {
    ExtrasReview review(file, has_position_axis(layout.roles, 2), path);
    review.drop_empty_unnamed_columns();
    review.take_velocity();
    review.take_radius();
    review.question_missing_z();
    review.take_time();
    if (layout.frame_column == TableLayout::no_column && !layout.is_interleaved)
        review.question_frames();
}

void interpret_short_names(ParticleFile& file, const std::string& path) {
    const bool has_z = file.extra("w") || std::ranges::any_of(file.particles.positions,
                                                              [](const Vec3& position) { return position.z != 0; });
    ExtrasReview review(file, has_z, path);
    review.take_velocity();
    review.take_radius();
}

} // namespace nanscope
