#pragma once

#include "sim/base/errors.h"
#include "sim/base/value.h"

#include <optional>
#include <string>

namespace nanscope {

/// The files that hold the frames of one trajectory: those of a folder, those that fit a pattern, or a list.
class FileSeries {
public:
    /// Several names, or one that is_series(). Throws an InputError if they lead to no file.
    explicit FileSeries(const Texts& names);

    /// The folder or the pattern, or the first and the last name.
    const std::string& name() const { return name_; }
    /// In numeric order.
    const Texts& members() const { return members_; }
    /// What was left out.
    const Texts& notes() const { return notes_; }
    /// Adds the files that have appeared after the last. One that turns up among the earlier ones gets a note.
    void look_for_more();

private:
    std::string name_;
    std::string pattern_; ///< empty for a list
    Texts members_;
    Texts notes_;
};

/// Whether this is a folder, or a pattern with * or %d that is not itself the name of a file.
bool is_series(const std::string& name);

/// The name with "%d" for each number, as in "run/frame_%d.csv". Its folder and its extensions stay as they are.
std::string series_pattern_of(const std::string& path);
/// The files that fit a pattern, in numeric order.
Texts files_matching(const std::string& pattern);

/// Numbers in names count by their values, so frame_9 comes before frame_10, and t_0.25 before t_0.5.
void sort_numerically(Texts& names);
/// The last number in a file's name, if that is a whole one.
std::optional<std::int64_t> number_in_name(const std::string& path);

} // namespace nanscope
