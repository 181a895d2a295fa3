#include "sim/formats/atom_columns.h"

#include "sim/base/text.h"
#include "sim/formats/atom_styles.h"

#include <algorithm>
#include <cmath>
#include <string>

namespace nanscope {

std::optional<std::vector<ColumnRole>> columns_of_style(std::string_view style, std::size_t width) {
    const Words parts = split(style, " \t,");
    const AtomStyle* first = parts.empty() ? nullptr : atom_style_named(parts[0]);
    if (!first)
        return std::nullopt;
    Words names = split(first->columns, " ");
    bool is_complete = !first->has_more_columns;
    // After the common columns, each part of a hybrid adds those that no earlier one has. Any other word is a remark.
    for (std::size_t part = 1; first->name == "hybrid" && part < parts.size() && atom_style_named(parts[part]);
         ++part) {
        const AtomStyle& added = *atom_style_named(parts[part]);
        for (const std::string_view name : split(added.columns, " "))
            if (std::ranges::count(names, name) == 0)
                names.push_back(name);
        is_complete = !added.has_more_columns && (is_complete || part == 1);
    }
    if (first->has_more_columns && !(is_complete && (width == names.size() || width == names.size() + 3))) {
        is_complete = false;
        names = split(first->columns, " ");
    }
    if (is_complete && width == names.size() + 3)
        names.insert(names.end(), {"ix", "iy", "iz"});
    std::vector<ColumnRole> roles(names.size());
    std::ranges::transform(names, roles.begin(), ColumnRole::named);
    while (!is_complete && roles.size() < width)
        roles.push_back(ColumnRole::unnamed(roles.size()));
    return roles;
}

std::string unknown_atom_style(std::string_view style) {
    Texts names(atom_styles.size());
    std::ranges::transform(atom_styles, names.begin(), &AtomStyle::name);
    return "the atom style " + in_quotes(style) + " is none of " + join(names, ", ");
}

AtomColumnSearch::AtomColumnSearch(std::size_t width, std::int64_t types, const std::optional<UnitCell>& cell)
    : width_(width), types_(types), box_(cell ? std::optional(cell->box()) : std::nullopt) {
    for (const AtomStyle& style : atom_styles) {
        const Words names = split(style.columns, " ");
        const auto place_of = [&](std::string_view name) {
            return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        };
        if (style.has_more_columns ? width > names.size() : width == names.size() || width == names.size() + 3)
            candidates_.push_back(
                {style.name, place_of("type"), place_of("x"), !style.has_more_columns && width > names.size()});
    }
}

void AtomColumnSearch::look_at(const Words& row) {
    const auto is_whole = [](std::string_view word) { return parse_integer(word).has_value(); };
    std::erase_if(candidates_, [&](const Candidate& candidate) {
        const std::optional<std::int64_t> type = parse_integer(row[candidate.type]);
        bool fits = type ? *type >= 1 && (*type <= types_ || types_ == 0) : !parse_printed_number(row[candidate.type]);
        for (int axis = 0; box_ && axis < 3; ++axis) {
            // An atom may lie a little beyond a periodic face, and a NaN is the very thing to be shown.
            const double lo = box_->lo[axis], hi = box_->hi[axis], margin = (hi - lo) / 2;
            const double place =
                parse_printed_number(row[candidate.x + static_cast<std::size_t>(axis)]).value_or(HUGE_VAL);
            fits &= !(place < lo - margin || place > hi + margin);
        }
        const auto end = row.begin() + static_cast<std::ptrdiff_t>(width_);
        return !fits || (candidate.has_flags && !std::all_of(end - 3, end, is_whole));
    });
}

Texts AtomColumnSearch::styles() const {
    Texts names(candidates_.size());
    std::ranges::transform(candidates_, names.begin(), &Candidate::style);
    return names;
}

std::optional<std::vector<ColumnRole>> AtomColumnSearch::agreed_columns() const {
    if (candidates_.empty() ||
        std::ranges::any_of(candidates_, [&](const Candidate& other) { return other.x != candidates_[0].x; }))
        return std::nullopt;
    std::vector<ColumnRole> roles;
    while (roles.size() < width_)
        roles.push_back(ColumnRole::unnamed(roles.size()));
    roles[0] = ColumnRole::named("id");
    for (std::size_t axis = 0; axis < 3; ++axis)
        roles[candidates_[0].x + axis] = ColumnRole::named(std::string(1, "xyz"[axis]));
    if (std::ranges::count(candidates_, candidates_[0].type, &Candidate::type) == std::ssize(candidates_))
        roles[candidates_[0].type] = ColumnRole::named("type");
    return roles;
}

} // namespace nanscope
